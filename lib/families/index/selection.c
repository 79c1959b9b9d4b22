#include "families/index/selection.h"

#include "base/integers.h"
#include "base/sized.h"
#include "families/copy/family.h"
#include "transfer/host_input.h"
#include "view/scalar.h"

#include <stdio.h>

// Widens `shape` to take in the view's. False if they do not broadcast.
static bool widen_shape(ndcl_shape *shape, const ndcl_array *view)
{
    ndcl_shape wide = {.rank = larger(shape->rank, view->rank)};
    for (int back = 1; back <= wide.rank; back++) {
        const int64_t ours = back <= shape->rank ? shape->length[shape->rank - back] : 1;
        const int64_t theirs = back <= view->rank ? view->shape[view->rank - back] : 1;
        if (ours != theirs && ours != 1 && theirs != 1) return false;
        wide.length[wide.rank - back] = ours == 1 ? theirs : ours;
    }
    *shape = wide;
    return true;
}

static void append_axis(ndcl_array *view, int64_t length, int64_t stride)
{
    view->shape[view->rank] = length;
    view->strides[view->rank++] = stride;
}

// Gives the view the frame's shape. Its last axis becomes the one before `end`.
static void align_with(ndcl_array *view, const ndcl_array *frame, int end)
{
    const ndcl_array given = *view;
    view->rank = 0;
    for (int axis = 0; axis < frame->rank; axis++) {
        const int own = axis - end + given.rank;
        const bool moves = own >= 0 && axis < end && given.shape[own] != 1;
        append_axis(view, frame->shape[axis], moves ? given.strides[own] : 0);
    }
}

static ndcl_status frame_along(selection *chosen)
{
    const ndcl_array *array = &chosen->array.view;
    ndcl_array *frame = &chosen->frame, *indices = &chosen->indices[0].view;
    *frame = *array;
    frame->shape[chosen->axis[0]] = 1;

    ndcl_shape shape = ndcl_shape_of(*frame);
    if (indices->rank != array->rank || !widen_shape(&shape, indices))
        return FAIL(NDCL_ERROR_SHAPE,
                    "indices has shape %s, but must have the rank of shape %s, and broadcast with "
                    "it apart from axis %d",
                    format_shape_of(indices).text, format_shape_of(array).text, chosen->axis[0]);
    *frame = ndcl_broadcast(*frame, shape);
    TRY(ndcl_check(*frame));
    frame->strides[chosen->axis[0]] = 0;
    align_with(indices, frame, frame->rank);
    chosen->positions = chosen->keyed = ~(axis_set)0;
    return NDCL_OK;
}

static ndcl_status frame_slices(selection *chosen)
{
    const ndcl_array *array = &chosen->array.view;
    ndcl_shape shape = {0};
    chosen->keyed = 0;
    for (int i = 0; i < chosen->count; i++) {
        const ndcl_array *indices = &chosen->indices[i].view;
        chosen->keyed |= only_axis(chosen->axis[i]);
        if (!widen_shape(&shape, indices))
            return FAIL(NDCL_ERROR_SHAPE,
                        "indices[%d] has shape %s, which does not broadcast with %s", i,
                        format_shape_of(indices).text, format_shape(shape.rank, shape.length).text);
    }
    const int rank = array->rank - chosen->count + (int)shape.rank;
    if (rank > NDCL_MAX_RANK)
        return FAIL(NDCL_ERROR_SHAPE, "the indices select an array of rank %d, but the limit is %d",
                    rank, NDCL_MAX_RANK);

    // As in NumPy, the indices' axes replace axes that are neighbours, and otherwise come first.
    const int lowest = __builtin_ctz(chosen->keyed);
    const int first = chosen->keyed >> lowest == every_axis(chosen->count) ? lowest : 0;
    ndcl_array *frame = &chosen->frame;
    *frame = *array;
    frame->rank = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        for (int own = 0; axis == first && own < shape.rank; own++)
            append_axis(frame, shape.length[own], 0);
        if (!has_axis(chosen->keyed, axis))
            append_axis(frame, array->shape[axis], array->strides[axis]);
    }
    chosen->positions = every_axis((int)shape.rank) << first;
    for (int i = 0; i < chosen->count; i++)
        align_with(&chosen->indices[i].view, frame, first + (int)shape.rank);

    // Its count may overflow, though neither the array's nor the indices' does.
    ndcl_shape whole = {.rank = rank};
    for (int axis = 0; axis < rank; axis++)
        whole.length[axis] = frame->shape[axis];
    return ndcl_check(row_major(NDCL_KIND_DEVICE, array->type, whole));
}

ndcl_status frame_selection(selection *chosen, bool is_along)
{
    return is_along ? frame_along(chosen) : frame_slices(chosen);
}

static ndcl_status take_indices(op_call *call, const char *name, const ndcl_array *given,
                                operand *indices)
{
    ndcl_array view = *given;
    if (given->kind == NDCL_KIND_SCALAR) {
        TRY(check_scalar(name, given));
        view = ndcl_host(given->payload.opaque, (ndcl_type)given->type, NDCL_RANK_0);
    }
    TRY(take_any_input(call, name, &view, indices));
    if (is_among(view.type, INTEGERS)) return NDCL_OK;
    return FAIL(NDCL_ERROR_TYPE, "%s is %s, but must be of an integer type%s", name,
                describe_type(view.type)->name,
                view.type == NDCL_BOOL ? "; for a mask, see ndcl_take_mask and ndcl_put_mask" : "");
}

static ndcl_status read_mode(const ndcl_index_options *given, ndcl_index_mode *mode)
{
    ndcl_index_options options;
    TRY(READ_UNRESERVED(&options, given));
    *mode = (ndcl_index_mode)options.mode;
    if (options.mode >= NDCL_INDEX_REPORT && options.mode <= NDCL_INDEX_WRAP) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "options.mode %d is not an ndcl_index_mode", options.mode);
}

static ndcl_status list_axes(const index_arguments *given, selection *chosen)
{
    const ndcl_array *array = &chosen->array.view;
    ndcl_axes axes = given->axes;
    TRY(resolve_axes(axes, array, &(axis_set){0}));
    normalise_axes(&axes, array->rank);
    if (given->count < 1)
        return FAIL(NDCL_ERROR_ARGUMENT, "count is %d, but there must be an array of indices",
                    given->count);
    if (axes.count != given->count)
        return FAIL(NDCL_ERROR_AXIS, "count is %d, but axes lists %d: each array indexes one axis",
                    given->count, axes.count);
    chosen->count = axes.count;
    for (int i = 0; i < axes.count; i++)
        chosen->axis[i] = axes.axis[i];
    return NDCL_OK;
}

ndcl_status take_selection(op_call *call, const index_arguments *given, const operand *array,
                           selection *chosen)
{
    chosen->function = given->function;
    chosen->array = *array;
    TRY(read_mode(given->options, &chosen->mode));
    TRY(list_axes(given, chosen));
    TRY(check_pointer("indices", given->indices));
    for (int i = 0; i < chosen->count; i++) {
        char name[24] = "indices";
        if (chosen->count > 1) snprintf(name, sizeof name, "indices[%d]", i);
        TRY(take_indices(call, name, &given->indices[i], &chosen->indices[i]));
    }
    TRY(frame_selection(chosen, given->is_along));

    for (int i = 0; i < chosen->count && element_count(&chosen->frame); i++) {
        if (array->view.shape[chosen->axis[i]] == 0)
            return FAIL(NDCL_ERROR_SHAPE, "every index is out of range for axis %d of shape %s",
                        chosen->axis[i], format_shape_of(&array->view).text);
    }
    return NDCL_OK;
}

ndcl_status bring_selection_to_device(op_call *call, selection *chosen)
{
    for (int i = 0; i < chosen->count; i++) {
        const ndcl_array *view = &chosen->indices[i].view;
        if (view->kind == NDCL_KIND_HOST)
            foresee_program(call->stream->device->programs, copy_signature(view->type, view->type));
        TRY(bring_to_device(call, &chosen->indices[i]));
    }
    return NDCL_OK;
}
