// A recipe is planned backwards: each planner is given the shape after its step, and leaves the
// shape before it. It returns false where its step does not apply.
#include "support/arrays/recipes.h"

#include "support/dice.h"

static void insert_length(ndcl_shape *shape, int place, int64_t length)
{
    for (int64_t axis = shape->rank++; axis > place; axis--)
        shape->length[axis] = shape->length[axis - 1];
    shape->length[place] = length;
}

static void remove_length(ndcl_shape *shape, int place)
{
    shape->rank--;
    for (int axis = place; axis < shape->rank; axis++)
        shape->length[axis] = shape->length[axis + 1];
}

static bool plan_reordering(view_step *step, ndcl_shape *shape)
{
    const int64_t rank = shape->rank;
    if (step->kind == STEP_PERMUTE) step->axes = roll_order(rank);
    for (int axis = 0; axis < rank; axis++) {
        const int64_t old = step->kind == STEP_PERMUTE ? step->axes.axis[axis] : rank - 1 - axis;
        shape->length[old] = step->shape.length[axis];
    }
    return true;
}

static bool plan_turn(view_step *step, ndcl_shape *shape)
{
    if (shape->rank < 2) return false;
    step->axes = roll_order(shape->rank);
    step->turns = (int)roll(-5, 5);
    for (int i = 0; i < 2 && step->turns % 2; i++)
        shape->length[step->axes.axis[i]] = step->shape.length[step->axes.axis[1 - i]];
    return true;
}

// One of Python's ways to write a bound. `is_default` says that leaving it out means the same.
static int64_t spell_bound(int64_t bound, int64_t length, bool is_default)
{
    if (is_default && one_in(2)) return NDCL_OMIT;
    if (bound < 0) return -length - roll(1, 3);
    if (bound >= length) return length + roll(0, 2);
    return one_in(2) ? bound : bound - length;
}

static bool plan_slice(view_step *step, ndcl_shape *shape, bool aligned)
{
    if (!shape->rank) return false;
    step->axis = roll_axis(shape->rank);
    const int64_t taken = shape->length[step->axis], gap = aligned || one_in(2) ? 1 : roll(2, 3);
    const int64_t unit = aligned ? 16 : 1, before = unit * roll(0, 2), after = unit * roll(0, 2);
    const int64_t span = taken ? (taken - 1) * gap + 1 : 0, length = before + span + after;
    shape->length[step->axis] = length;

    const bool descends = one_in(3);
    step->stride = descends ? -gap : gap;
    step->first = descends ? before + span - 1 : before;
    step->start = spell_bound(step->first, length, !(descends ? after : before));
    step->stop =
        spell_bound(descends ? before - 1 : before + span, length, !(descends ? before : after));
    return true;
}

static bool plan_selection(view_step *step, ndcl_shape *shape, bool aligned)
{
    if (shape->rank == NDCL_MAX_RANK) return false;
    const int64_t length = roll(1, 3);
    step->axis = roll_axis(shape->rank + (!aligned || !shape->rank));
    step->first = roll(0, length - 1);
    step->start = one_in(2) ? step->first : step->first - length;
    insert_length(shape, step->axis, length);
    return true;
}

// Splitting an axis is the reshape that no layout can refuse.
static bool plan_split(ndcl_shape *shape)
{
    if (shape->rank < 2) return false;
    const int axis = roll_axis(shape->rank - 1);
    shape->length[axis] *= shape->length[axis + 1];
    remove_length(shape, axis + 1);
    return true;
}

static bool plan_repeat(ndcl_shape *shape)
{
    if (!shape->rank) return false;
    if (one_in(2))
        remove_length(shape, 0);
    else
        shape->length[roll_axis(shape->rank)] = 1;
    return true;
}

static bool plan_step(view_step *step, ndcl_shape *shape, bool aligned)
{
    switch (step->kind) {
    case STEP_FLIP:
        step->axes = roll_axes(shape->rank);
        return true;
    case STEP_ROT90:
        return plan_turn(step, shape);
    case STEP_SLICE:
        return plan_slice(step, shape, aligned);
    case STEP_SELECT:
        return plan_selection(step, shape, aligned);
    case STEP_RESHAPE:
        return plan_split(shape);
    case STEP_BROADCAST:
        return plan_repeat(shape);
    default:
        return plan_reordering(step, shape);
    }
}

view_recipe roll_recipe(ndcl_shape shape, view_use use)
{
    const bool aligned = one_in(2);
    const int64_t most_stored = 3 * shape_count(shape) + 4096;
    view_recipe recipe = {.stored = shape, .skipped = GUARD + (aligned ? 0 : roll(0, 17))};
    for (int64_t tries = roll(0, one_in(2) ? 2 : MOST_STEPS); tries > 0; tries--) {
        const int64_t last_kind = use == MAY_REPEAT ? STEP_BROADCAST : STEP_RESHAPE;
        view_step step = {(step_kind)roll(0, last_kind), .shape = recipe.stored};
        ndcl_shape before = recipe.stored;
        if (!plan_step(&step, &before, aligned) || shape_count(before) > most_stored) continue;
        recipe.stored = before;
        recipe.steps[recipe.step_count++] = step;
    }
    return recipe;
}

int64_t recipe_capacity(const view_recipe *recipe)
{
    return recipe->skipped + shape_count(recipe->stored) + GUARD;
}

modelled_view follow_recipe(const view_recipe *recipe, ndcl_array memory)
{
    modelled_view view = model_rows(memory, recipe->skipped, recipe->stored);
    for (int i = recipe->step_count - 1; i >= 0; i--)
        take_step(&view, recipe->steps[i]);
    return view;
}
