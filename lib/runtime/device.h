// An open device.
#ifndef NDCL_RUNTIME_DEVICE_H
#define NDCL_RUNTIME_DEVICE_H

#include "runtime/handles.h"
#include "runtime/memory/crew.h"
#include "runtime/memory/pinned.h"
#include "runtime/memory/pool.h"
#include "runtime/programs/programs.h"

#include <stdatomic.h>

// The pinned memory that large transfers pass through, one transfer at a time.
typedef struct {
    atomic_bool is_taken; // Guards the rest.
    void *data;
    int64_t bytes_missed; // Moved without it, while it is not yet pinned.
} staging_area;

struct device_state {
    ndcl_device *handle;
    physical_device physical;
    cl_context context;
    program_set *programs;
    stream_state *default_stream;
    atomic_uint_fast64_t launches;
    atomic_int wrap_grain; // Buffers over the host's memory span multiples of it. Zero until known.
    staging_area staging;
    crew movers; // They share the chunks of a large transfer.

    pthread_mutex_t lock; // Guards the rest.
    stream_state *streams;
    uint64_t streams_created;
    buffer_pool pool;
    pinned_block *pinned;
};

// The application's context, and one of its devices.
typedef struct {
    cl_context context;
    cl_device_id id;
} foreign_context;

// With `theirs` null, as ndcl_open.
ndcl_status open_device(const ndcl_open_options *options, const foreign_context *theirs,
                        ndcl_device **opened);

// Fails for null, for a closed device, and in a forked process.
ndcl_status resolve_device(const ndcl_device *handle, device_state **device);

#endif
