// The canonical form of a matrix product.
#pragma once

#include "families/matmul/family.h"
#include "layout/layout.h"

// The target's columns lie closer in memory than its rows, and a vector result is a row.
typedef struct {
    int type;
    blas_routine routine; // What the operands' ranks call for.
    bool is_exchanged;    // The product is transposed, so LEFT is the caller's second factor.
    layout_axis rows, columns, terms;
    layout batch; // Holds the offsets.
    bool conjugates[COLUMNS];
    scaling scale;
} product_form;

// The operands have one type, and shapes that fit. Neither factor is conjugated unless it says so.
typedef struct {
    const ndcl_array *operands[COLUMNS];
    bool conjugates[COLUMNS];
    bool skips_terms; // Nothing is summed.
    scaling scale;
} product_request;

void lay_out_product(product_form *out, const product_request *request);

static inline int64_t count_outputs(const product_form *job)
{
    return job->batch.count * job->rows.length * job->columns.length;
}
