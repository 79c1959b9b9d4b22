// Where sets of sizes compete. A device keeps the sizes that it was opened with, so each set is a
// device of its own. All share one OpenCL context, and work on the same memory.
#pragma once

#include "tune/probes.h"

// One family's probes, on data of one type.
typedef struct {
    ndcl_device *judge;      // It has the usual sizes, and gives the right results.
    ndcl_open_options entry; // For the contestants.
    bool reloads; // Whether their programs are loaded from `entry`'s cache before they are timed.
    const probed_family *family;
    int count;
    probe probes[MOST_PROBES];
    ndcl_array data, room; // The judge's, for all sources and all results.
    ndcl_array source[MOST_PROBES], result[MOST_PROBES];
} arena;

typedef struct {
    ndcl_device *device;
    ndcl_array source[MOST_PROBES], result[MOST_PROBES];
} contestant;

// The first three members must be set. Both kinds are to be closed after a failure too.
exit_status open_arena(arena *place, const probed_family *family, ndcl_type type);
void close_arena(arena *place);

// Fails unless it gives the judge's result for each probe.
exit_status enter(const arena *place, const char *sizes, contestant *player);
void withdraw(contestant *player);

ndcl_status run_probe(const arena *place, const contestant *player, int index);
