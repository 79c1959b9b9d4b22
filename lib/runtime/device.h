// An open device.
#ifndef NDCL_RUNTIME_DEVICE_H
#define NDCL_RUNTIME_DEVICE_H

#include "runtime/pool.h"
#include "runtime/programs.h"

#include <stdatomic.h>

struct ndcl_device {
    physical_device physical;
    cl_context context;
    program_set *programs;
    ndcl_stream *default_stream;
    atomic_uint_fast64_t launches;

    pthread_mutex_t lock; // Guards the rest.
    ndcl_stream *streams;
    uint64_t streams_created;
    buffer_pool pool;
};

#endif
