// Parameters for CLBlast's kernels, where its own are missing or slow. Each is as tune_blas takes.
#pragma once

#include "device/discovery.h"

// Null ends the list.
const char *const *find_tunings(const physical_device *device, int type);

// Fits any GPU, in any type.
extern const char portable_gemm[];

enum { MAX_TUNED_PARAMETERS = 16 };

// As CLBlastOverrideParameters takes it. The names point into `words`.
typedef struct {
    char words[256];
    const char *kernel;
    size_t count;
    const char *names[MAX_TUNED_PARAMETERS];
    size_t values[MAX_TUNED_PARAMETERS];
} parsed_tuning;

void parse_tuning(const char *text, parsed_tuning *parsed);
