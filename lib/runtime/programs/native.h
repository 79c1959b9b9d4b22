// Adding machine code to the entries of a driver whose own binaries are PTX.
//
// That takes a second context and a second compile, which no caller should wait for. So an entry
// is first saved without it, and completed in the background.
#pragma once

#include "base/log.h"
#include "device/compiler.h"
#include "device/vendors/cuda.h"
#include "runtime/programs/worker.h"
#include "store/store.h"

#include <stdatomic.h>

typedef struct {
    const compiler *driver;
    const store *cache;
    logger log;
    cuda_linker *linker; // Open only while there is work.
    atomic_bool evicts;  // Set once programs are loaded for use, and not only precompiled.
} translator;

// Completes the writable directory's entry for each signature. Failures are only logged.
worker_job native_code_job(translator *self);
