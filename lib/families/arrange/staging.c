#include "families/arrange/staging.h"

#include "base/integers.h"
#include "families/copy/copy.h"

// An inner axis shorter than this does not decide how well an array is read.
enum { SHORT_AXIS = 8 };

// The axis with the shortest stride, of those that are long in `shape`. It is -1 if there is none.
static int inner_axis(const ndcl_array *view, const int64_t *shape)
{
    int inner = -1;
    for (int axis = 0; axis < view->rank; axis++) {
        if (shape[axis] < SHORT_AXIS || !view->strides[axis]) continue;
        if (inner < 0 || magnitude(view->strides[axis]) < magnitude(view->strides[inner]))
            inner = axis;
    }
    return inner;
}

static bool would_transpose(const ndcl_array *source, const ndcl_array *target, axis_set free_axes)
{
    const int read = inner_axis(source, source->shape), written = inner_axis(target, source->shape);
    if (read < 0 || written < 0 || read == written || !source->strides[written]) return false;
    return !has_axis(free_axes, read) || !has_axis(free_axes, written);
}

ndcl_status suit_to_target(op_call *call, operand *source, const operand *target,
                           axis_set free_axes)
{
    if (cast_is_move(source->view.type, target->view.type) && !operands_overlap(source, target) &&
        !would_transpose(&source->view, &target->view, free_axes))
        return NDCL_OK;

    const operand original = *source;
    TRY(take_temporary_like(call, target->view.type, ndcl_shape_of(original.view),
                            target->view.strides, source));
    return copy_operand(call, source, &original);
}
