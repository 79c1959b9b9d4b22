// Moving contiguous bytes between the host and a buffer.
#pragma once

#include "runtime/memory/crew.h"
#include "runtime/memory/pinned.h"
#include "runtime/memory/pool.h"

// A large transfer of pageable memory is cut into chunks, which several threads copy: one thread
// fills a sixth of a PCIe 5 link.
enum {
    TRANSFER_CHUNK_BYTES = 2 << 20,
    TRANSFER_THREADS = 1 + MAX_HELPERS,
    TRANSFER_SPLIT_BYTES = 8 << 20, // Anything smaller is left to the driver.
    // Pinning the staging area costs about as much as staging would have saved on this many bytes.
    TRANSFER_PIN_AFTER_BYTES = 64 << 20,
};

// What the transfers of one device share.
typedef struct {
    pinned_memory *pinned;
    crew helpers; // They share the chunks of a large transfer.
    // The pinned memory that large transfers pass through, one transfer at a time.
    struct {
        atomic_bool is_taken; // Guards the rest.
        void *data;
        int64_t bytes_missed; // Moved without it, while it is not yet pinned.
    } staging;
} transfer_gear;

typedef enum { UPLOAD, DOWNLOAD } direction;

typedef struct {
    direction way;
    bool waits; // Whether it must be finished with the host's memory on return.
    char *host;
    const buffer *memory;
    int64_t offset;
    int64_t bytes;
} transfer;

// Otherwise the bytes must pass through scratch space. Wrapped memory may be the host's side
// itself.
static inline bool transfers_directly(const buffer *memory)
{
    return !memory->wrapped && !memory->is_closed_to_host;
}

// An integrated GPU shares the host's memory too, but to map any part of a buffer, AMD's and
// Intel's drivers may set aside a second one of its whole size.
bool maps_in_place(const device_context *context);

ndcl_status move_bytes(transfer_gear *gear, work_queue *queue, const transfer *job);
