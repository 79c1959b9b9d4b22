// The means of describing axes to a kernel: divisors, walks and cuts.
#pragma once

#include "layout/layout.h"

divisor make_divisor(int64_t value);

// The axes of a parameter struct, handed out to its walks one after the other.
typedef struct {
    walk_axis *axes;
    int used;
} axis_store;

#define EMPTY_WALK ((walk){.count = 1})

// Adds an outer axis to the walk that was extended last, or to an empty one.
void extend_walk(axis_store *store, walk *along, layout_axis axis);

walk walk_layout(axis_store *store, const layout *all);

#define UNCUT ((cut_axis){.pieces = {1, 1, 0}})

// Pieces start `size` apart, and are longer than that by `overlap`.
cut_axis cut_into_pieces(const layout_axis *axis, int64_t size, int64_t overlap);

// How many steps the walk takes before it first leaves a gap in `column`.
int64_t contiguous_steps(const walk_axis *axes, walk along, int column);

// Whether every `pack` steps of the walk are contiguous in `column`, and start at a multiple of
// `pack` from its first element.
bool walks_in_packs(const walk_axis *axes, walk along, int column, int pack);

// Whether all the walk's strides in `column` are multiples of `pack`, a power of two.
bool strides_align(const walk_axis *axes, walk along, int column, int pack);
