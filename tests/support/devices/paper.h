// Arrays and devices that exist only on paper, which is all that a planner needs.
#pragma once

#include "base/traits.h"

#include <ndcl.h>

// Row-major, with no memory behind it.
ndcl_array paper_array(ndcl_type type, ndcl_shape shape);

// The same, with the type and shape of `view`.
ndcl_array paper_like(ndcl_array view);

typedef struct {
    const char *name;
    device_traits traits;
} paper_device;

enum { PAPER_GPUS = 4 };

extern const paper_device paper_gpus[PAPER_GPUS], paper_cpu;
