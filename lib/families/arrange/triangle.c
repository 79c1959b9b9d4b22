#include "families/arrange/rows.h"
#include "families/arrange/staging.h"

static bool is_same_view(const operand *a, const operand *b)
{
    for (int axis = 0; axis < a->view.rank; axis++) {
        if (a->view.shape[axis] > 1 && a->view.strides[axis] != b->view.strides[axis]) return false;
    }
    return a->memory == b->memory && a->view.offset == b->view.offset &&
           cast_is_move(a->view.type, b->view.type);
}

static ndcl_status keep_triangle(op_call *call, const ndcl_array *destination,
                                 const ndcl_array *view, triangle_request request)
{
    operand source, target;
    TRY(take_input(call, "source", view, &source));
    if (view->rank == 0) return FAIL(NDCL_ERROR_SHAPE, "source has rank 0, but must have an axis");
    if (view->rank == 1)
        source.view = ndcl_broadcast(*view, NDCL_SHAPE(view->shape[0], view->shape[0]));
    TRY(ndcl_check(source.view));

    const result_spec result = {.type = view->type, .shape = ndcl_shape_of(source.view)};
    TRY(take_output(call, "destination", destination, &result, &target));
    request.is_in_place = is_same_view(&source, &target);
    if (!request.is_in_place) TRY(suit_to_target(call, &source, &target, 0));

    launch_plan plan;
    plan_triangle(&plan, request, &target.view, &source.view, traits_of(call->stream));
    return add_step(call, &plan, (buffer_list){{target.memory, source.memory}});
}

ndcl_status ndcl_tril(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      int64_t offset)
{
    op_call call;
    const triangle_request lower = {.offset = offset};
    return RUN_CALL(&call, stream, keep_triangle(&call, &destination, &source, lower));
}

ndcl_status ndcl_triu(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      int64_t offset)
{
    op_call call;
    const triangle_request upper = {.is_upper = true, .offset = offset};
    return RUN_CALL(&call, stream, keep_triangle(&call, &destination, &source, upper));
}
