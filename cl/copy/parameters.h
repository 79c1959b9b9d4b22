// What the planner of a copy tells its kernels.
#ifndef NDCL_CL_COPY_PARAMETERS_H
#define NDCL_CL_COPY_PARAMETERS_H

#include "cl/common/parameters.h"

// The array as a matrix: along[SOURCE] is led by the source's inner axes and along[TARGET] by the
// target's. Tiles are numbered within a stretch of each side, the target's fastest, and then by
// stretch.
typedef struct {
    int64_t offset[2];
    walk along[2];
    divisor stretch[2]; // In tiles.
    divisor target_stretches;
    walk_axis axes[MAX_AXES];
} tiled_parameters;

// Each step of `all` is a vector's worth of pixels, which make a vector for each channel.
typedef struct {
    int64_t offset[2];
    int64_t apart[2]; // Those vectors, in each array.
    int32_t is_interleaved[2];
    int32_t mirrors, reverses_channels;
    divisor channels;
    walk all;
    walk_axis axes[MAX_AXES];
} channel_parameters;

// A batch of matrices: along[SOURCE] is contiguous in the source, and along[TARGET] in the target.
typedef struct {
    int64_t offset[2];
    walk along[2];
    walk batch;
    divisor tiles[2];   // Along the side that is numbered fastest, and along the other.
    int64_t inner_side; // Which the first is.
    walk_axis axes[MAX_AXES];
} ragged_parameters;

enum { MAX_BOX_LOADS = 128, MAX_BOX_ROWS = 128 };

// Which ends of a box's rows have a part of a sector that no other box writes.
enum { RAGGED_NOWHERE, RAGGED_AT_ENDS, RAGGED_EVERYWHERE };

// Each work-item reads its part of a box in a few loads of one pack. The box is written as rows
// that are contiguous in the target. THIRD is the place in local memory.
typedef struct {
    int64_t offset[2];
    cut_axis cuts[2]; // Where the box ends the target's and the source's run.
    walk boxes;       // Along the axes that it does not cover.
    // Boxes are numbered in the target's order, but for a band of a few along the source's cut.
    divisor band;
    divisor inner_boxes; // The steps of `boxes` that come before the next band.
    divisor bands;

    int64_t first_place;
    walk items;
    divisor run_packs;  // Packs that cover the work-items' first contiguous run,
    int32_t run_length; // and its elements.
    int32_t busy_items;
    cut_axis shared_axis; // The axis that work-items and loads share. Its pieces count fastest
                          // among loads.
    walk loads;

    walk rows;
    divisor row_vectors;
    int32_t row_length;
    int32_t ragged;
    walk_axis axes[MAX_AXES];
} packed_parameters;

enum { AXIS_BITS = 4 };

// Some of a box's axes, counted through with the first fastest.
typedef struct {
    uint64_t axes; // AXIS_BITS for each, from the lowest bits up.
    int64_t count;
} axis_group;

enum {
    GATHER_ELEMENTS,
    GATHER_RUNS,       // The first axis is contiguous in the source too,
    GATHER_SHORT_RUNS, // and is shorter than a vector.
    GATHER_SQUARES,    // `along` is contiguous in the source, and `across` on the stage,
    GATHER_SPLITTING,  // and `along` is a pixel's few channels,
    GATHER_JOINING,    // or `across` is.
    GATHER_METHODS,
};

// A CPU's boxes. THIRD is the place on the stage.
typedef struct {
    int64_t offset[2];
    cut_axis cuts[2]; // Boxes are numbered along the source's cut, along the target's,
    walk boxes;       // and then along the axes that they do not cover.
    int64_t count;
    int64_t share;

    axis_group reads; // The runs of the source that a box touches.
    int64_t read_start;
    int64_t read_bytes;

    int64_t method;
    axis_group across, along, layers;
    int32_t run_length;
    int32_t run_direction;
    int64_t last_safe_origin; // Of a box whose short runs may be read as whole vectors.

    axis_group rows;
    int64_t row_length;
    int64_t row_step;
    int64_t streaming;
    walk_axis axes[MAX_AXES]; // The box's own come first.
} staged_parameters;

// The cache lines of the target that a CPU's strips write together.
enum { RUN_LINES = 4 };

// A matrix whose rows are contiguous in the source. Its boxes stand in stacks, and are numbered
// down a stack first, and then along the rows.
typedef struct {
    int64_t offset[2];
    walk rows, columns;
    // If ragged, each stack's columns are contiguous in the target. If not, a stack is one box,
    // and its columns are made of whole cache lines.
    int64_t is_ragged;
    int64_t stack_rows;
    divisor boxes_in_stack, stacks_in_row;
    int64_t steps; // A box's width, in cache lines.
    int64_t count;
    int64_t share;
    int64_t streaming;
    walk_axis axes[MAX_AXES];
} strip_parameters;

#endif
