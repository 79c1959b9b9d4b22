// A device's programs: found in memory, else on disk, else compiled.
#pragma once

#include "base/log.h"
#include "base/status.h"
#include "device/discovery.h"
#include "device/stand_in/replay.h"
#include "program/family.h"

#include <ndcl_cache.h>
#include <pthread.h>

typedef struct {
    kernel_list specs;
    cl_kernel kernels[MAX_KERNELS];
    named_kernels named; // A library's, which the specs do not list.
    // Held from setting a kernel's arguments until it is queued, which OpenCL leaves unguarded.
    pthread_mutex_t launching;
} program;

typedef struct program_set program_set;

// `device` and `context` must outlive the set.
ndcl_status open_programs(const physical_device *device, cl_context context,
                          const ndcl_open_options *settings, program_set **set);

// Ignores null.
void close_programs(program_set *set);

// The program lives as long as the set. Thread-safe; finding one in memory allocates nothing,
// and does not wait for another thread's compile. One of a library's that cannot be had is no
// failure: it is null, and stays so for the life of the set.
ndcl_status get_program(program_set *set, signature id, program **found);

// Unloads a transient program, which no thread may be using. After that, nothing in the set points
// to the signature's kernel.
void forget_program(program_set *set, signature id);

logger log_of(const program_set *set);
const struct store *cache_of(const program_set *set);

// Logs the latest error as the reason why our kernels replace a library's, and puts `earlier` back.
void excuse_library(program_set *set, signature id, const saved_message *earlier);

// Records a program that the call in hand would need on another shape, and loads nothing.
void foresee_program(program_set *set, signature id);

// Has a program ready for get_program, now or from a background thread. Neither counts as a use.
ndcl_status prepare_program(program_set *set, signature id);
ndcl_status prepare_program_later(program_set *set, signature id);
ndcl_status await_prepared(program_set *set);

ndcl_status precompile_program(program_set *set, signature id, ndcl_precompiled *outcome);

// Fills the counters that concern programs.
void count_programs(program_set *set, ndcl_counters *counters);
