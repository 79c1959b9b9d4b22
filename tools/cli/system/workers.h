// Work in processes of its own, which share some memory and send reports to the parent. The parent
// must not have opened a device.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A worker's whole life. It may change `shared` for all workers.
typedef void worker_body(void *shared, const void *context);

typedef struct {
    int count;
    worker_body *work;
    const void *context;
    const void *shared; // Its first contents, with no pointers in them.
    size_t shared_bytes;
    void *report; // Room for one, which a pipe must carry in one piece.
    size_t report_bytes;
    void (*receive)(const void *report, void *receiver);
    void *receiver;
} crew;

// Returns when all have ended. Returns false, with errno, if it could not begin.
bool run_workers(const crew *workers);

// Where there is no fork, a worker is the same command line run again, and it makes its own
// context. So a command calls this first, before it does anything else that shows. A worker then
// does its work and exits, and any other process returns at once.
void join_workers(worker_body *work, const void *context);

// Returns false if the parent has gone.
bool send_report(const void *report, size_t bytes);
