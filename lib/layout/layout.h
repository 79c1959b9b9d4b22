// The canonical form of operands that share a shape.
#pragma once

#include "cl/common/parameters.h"
#include "view/axes.h"

typedef struct {
    int64_t length;
    int64_t stride[COLUMNS];
} layout_axis;

// The innermost axis comes first. A canonical layout has at least one axis.
typedef struct {
    int rank;
    int64_t count;
    int64_t offset[COLUMNS];
    layout_axis axis[MAX_AXES];
} layout;

// The chosen axes of the operands, less those of length 1. A null operand has zero strides.
void gather_axes(layout *out, const ndcl_array *const operands[COLUMNS], axis_set axes);

// Walks the axis the other way, in every column, and moves the offsets to its other end.
void flip_layout_axis(layout_axis *axis, int64_t offset[COLUMNS]);

// Flips the axes that run backwards in `column`.
void face_forwards(layout *all, int column);

// Sorts the axes by their stride in `column`, and merges those that are one in every column.
void canonicalise(layout *all, int column);

// The canonical layout of a move: forwards through the target's memory.
void lay_out_move(layout *out, const ndcl_array *target, const ndcl_array *source);

// The axes in the order of their stride in `column`. Those that do not move it come last.
void order_axes(const layout *all, int column, int order[MAX_AXES]);

// The bits of all strides in `column` from axis `first` on. A power of two divides it if and only
// if it divides each of them.
int64_t stride_bits(const layout *all, int first, int column);

// Kernels form indices up to one work-group's share past the end.
enum { NARROW_LIMIT = INT32_MAX - (1 << 24) };

// Whether the count, or any offset from the first element, is too large for 32-bit arithmetic.
bool needs_wide_indices(const layout *all);

// The same for two layouts whose offsets are added.
bool needs_wide_sum(const layout *a, const layout *b);
