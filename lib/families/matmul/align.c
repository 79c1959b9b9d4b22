#include "families/matmul/align.h"

#include "base/integers.h"
#include "families/copy/copy.h"
#include "families/matmul/plan.h"

// With fewer multiplications, the other kernels are done before two copies are launched.
enum { LEAST_PRODUCTS = 1 << 28 };

static ndcl_status copy_into_lines(op_call *call, operand *factor)
{
    const operand distinct = without_repeats(*factor);
    ndcl_shape padded = ndcl_shape_of(distinct.view);
    const int last = (int)padded.rank - 1;
    padded.length[last] =
        round_up(padded.length[last], VECTOR_BYTES / element_width(&factor->view));

    operand copy;
    const saved_message earlier = save_message();
    if (take_temporary(call, factor->view.type, padded, &copy)) {
        restore_message(&earlier); // Without room for it, the product is only slower.
        return NDCL_OK;
    }
    copy.view.shape[last] = distinct.view.shape[last];
    TRY(copy_operand(call, &copy, &distinct));
    *factor = (operand){ndcl_broadcast(copy.view, ndcl_shape_of(factor->view)), copy.memory};
    return NDCL_OK;
}

ndcl_status align_factors(op_call *call, const product_form *job, operand *left, operand *right)
{
    // It is loaded for any shape, so that no later one has to wait for it.
    TRY(get_program(call->stream->device->programs, copy_signature(job->type, job->type),
                    &(program *){0}));
    if (!suits_halves(job, traits_of(call->stream)) ||
        count_outputs(job) < LEAST_PRODUCTS / job->terms.length)
        return NDCL_OK;
    if (!lies_in_lines(job, LEFT)) TRY(copy_into_lines(call, left));
    return lies_in_lines(job, RIGHT) ? NDCL_OK : copy_into_lines(call, right);
}
