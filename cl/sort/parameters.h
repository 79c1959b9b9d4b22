// What the planner of a sort tells its kernels.
#ifndef NDCL_CL_SORT_PARAMETERS_H
#define NDCL_CL_SORT_PARAMETERS_H

#ifndef __OPENCL_C_VERSION__
#include "cl/sort/order.h"
#endif

// TARGET is the column of the sorted keys, and SOURCE that of the unsorted ones.
enum { INDICES = THIRD };

// GPU: how a group goes through its tile in some arrays, so that neighbouring work-items are
// neighbours in memory.
typedef struct {
    int32_t across;    // Whether the inner axis is that of the lines, and not of their slots.
    int32_t dense;     // Whether the lines are one run, and need no padding.
    int32_t inner;     // The inner axis's length,
    uint32_t by_inner; // and 2^31 divided by that, rounded up.
} traversal;

// GPU: a group sorts several whole lines, which are neighbours along one axis.
typedef struct {
    int64_t neighbours; // The length of that axis,
    int64_t stride[COLUMNS];
    divisor tiles; // and how many tiles it is cut into.
    int32_t lines;
    int32_t slots; // That each line takes, with its padding.
    traversal reading, writing;
} sort_tiling;

// A long line is cut into chunks, which are counted apart. Each line has a table of the counts.
typedef struct {
    divisor chunks;
    int64_t chunk_length;
    int64_t table_length;
    int32_t spare_index_width;
    int32_t in_place;
    int32_t pass; // GPU: the digit that this launch is for,
    int32_t passes;
    divisor strips;   // GPU: a table's columns are scanned in this many strips.
    int32_t buckets;  // CPU: a line is split into this many,
    int32_t bin_bits; // each a range of its 2^bin_bits bins.
} sort_splitting;

typedef struct {
    key_order order;
    int64_t length;
    int64_t offset[COLUMNS];
    int64_t stride[COLUMNS]; // Along a line.
    int32_t keeps_keys;      // Whether the sorted keys are wanted.
    int32_t index_width;
    sort_tiling tiling;
    sort_splitting splitting;
    int64_t jobs;       // CPU: in all,
    int64_t share;      // and for each work-item.
    int64_t room;       // CPU: the longest run that a work-item sorts in its workspace,
    int64_t work_bytes; // and the size of that.
    walk lines;
    walk_axis axes[MAX_AXES];
} sort_parameters;

// TARGET and SOURCE are the sorted and unsorted values. The source's axis is left out of `all`.
typedef struct {
    int64_t offset[COLUMNS];
    int64_t source_stride;
    int32_t value_width;
    int32_t index_width;
    int64_t share; // CPU: elements for each work-item.
    walk all;
    walk_axis axes[MAX_AXES];
} follow_parameters;

enum {
    TEAM = 32, // GPU: work-items that rank their digits together.

    NETWORK_LANES = 8,  // CPU: short lines that are sorted at once,
    NETWORK_ROWS = 8,   // and how many elements of each are in registers.
    POSITION_BITS = 15, // CPU: of a position in a run that is sorted in the cache.
    MAX_BUCKETS = 2048, // CPU: that a long line is split into.
    SPAN_WORDS = 4,     // CPU: a table begins with the span of its line's keys, in this much room.
};

// CPU: the workspace for each element of such a run.
#define BENCH_BYTES(width) (2 * (width) + 12)

#endif
