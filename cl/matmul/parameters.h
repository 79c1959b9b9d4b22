// What the planner of a matrix product tells its kernels.
#ifndef NDCL_CL_MATMUL_PARAMETERS_H
#define NDCL_CL_MATMUL_PARAMETERS_H

#include "cl/common/parameters.h"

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
// by chunk for a second pass.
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
    divisor ways; // GPU: work-items that share a sum. CPU: the columns of one job.
    int64_t jobs;
    int64_t share; // The jobs of a work-group.
    int32_t conjugates_left, conjugates_right;
    scaling scale;
    walk_axis axes[MAX_AXES];
} product_parameters;

#endif
