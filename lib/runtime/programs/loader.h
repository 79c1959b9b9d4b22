// Getting one program onto a device: from disk if it is there, else from the compiler.
#pragma once

#include "runtime/programs/native.h"

#include <ndcl_cache.h>
#include <stdatomic.h>

typedef struct {
    compiler driver;
    store cache;
    bool cache_only;
    logger log;
    translator native;
    worker *translating;
    atomic_uint_fast64_t compiled, loaded, rejected, compile_ns, load_ns;
} loader;

// `self` must not move, and is to be closed after a failure too.
ndcl_status open_loader(const physical_device *device, cl_context context,
                        const ndcl_open_options *settings, loader *self);
void close_loader(loader *self);

// Thread-safe. Trouble with the cache is logged, and fails the call only in cache-only mode.
ndcl_status load_program(loader *self, signature id, executable *built);

// As ndcl_precompile.
ndcl_status store_program(loader *self, signature id, ndcl_precompiled *outcome);
