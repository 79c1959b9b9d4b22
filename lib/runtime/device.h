// An open device.
#pragma once

#include "runtime/handles.h"
#include "runtime/memory/tables.h"
#include "runtime/memory/transfer.h"
#include "runtime/programs/programs.h"
#include "runtime/programs/sizes.h"

struct device_state {
    ndcl_device *handle;
    physical_device physical;
    device_sizes sizes;
    device_context context;
    buffer_pool pool;
    table_cache tables;
    pinned_memory pinned;
    transfer_gear transfers;
    program_set *programs;
    stream_state *default_stream;
    atomic_uint_fast64_t launches;
    struct device_scopes *_Atomic scopes; // Null until the first scope.
};

// Fails for null, for a closed device, and in a forked process.
ndcl_status resolve_device(const ndcl_device *handle, device_state **device);
