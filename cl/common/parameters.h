// What the planner tells the kernels. This file is compiled as C and as OpenCL C, so each struct
// has only 8-byte fields and pairs of 4-byte ones, which both lay out alike.
#ifndef NDCL_CL_PARAMETERS_H
#define NDCL_CL_PARAMETERS_H

#ifdef __OPENCL_C_VERSION__
#define int32_t int
#define uint32_t uint
#define int64_t long
#define uint64_t ulong
#else
#include <stdint.h>
#endif

// A user's reduction may have more columns than the host's structs, and then fewer axes.
#ifndef REDUCE_AXES
#define MORE_COLUMNS 0
#define REDUCE_AXES (MAX_AXES + 2)
#endif

// An axis has one stride for each of these columns. What THIRD stands for depends on the kernel.
enum { TARGET, SOURCE, THIRD, COLUMNS = THIRD + 1 + MORE_COLUMNS };

enum {
    MAX_AXES = 16,
    VECTOR_BYTES = 16, // The widest access of a GPU.
    SECTOR_BYTES = 32, // To write less than this, a GPU must first read it from memory.
    LINE_BYTES = 64,   // A CPU's cache line.
};

// Below 2^31, n / value is n * multiplier >> shift (Granlund and Montgomery).
typedef struct {
    int64_t value;
    uint32_t multiplier;
    uint32_t shift;
} divisor;

typedef struct {
    divisor length;
    int64_t stride[COLUMNS];
} walk_axis;

// Some axes counted through as one flat index, the first fastest. They are a range of the `axes`
// of the struct that holds the walk.
typedef struct {
    int32_t first;
    int32_t rank;
    int64_t count;
} walk;

// An axis cut into equal pieces. The last piece is moved back to end with the axis: a few elements
// are then copied twice, but none needs a bounds test.
typedef struct {
    divisor pieces;
    int64_t size;
    int64_t last_start;
    int64_t stride[COLUMNS];
} cut_axis;

enum { MAX_CHANNELS = 4 };

// For kernels that visit all elements in one order.
typedef struct {
    int64_t offset[2];
    walk all;
    int64_t row_length; // Where the first axis counts vectors: the elements that they cover,
    int64_t row_step;   // and the source's stride between those.
    int64_t row_grain;  // A row's vectors start at a multiple of this many elements.
    int64_t share;      // CPU: elements for each work-item.
    int64_t streaming;  // CPU: whether stores should bypass the cache.
    walk_axis axes[MAX_AXES];
} flat_parameters;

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

enum { MAX_BOX_SLOTS = 128, MAX_BOX_ROWS = 128 };

// Which ends of a box's rows have a part of a sector that no other box writes.
enum { RAGGED_NOWHERE, RAGGED_AT_ENDS, RAGGED_EVERYWHERE };

// A box is read by lanes, one pack for each slot, and written as rows that are contiguous in the
// target. THIRD is the place in local memory.
typedef struct {
    int64_t offset[2];
    cut_axis cuts[2]; // Where the box ends the target's and the source's run.
    walk boxes;       // Along the axes that it does not cover.
    // Boxes are numbered in the target's order, but for a band of a few along the source's cut.
    divisor band;
    divisor inner_boxes; // The steps of `boxes` that come before the next band.
    divisor bands;

    int64_t first_place;
    walk lanes;
    divisor run_packs;  // Packs that cover the lanes' first contiguous run,
    int32_t run_length; // and its elements.
    int32_t busy_lanes;
    cut_axis passes; // The axis that lanes and slots share. Its pieces count fastest among slots.
    walk slots;

    walk rows;
    divisor row_vectors;
    int32_t row_length;
    int32_t ragged;
    walk_axis axes[MAX_AXES];
} packed_parameters;

enum { MAX_ORBIT = 4 };

// Block (u, v) of each member of an orbit takes the value of block (u, v) of the next.
typedef struct {
    int64_t offset, u_stride, v_stride;
} turn_member;

// The part of a matrix whose orbits cover all of it: a triangle, or a quarter.
typedef struct {
    int64_t u_length, v_length; // In blocks,
    divisor side;               // as is a tile's side,
    int64_t pitch;              // and on a GPU the distance of its rows in local memory.
    divisor tiles, tiles_in_row;
    int64_t matrices; // In one box,
    divisor lead;     // and those of them whose elements alternate in memory.
} turn_grid;

// Square matrices that are transposed (order 2) or given a quarter turn (order 4) in place.
typedef struct {
    int64_t offset;
    int32_t order;
    int32_t moves_rows;  // CPU: whether rows are contiguous, and long enough for vectors.
    int64_t row_step[2]; // Negative where rows are stored, or loaded, from the last to the first.
    int64_t boxes;       // CPU: all boxes,
    int64_t share;       // and those of each work-item.
    turn_member members[MAX_ORBIT];
    turn_grid grid;
    walk batch;
    walk_axis axes[MAX_AXES - 2];
} turn_parameters;

// How an element can compare with a threshold.
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

enum { NOT_FOUND = -1 };

typedef struct {
    uint64_t constant_bits[2]; // find's threshold, or what mean and var divide by.
    int64_t mirrored_count;    // find: if not 0, the index is counted from the end of this many.
    int32_t outcomes;          // find: those that match.
    int32_t takes_root;        // var: whether it serves std.
} operator_arguments;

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

// The lines of the target that a CPU's strips write together.
enum { RUN_LINES = 4 };

// A matrix whose rows are contiguous in the source. Its boxes stand in stacks, and are numbered
// down a stack first, and then along the rows.
typedef struct {
    int64_t offset[2];
    walk rows, columns;
    // If ragged, each stack's columns are contiguous in the target. If not, a stack is one box,
    // and its columns are made of whole lines.
    int64_t is_ragged;
    int64_t stack_rows;
    divisor boxes_in_stack, stacks_in_row;
    int64_t steps; // A box's width, in lines.
    int64_t count;
    int64_t share;
    int64_t streaming;
    walk_axis axes[MAX_AXES];
} strip_parameters;

// A work-group has kept_lanes * reduced_lanes lanes. It reduces one chunk of the reduced elements,
// for one block of the outputs. Along reduced axes, TARGET is the element's index.
// THIRD is the array of find's thresholds, or of the values that argmin and argmax pick.
typedef struct {
    int64_t offset[THIRD + 1];
    int64_t first_index;
    walk kept;
    walk reduced;
    divisor kept_lanes;
    divisor reduced_lanes;
    int64_t reduced_is_inner; // Whether neighbouring lanes differ in their reduced index.
    divisor blocks;
    divisor chunks;
    int64_t chunk_length;
    int64_t share;    // CPU: (block, chunk) pairs for each work-item,
    int64_t channels; // and, if each output is a pixel's few channels, their count.
    int32_t has_third;
    int32_t in_index_order; // Whether a search may stop at its first match.
    int32_t resumes;        // Whether the results hold those of an earlier stage.
    uint32_t packed;        // GPU: a bit for each of a user's parameters that is read in vectors.
    operator_arguments arguments;
    walk_axis axes[REDUCE_AXES];
} reduce_parameters;

// The sides of a scan's tile, from the innermost in memory. Its lines run ALONG.
enum { INNER, ALONG, OUTER, SIDES };

// A CPU takes a step along this many neighbouring lines at once, and scans fewer one by one.
enum { MIN_LINES_ACROSS = 8 };

// Lines that are cut into chunks take two launches, with the chunks' totals between them.
enum { WHOLE_LINES, TO_TOTALS, FROM_TOTALS };

typedef struct {
    int64_t length;
    int64_t stride[COLUMNS];
    divisor tile;
    int64_t piece_length; // What a job covers: one tile, or ALONG, a chunk of them.
    divisor pieces;
} scan_side;

typedef struct {
    int64_t offset[2];
    scan_side side[SIDES];
    walk rest;
    int64_t jobs;
    int64_t tile_lines;
    int32_t stage;
    int32_t exclusive;

    int32_t pass;           // GPU: the elements of a tile that the lanes move at once,
    int32_t layers;         // how far along the outer side they scan at once,
    int64_t pass_stride[2]; // the distance in memory from pass to pass,
    divisor segments;       // and how a tile's line is shared among them.
    int32_t segment_length;

    int32_t streaming; // CPU: whether stores should bypass the cache,
    int64_t share;     // the jobs of each work-item,
    int64_t period;    // and the tiles, a power of two, after which carries are settled.
    walk_axis axes[MAX_AXES - 1];
} scan_parameters;

// A map's job is a rectangle of elements along two of its axes.
enum { ACROSS, DOWN, MAP_SIDES };

typedef struct {
    int64_t length;
    int64_t element_step; // GPU: between the elements of one work-item,
    int32_t lane_step;    // and between neighbouring work-items of a tile.
    int32_t job_step;
    int32_t axis;
    uint32_t packed; // GPU: a bit for each parameter that moves in vectors along this side.
} map_side;

// The axes follow, each a divisor and then a stride for each mapped parameter. The divisor of a
// side's axis counts jobs.
typedef struct {
    int64_t jobs;
    int32_t rank;
    uint32_t streamed; // CPU: a bit for each output whose stores should bypass the cache,
    int64_t share;     // and the jobs of each work-item.
    map_side side[MAP_SIDES];
} map_header;

// The factors of a matrix product, and the first two axes of its outputs.
enum { LEFT = SOURCE, RIGHT = THIRD };
enum { COLUMN_AXIS, ROW_AXIS };

// Without tiles, a CPU's job has at most this many rows.
enum { SUMMED_ROWS = 16 };

// A result is alpha times the sum, plus beta times the target. Both are in the sum's type.
typedef struct {
    uint64_t alpha[2], beta[2];
    int32_t scales; // Whether alpha is applied,
    int32_t adds;   // and whether the target is read.
} scaling;

// Each output is a sum of `depth` terms. If that is cut into chunks, their totals are stored chunk
// by chunk for a second launch.
typedef struct {
    int64_t offset[COLUMNS];
    walk outputs;
    walk batch; // Their axes after the first two.
    divisor output_count;
    int64_t depth;
    int64_t term_stride[COLUMNS];
    int64_t chunk_length;
    divisor chunks;
    divisor tiles[2];
    divisor lanes; // GPU: those that share a sum. CPU: the columns of one job.
    int64_t jobs;
    int64_t share; // The jobs of a work-group.
    int32_t conjugates_left, conjugates_right;
    scaling scale;
    walk_axis axes[MAX_AXES];
} product_parameters;

enum { GRID_AXES = 3 };

// The grid of a raw kernel, before it was rounded up to whole groups.
typedef struct {
    int64_t length[GRID_AXES];
} raw_parameters;

// The first index that a checked kernel found out of bounds.
typedef struct {
    uint32_t culprit; // The parameter's number, from 1.
    int32_t axis;
    int64_t index;
    uint64_t sink[2]; // Stands in for each element that is out of bounds.
} bounds_report;

#endif
