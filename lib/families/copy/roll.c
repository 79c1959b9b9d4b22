// Rolling, as a copy of each box that the shifts cut the array into.
#include "families/copy/copy.h"
#include "view/axes.h"

// Adds up the shifts of each axis, each brought into the range from 0 to its length.
static ndcl_status gather_shifts(const ndcl_array *array, ndcl_axes axes, const int64_t *shifts,
                                 int64_t total[NDCL_MAX_RANK])
{
    if (axes.all) normalise_axes(&axes, array->rank);
    if (axes.count < 0 || axes.count > NDCL_MAX_RANK)
        return report_fault(array, (fault){FAULT_AXIS_COUNT, axes.count, 0});

    for (int i = 0; i < axes.count; i++) {
        int axis;
        TRY(check_pointer("shifts", shifts));
        TRY(resolve_axis(axes.axis[i], array, &axis));
        const int64_t length = array->shape[axis];
        if (length) total[axis] = (total[axis] + shifts[i] % length + length) % length;
    }
    return NDCL_OK;
}

// Cuts the axis in two, and appends an axis that chooses between the halves.
static void split_in_halves(ndcl_array *view, int axis, bool exchanges)
{
    view->shape[axis] /= 2;
    const int64_t half = view->shape[axis] * view->strides[axis];
    view->shape[view->rank] = 2;
    view->strides[view->rank++] = exchanges ? -half : half;
    if (exchanges) view->offset += half;
}

// A shift by half the length is a view, so it costs no further launch, and works in place.
static void absorb_half_shifts(operand *target, operand *source, int64_t *shift)
{
    for (int axis = source->view.rank - 1; axis >= 0 && source->view.rank < NDCL_MAX_RANK; axis--) {
        if (!shift[axis] || 2 * shift[axis] != source->view.shape[axis]) continue;
        split_in_halves(&target->view, axis, false);
        split_in_halves(&source->view, axis, true);
        shift[axis] = 0;
    }
}

// The box that wraps round the end of the axes in `wrapping`, and of no other.
static ndcl_status copy_box(op_call *call, operand target, operand source, const int64_t *shift,
                            axis_set wrapping)
{
    for (int axis = 0; axis < source.view.rank; axis++) {
        const int64_t rest = source.view.shape[axis] - shift[axis];
        const bool wraps = has_axis(wrapping, axis);
        narrow_axis(&target.view, axis, wraps ? 0 : shift[axis], wraps ? shift[axis] : rest);
        narrow_axis(&source.view, axis, wraps ? rest : 0, wraps ? shift[axis] : rest);
    }
    return copy_operand(call, &target, &source);
}

ndcl_status roll_views(op_call *call, const ndcl_array *destination, const ndcl_array *view,
                       ndcl_axes axes, const int64_t *shifts)
{
    operand source, target;
    int64_t shift[NDCL_MAX_RANK] = {0};
    TRY(take_input(call, "source", view, &source));
    TRY(gather_shifts(view, axes, shifts, shift));
    const result_spec result = {.type = view->type, .shape = ndcl_shape_of(*view)};
    TRY(take_output(call, "destination", destination, &result, &target));
    absorb_half_shifts(&target, &source, shift);

    axis_set cut = 0;
    for (int axis = 0; axis < view->rank; axis++)
        cut |= shift[axis] ? only_axis(axis) : 0;
    if (cut && operands_overlap(&target, &source)) TRY(set_aside(call, &source, source.view.type));

    // Visits every subset of the cut axes.
    for (axis_set wrapping = cut; wrapping; wrapping = (wrapping - 1) & cut)
        TRY(copy_box(call, target, source, shift, wrapping));
    return copy_box(call, target, source, shift, 0);
}

ndcl_status ndcl_roll(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                      ndcl_axes axes, const int64_t *shifts)
{
    op_call call;
    return RUN_CALL(&call, stream, roll_views(&call, &destination, &source, axes, shifts));
}
