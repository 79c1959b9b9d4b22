// What the planner of a reduction tells its kernels.
//
// Takes from C:
//   REDUCE_AXES  the axes that fit beside a user's columns, if it is a user's reduction
#ifndef NDCL_CL_REDUCE_PARAMETERS_H
#define NDCL_CL_REDUCE_PARAMETERS_H

#include "cl/common/parameters.h"

// A user's reduction may have more columns than the host's structs, and then fewer axes.
#ifndef REDUCE_AXES
#define REDUCE_AXES (MAX_AXES + 2)
#endif

enum { NOT_FOUND = -1 };

typedef struct {
    // find's threshold, what mean and var divide by, nanvar's ddof, or what nanargmin and nanargmax
    // give if all is NaN.
    uint64_t constant_bits[2];
    int64_t mirrored_count; // find: if not 0, the index is counted from the end of this many.
    int32_t outcomes;       // find: those that match.
    int32_t takes_root;     // var: whether it serves std.
} operator_arguments;

// A job reduces one chunk of the reduced elements, for one block of the outputs. It is split
// kept_ways * reduced_ways ways: among a GPU's work-items, or a CPU's lanes. Along reduced axes,
// TARGET is the element's index.
// THIRD is the array of find's thresholds, or of the values that argmin and argmax pick.
typedef struct {
    int64_t offset[THIRD + 1];
    int64_t first_index;
    walk kept;
    walk reduced;
    divisor kept_ways;
    divisor reduced_ways;
    divisor blocks;
    divisor chunks;
    int64_t chunk_length;
    int64_t row_length; // GPU: of ragged rows, which their walk pads to whole packs, or else 0.
    int64_t share;      // CPU: (block, chunk) pairs for each work-item,
    int32_t channels;   // and, if each output is a pixel's few channels, their count.
    int32_t reduced_is_inner; // Whether neighbouring ways differ in their reduced index.
    int32_t has_third;
    int32_t in_index_order; // Whether a search may stop at its first match.
    int32_t resumes;        // Whether the results hold those of an earlier pass.
    uint32_t in_packs;      // GPU: a bit for each of a user's parameters that is read in vectors.
    operator_arguments arguments;
    walk_axis axes[REDUCE_AXES];
} reduce_parameters;

#endif
