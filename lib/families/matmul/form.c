#include "families/matmul/form.h"

#include "base/types.h"

#include <string.h>

// `back` counts from the last axis. An axis that is missing or has length 1 moves nothing.
static int64_t stride_from_end(const ndcl_array *array, int back)
{
    const int axis = array->rank - 1 - back;
    return axis >= 0 && array->shape[axis] > 1 ? array->strides[axis] : 0;
}

static void gather_product(product_form *out, const ndcl_array *c, const ndcl_array *a,
                           const ndcl_array *b)
{
    const int has_rows = a->rank > 1, has_columns = b->rank > 1;
    out->terms = (layout_axis){a->shape[a->rank - 1],
                               {0, stride_from_end(a, 0), stride_from_end(b, has_columns)}};
    out->rows = out->columns = (layout_axis){.length = 1};
    if (has_rows)
        out->rows = (layout_axis){a->shape[a->rank - 2],
                                  {stride_from_end(c, has_columns), stride_from_end(a, 1), 0}};
    if (has_columns)
        out->columns =
            (layout_axis){b->shape[b->rank - 1], {stride_from_end(c, 0), 0, stride_from_end(b, 0)}};

    layout *batch = &out->batch;
    *batch = (layout){.count = 1, .offset = {c->offset, a->offset, b->offset}};
    for (int back = has_rows + has_columns, depth = 2; back < c->rank; back++, depth++) {
        const layout_axis axis = {
            c->shape[c->rank - 1 - back],
            {stride_from_end(c, back), stride_from_end(a, depth), stride_from_end(b, depth)}};
        batch->count *= axis.length;
        if (axis.length > 1) batch->axis[batch->rank++] = axis;
    }
}

// A stack of matrices that all meet the same `other` factor may be one longer matrix.
static bool absorbs(layout_axis *side, const layout_axis *stack, int other)
{
    if (stack->stride[other] != 0) return false;
    if (side->length == 1) memcpy(side->stride, stack->stride, sizeof side->stride);
    for (int column = 0; column < COLUMNS; column++) {
        if (stack->stride[column] != side->stride[column] * side->length) return false;
    }
    side->length *= stack->length;
    return true;
}

static void fold_batch(product_form *job)
{
    layout *batch = &job->batch;
    int kept = 0;
    for (int i = 0; i < batch->rank; i++) {
        const layout_axis axis = batch->axis[i];
        if (absorbs(&job->rows, &axis, RIGHT) || absorbs(&job->columns, &axis, LEFT))
            batch->count /= axis.length;
        else
            batch->axis[kept++] = axis;
    }
    batch->rank = kept;
}

static void exchange_factors(int64_t of[COLUMNS])
{
    const int64_t left = of[LEFT];
    of[LEFT] = of[RIGHT];
    of[RIGHT] = left;
}

// (A B)' = B' A'.
static void transpose_product(product_form *job)
{
    const layout_axis rows = job->rows;
    job->rows = job->columns;
    job->columns = rows;
    exchange_factors(job->rows.stride);
    exchange_factors(job->columns.stride);
    exchange_factors(job->terms.stride);
    exchange_factors(job->batch.offset);
    for (int i = 0; i < job->batch.rank; i++)
        exchange_factors(job->batch.axis[i].stride);
    job->is_exchanged = true;
}

static blas_routine routine_for(const ndcl_array *a, const ndcl_array *b)
{
    if (!is_blas_type(a->type)) return OWN_KERNELS;
    if (a->rank > 1 && b->rank > 1) return BLAS_GEMM;
    return a->rank > 1 || b->rank > 1 ? BLAS_GEMV : BLAS_DOT;
}

void lay_out_product(product_form *out, const product_request *request)
{
    const ndcl_array *a = request->operands[LEFT], *b = request->operands[RIGHT];
    out->type = a->type;
    out->routine = routine_for(a, b);
    out->is_exchanged = false;
    out->scale = request->scale;
    gather_product(out, request->operands[TARGET], a, b);
    if (request->skips_terms || out->terms.length == 0) out->terms = (layout_axis){0};

    layout_axis *rows = &out->rows, *columns = &out->columns, *terms = &out->terms;
    if (rows->stride[TARGET] < 0) flip_layout_axis(rows, out->batch.offset);
    if (columns->stride[TARGET] < 0) flip_layout_axis(columns, out->batch.offset);
    if (terms->stride[LEFT] < 0 && terms->stride[RIGHT] < 0)
        flip_layout_axis(terms, out->batch.offset);
    if (out->batch.rank > 0) {
        face_forwards(&out->batch, TARGET);
        canonicalise(&out->batch, TARGET);
        fold_batch(out);
    }
    if (rows->length > 1 &&
        (columns->length == 1 || rows->stride[TARGET] < columns->stride[TARGET]))
        transpose_product(out);

    const bool is_complex = describe_type(out->type)->class == CLASS_COMPLEX;
    out->conjugates[TARGET] = false;
    out->conjugates[LEFT] = is_complex && request->conjugates[out->is_exchanged ? RIGHT : LEFT];
    out->conjugates[RIGHT] = is_complex && request->conjugates[out->is_exchanged ? LEFT : RIGHT];
}
