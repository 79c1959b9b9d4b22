// Transforming every line along one axis, whatever its length.
#pragma once

#include "call/call.h"
#include "families/fft/family.h"

typedef struct {
    int axis;
    int64_t length;
    bool is_inverse, conjugates_source;
    bool is_mirrored;   // The source is the first half of a real line's spectrum.
    int64_t first_kept; // The point of the result that the target's line begins with.
    double scale;
    bool wants_own_program;
} axis_transform;

// The operands have one precision, and differ in shape only along the axis. A source that is
// shorter than the length is padded with zeros. A real target gets the real parts. They may overlap
// only if each line of one begins where that of the other does, and has its type and stride.
ndcl_status transform_axis(op_call *call, const axis_transform *job, const operand *target,
                           const operand *source);

// One axis of several. It transforms `*latest` into the part of `spectrum` that it reaches, which
// leaves out the padding of the axes still to come, and makes that part the latest.
ndcl_status transform_further(op_call *call, const axis_transform *job, const operand *spectrum,
                              operand *latest);
