#include "families/arrange/staging.h"
#include "families/arrange/tiles.h"
#include "families/copy/copy.h"
#include "transfer/host_input.h"

static const char *const names[BATCH_COLUMNS] = {[TURNS] = "turns", [FLIPS] = "flips"};

// The choices' axes go with the first of the source's that are outside the plane.
static ndcl_array spread_choices(ndcl_array choices, const ndcl_array *source,
                                 const ndcl_axes *plane)
{
    ndcl_axes added = {0};
    for (int axis = 0, left = choices.rank; axis < source->rank; axis++) {
        if (has_axis(set_of_axes(plane), axis) || left-- <= 0) added.axis[added.count++] = axis;
    }
    return ndcl_broadcast(ndcl_expand_dims(choices, added), ndcl_shape_of(*source));
}

static ndcl_status take_choices(op_call *call, const char *name, const ndcl_array *view,
                                const ndcl_array *source, const ndcl_axes *plane, operand *choices)
{
    TRY(take_any_input(call, name, view, choices));
    if (is_inexact(view->type))
        return FAIL(NDCL_ERROR_TYPE, "%s is %s, but must be bool or of an integer type", name,
                    describe_type(view->type)->name);
    if (spread_choices(*view, source, plane).kind == NDCL_KIND_ERROR)
        return FAIL(
            NDCL_ERROR_SHAPE,
            "%s has shape %s, which does not match the first axes of shape %s other than %d and %d",
            name, format_shape_of(view).text, format_shape_of(source).text, plane->axis[0],
            plane->axis[1]);
    foresee_program(call->stream->device->programs, copy_signature(view->type, view->type));
    return NDCL_OK;
}

static ndcl_status orient_each(op_call *call, const ndcl_array *const given[BATCH_COLUMNS],
                               ndcl_axes plane)
{
    operand of[BATCH_COLUMNS] = {0};
    const ndcl_array *view = given[SOURCE];
    TRY(take_input(call, "source", view, &of[SOURCE]));
    TRY(report_fault(view, normalise_axes(&plane, view->rank)));
    for (int column = TURNS; column < BATCH_COLUMNS; column++) {
        if (given[column]->kind != NDCL_KIND_UNSET)
            TRY(take_choices(call, names[column], given[column], view, &plane, &of[column]));
    }
    if (given[TURNS]->kind != NDCL_KIND_UNSET &&
        view->shape[plane.axis[0]] != view->shape[plane.axis[1]])
        return FAIL(NDCL_ERROR_SHAPE,
                    "only squares can be turned, but axes %d and %d of shape %s differ in length",
                    plane.axis[0], plane.axis[1], format_shape_of(view).text);

    const result_spec result = {.type = view->type, .shape = ndcl_shape_of(*view)};
    TRY(take_output(call, "destination", given[TARGET], &result, &of[TARGET]));
    orient_request request = {{&of[TARGET].view, &of[SOURCE].view}, plane.axis[0], plane.axis[1]};
    for (int column = TURNS; column < BATCH_COLUMNS; column++) {
        operand *choices = &of[column];
        if (given[column]->kind == NDCL_KIND_UNSET) continue;
        TRY(bring_to_device(call, choices));
        if (operands_overlap(choices, &of[TARGET]))
            TRY(set_aside(call, choices, choices->view.type));
        choices->view = spread_choices(choices->view, view, &plane);
        request.of[column] = &choices->view;
    }
    TRY(suit_to_target(call, &of[SOURCE], &of[TARGET], set_of_axes(&plane)));

    launch_plan plan;
    plan_orient(&plan, &request, traits_of(call->stream));
    return add_step(
        call, &plan,
        (buffer_list){{of[TARGET].memory, of[SOURCE].memory, of[TURNS].memory, of[FLIPS].memory}});
}

ndcl_status ndcl_orient_each(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                             ndcl_array turns, ndcl_array flips, int from, int to)
{
    op_call call;
    const ndcl_array *const given[BATCH_COLUMNS] = {&destination, &source, &turns, &flips};
    return RUN_CALL(&call, stream, orient_each(&call, given, NDCL_AXES(from, to)));
}
