// The sweeps of a transform along one axis, whose length is smooth.
#pragma once

#include "families/fft/split.h"
#include "program/launch.h"

// A forward transform, with what happens to the points before and after it. A view may be shorter
// than the length. The source is then padded with zeros, and only part of the result is kept.
typedef struct {
    int type; // Its precision.
    int axis;
    int64_t length;
    int64_t first_kept;
    int64_t mirrored_length; // As in fft_parameters.
    double scale;
    bool conjugates[2], is_weighed[2]; // Indexed by TARGET and SOURCE.
    uint32_t fixed_length;             // Names a program for one length, unless it is zero.
} line_transform;

sweep_list plan_sweeps(const line_transform *job, const ndcl_array *target,
                       const ndcl_array *source, const device_traits *traits);

// The first sweep reads the source, and the last writes the target. Between them, each line lies
// whole in a complex view, where all sweeps but the first work in place.
ndcl_status plan_sweep(launch_plan *plan, const line_transform *job, const sweep_list *sweeps,
                       int sweep, const ndcl_array *to, const ndcl_array *from,
                       const device_traits *traits);

void plan_chirp(launch_plan *plan, int type, int64_t length, int64_t padded,
                const device_traits *traits);
