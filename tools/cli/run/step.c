#include "cli/run/step.h"

#include "cli/run/missing/gaps.h"
#include "cli/run/missing/mask.h"
#include "cli/run/steps/arguments.h"
#include "cli/run/steps/fft_steps.h"
#include "cli/run/steps/index_steps.h"
#include "cli/run/steps/map_step.h"
#include "cli/run/steps/matmul_step.h"
#include "cli/run/steps/order_steps.h"
#include "cli/run/steps/reduction_steps.h"
#include "cli/run/steps/statistic_steps.h"
#include "cli/run/steps/view_steps.h"

#include <string.h>

static exit_status pretend(workpiece *work, ndcl_type type, ndcl_shape shape)
{
    work->view = stand_in(type, shape);
    if (bytes_of(work->view) > work->largest) work->largest = bytes_of(work->view);
    return SUCCEEDED;
}

static exit_status take(workpiece *work, ndcl_array result)
{
    const exit_status status = checked(ndcl_release(&work->owner));
    work->view = work->owner = result;
    return status;
}

exit_status pretend_result(const step *s, workpiece *work, ndcl_type type, ndcl_shape shape)
{
    if (is_addressable(type, shape)) return pretend(work, type, shape);
    return REFUSE(s, "the result's size overflows as %s", ndcl_type_name(type));
}

exit_status take_result(const step *s, workpiece *work, ndcl_status status,
                        const ndcl_array *result)
{
    if (status) return FAIL(FAILED, "%s: %s", s->text, library_reason());
    return take(work, *result);
}

exit_status end_rehearsal(workpiece *work)
{
    work->is_unforeseen = true;
    return SUCCEEDED;
}

ndcl_shape lose_axes(workpiece *work, ndcl_axes axes)
{
    int destination[NDCL_MAX_RANK] = {0};
    for (int i = 0; i < axes.count; i++)
        destination[axes.axis[i]] = AXIS_LOST;
    ndcl_shape shape = {0};
    for (int axis = 0; axis < work->view.rank; axis++) {
        if (destination[axis] == AXIS_LOST) continue;
        destination[axis] = (int)shape.rank;
        shape.length[shape.rank++] = work->view.shape[axis];
    }
    trace_move(&work->trace, destination);
    return shape;
}

exit_status copy_workpiece(workpiece *work, ndcl_type type)
{
    if (!work->stream) return pretend(work, type, ndcl_shape_of(work->view));
    ndcl_array copy = {0};
    TRY(checked(ndcl_copy(work->stream, ndcl_new_as(&copy, type), work->view)));
    TRY(move_mask(work, copy, work->view, ndcl_count(copy)));
    return take(work, copy);
}

static exit_status refuse_type(const step *s)
{
    char names[256], *end = names;
    for (ndcl_type type = NDCL_BOOL; ndcl_type_name(type); type++)
        end = copy_text(copy_text(end, " "), ndcl_type_name(type));
    return REFUSE(s, "unknown type; the types are%s", names);
}

static exit_status apply_cast(const step *s, workpiece *work)
{
    const ndcl_type type = ndcl_type_named(s->argument);
    if (!type) return refuse_type(s);
    work->promised = 0;
    if (type == (ndcl_type)work->view.type) return SUCCEEDED;
    if (!is_addressable(type, ndcl_shape_of(work->view)))
        return REFUSE(s, "the array's size overflows as %s", s->argument);
    return convert_workpiece(work, type);
}

typedef struct {
    const char *name;
    const char *argument; // Its syntax: empty for none, in brackets if it may be left out.
    exit_status (*apply)(const step *s, workpiece *work);
    step_effect effect;
    bool is_traceable;
    ndcl_reduction reduction;
} step_kind;

static const step_kind kinds[] = {
    {"slice", "=INDICES", apply_slice, MOVES, .is_traceable = true},
    {"permute", "=AXES", apply_permute, MOVES, .is_traceable = true},
    {"transpose", "", apply_transpose, MOVES, .is_traceable = true},
    {"flip", "[=AXES]", apply_flip, MOVES, .is_traceable = true},
    {"rot90", "=K[,A,B]", apply_rot90, MOVES, .is_traceable = true},
    {"reshape", "=SHAPE", apply_reshape, .effect = MOVES},
    {"reverse", "[=AXES]", apply_reverse, .effect = MOVES},
    {"roll", "=SHIFT,AXIS", apply_roll, .effect = MOVES},
    {"take", "=AXIS,FILE", apply_take, .effect = MOVES},
    {"mask", "=FILE", apply_mask, .effect = MOVES},
    {"argwhere", "", apply_argwhere, .effect = FOLDS},
    {"sort", "=AXIS", apply_sort, .effect = SORTS},
    {"argsort", "=AXIS", apply_argsort, .effect = FOLDS},
    {"top", "=K,AXIS", apply_top, .effect = FOLDS},
    {"unique", "", apply_unique, .effect = FOLDS},
    {"median", "[=AXES]", .apply = apply_median},
    {"nanmedian", "[=AXES]", .apply = apply_nanmedian},
    {"quantile", "=Q[,AXES]", .apply = apply_quantile},
    {"nanquantile", "=Q[,AXES]", .apply = apply_nanquantile},
    {"histogram", "=BINS,LOW,HIGH", .apply = apply_histogram},
    {"fft", "[=AXES]", .apply = apply_fft},
    {"ifft", "[=AXES]", .apply = apply_ifft},
    {"rfft", "[=AXES]", .apply = apply_rfft},
    {"irfft", "[=AXES]", .apply = apply_irfft},
    {"cast", "=TYPE", apply_cast, .effect = CASTS},
    {"map", "=EXPRESSION", .apply = apply_map},
    {"matmul", "=FILE", .apply = apply_matmul},
    {"find-first", "=AXIS,TEST,VALUE", apply_find_first, .effect = FOLDS},
    {"find-last", "=AXIS,TEST,VALUE", apply_find_last, .effect = FOLDS},
    {"cumsum", "=AXIS", apply_scan, FOLDS, .reduction = NDCL_SUM},
    {"cumprod", "=AXIS", apply_scan, FOLDS, .reduction = NDCL_PROD},
    {"cummin", "=AXIS", apply_scan, FOLDS, .reduction = NDCL_MIN},
    {"cummax", "=AXIS", apply_scan, FOLDS, .reduction = NDCL_MAX},
};

// The table, and after it a step for each of the library's reductions. Past those, no name.
static step_kind kind_at(size_t index)
{
    if (index < COUNT_OF(kinds)) return kinds[index];
    const ndcl_reduction reduction = (ndcl_reduction)(index - COUNT_OF(kinds) + 1);
    return (step_kind){ndcl_reduction_name(reduction), "[=AXES]", apply_reduction, FOLDS,
                       .reduction = reduction};
}

static exit_status refuse_name(item name)
{
    char names[1024], *end = names;
    for (size_t i = 0; kind_at(i).name; i++)
        end = copy_text(copy_text(end, " "), kind_at(i).name);
    return FAIL(WRONG_CALL, "unknown step \"%.*s\"; the steps are%s", name.length, name.text,
                names);
}

exit_status parse_step(const char *text, step *s)
{
    const item name = {text, (int)strcspn(text, "=")};
    const char *argument = text[name.length] ? text + name.length + 1 : NULL;
    for (size_t i = 0; kind_at(i).name; i++) {
        const step_kind kind = kind_at(i);
        if (!item_is(name, kind.name)) continue;
        *s = (step){text,        argument,          kind.argument, kind.apply,
                    kind.effect, kind.is_traceable, kind.reduction};
        // An empty argument is more likely an unset shell variable than a wish for no axes.
        const bool fits = argument ? *kind.argument && *argument : *kind.argument != '=';
        return fits ? SUCCEEDED : refuse_syntax(s);
    }
    return refuse_name(name);
}

exit_status apply_step(const step *s, workpiece *work)
{
    if (s->effect != COMPUTES && s->effect != FOLDS) return s->apply(s, work);

    if (s->effect == COMPUTES) TRY(make_gaps_nan(work));
    TRY(s->apply(s, work));
    work->trace.is_computed = true;
    // Floats may have new NaNs. An index, a count or a truth is missing only if the step says so.
    if (work->gaps && !is_integer((ndcl_type)work->view.type)) {
        work->gaps = GAPS_POSSIBLE;
        work->promised = 0;
    } else if (!work->promised && !work->mask && work->trace.values > VALUES_CONVERTED) {
        work->gaps = GAPS_NONE;
    }
    return SUCCEEDED;
}

const char *file_of_step(const step *s)
{
    if (s->apply == apply_take) return after_first_item(s);
    return s->apply == apply_matmul || s->apply == apply_mask ? s->argument : NULL;
}
