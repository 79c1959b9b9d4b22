// Getting one program onto a device: from disk if it is there, else from the compiler.
#ifndef NDCL_RUNTIME_LOADER_H
#define NDCL_RUNTIME_LOADER_H

#include "device/compiler.h"
#include "store/store.h"

#include <stdatomic.h>

typedef struct {
    compiler driver;
    store cache;
    compiler_variables variables;
    int log;
    atomic_uint_fast64_t compiled, loaded, rejected, compile_ns, load_ns;
} loader;

void open_loader(const physical_device *device, cl_context context,
                 const ndcl_open_options *settings, loader *self);

// Thread-safe.
ndcl_status load_program(loader *self, signature id, const kernel_list *specs, executable *built);

#endif
