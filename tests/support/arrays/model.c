#include "support/arrays/model.h"

#include "support/harness.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The index along an old axis is `first + stride * index[follows]`, from a new element's index.
typedef struct {
    int follows;
    int64_t first, stride;
} index_rule;

typedef struct {
    ndcl_shape shape;
    index_rule old[NDCL_MAX_RANK];
} mapping;

int64_t shape_count(ndcl_shape shape)
{
    int64_t count = 1;
    while (shape.rank)
        count *= shape.length[--shape.rank];
    return count;
}

bool lists_axis(ndcl_axes axes, int axis, int64_t rank)
{
    for (int i = 0; i < axes.count; i++)
        if (axes.axis[i] == axis || axes.axis[i] == axis - rank) return true;
    return axes.all;
}

modelled_view model_rows(ndcl_array memory, int64_t skipped, ndcl_shape shape)
{
    const int64_t count = shape_count(shape);
    const ndcl_array rows = ndcl_reshape(ndcl_slice(memory, 0, skipped, skipped + count, 1), shape);
    modelled_view view = {rows, shape, count, allocate_items(count, sizeof(int64_t))};
    for (int64_t i = 0; i < count; i++)
        view.place[i] = skipped + i;
    tell("\n%s from %" PRId64 ": ", ndcl_type_name((ndcl_type)memory.type), skipped);
    tell_shape(shape);
    return view;
}

modelled_view model_again(const modelled_view *view)
{
    modelled_view again = *view;
    again.place = allocate_items(view->count, sizeof(int64_t));
    memcpy(again.place, view->place, (size_t)view->count * sizeof(int64_t));
    tell("\nthe same");
    return again;
}

void free_model(modelled_view *view)
{
    free(view->place);
    view->place = NULL;
}

// Which element of the old view, counted in row-major order, has this index in the new one.
static int64_t old_element(const ndcl_shape *old_shape, const mapping *map, const int64_t *index)
{
    int64_t old = 0;
    for (int axis = 0; axis < old_shape->rank; axis++) {
        const index_rule *rule = &map->old[axis];
        old = old * old_shape->length[axis] + rule->first + rule->stride * index[rule->follows];
    }
    return old;
}

// The rules are linear, so each new axis repeats the list for the later ones at even distances.
static void gather(modelled_view *view, const mapping *map)
{
    const int64_t count = shape_count(map->shape);
    int64_t *place = allocate_items(count, sizeof *place), index[NDCL_MAX_RANK] = {0};
    place[0] = old_element(&view->shape, map, index);
    for (int64_t axis = map->shape.rank - 1, listed = 1; axis >= 0 && count; axis--) {
        index[axis] = 1;
        const int64_t distance = old_element(&view->shape, map, index) - place[0];
        index[axis] = 0;
        const int64_t total = listed * map->shape.length[axis];
        for (int64_t i = listed; i < total; i++)
            place[i] = place[i - listed] + distance;
        listed = total;
    }
    for (int64_t i = 0; i < count; i++)
        place[i] = view->place[place[i]];
    free(view->place);
    *view = (modelled_view){view->array, map->shape, count, place};
}

static index_rule forwards(int follows)
{
    return (index_rule){follows, 0, 1};
}

static index_rule backwards(int follows, int64_t length)
{
    return (index_rule){follows, length - 1, -1};
}

static void flip_step(modelled_view *view, const view_step *step, mapping *map)
{
    tell(" flip");
    tell_axes(step->axes);
    view->array = ndcl_flip(view->array, step->axes);
    for (int axis = 0; axis < view->shape.rank; axis++)
        if (lists_axis(step->axes, axis, view->shape.rank))
            map->old[axis] = backwards(axis, view->shape.length[axis]);
}

static void permute_step(modelled_view *view, const view_step *step, mapping *map)
{
    const bool transposes = step->kind == STEP_TRANSPOSE;
    tell(transposes ? " transpose" : " permute");
    tell_axes(step->axes);
    view->array = transposes ? ndcl_transpose(view->array) : ndcl_permute(view->array, step->axes);
    for (int axis = 0; axis < view->shape.rank; axis++) {
        const int old = transposes ? (int)view->shape.rank - 1 - axis : step->axes.axis[axis];
        map->shape.length[axis] = view->shape.length[old];
        map->old[old] = forwards(axis);
    }
}

// One turn of a matrix m with n columns has m[j, n - 1 - i] at [i, j].
static void rot90_step(modelled_view *view, const view_step *step, mapping *map)
{
    const int a = step->axes.axis[0], b = step->axes.axis[1], turns = (step->turns % 4 + 4) % 4;
    tell(" rot90(%d,%d,%d)", step->turns, a, b);
    view->array = ndcl_rot90(view->array, step->turns, a, b);

    const int64_t rows = view->shape.length[a], columns = view->shape.length[b];
    const index_rule row[] = {forwards(a), forwards(b), backwards(a, rows), backwards(b, rows)};
    const index_rule column[] = {forwards(b), backwards(a, columns), backwards(b, columns),
                                 forwards(a)};
    map->old[a] = row[turns];
    map->old[b] = column[turns];
    map->shape.length[a] = turns % 2 ? columns : rows;
    map->shape.length[b] = turns % 2 ? rows : columns;
}

static void slice_step(modelled_view *view, const view_step *step, mapping *map)
{
    tell(" slice(%d,", step->axis);
    if (step->start != NDCL_OMIT) tell("%" PRId64, step->start);
    tell(":");
    if (step->stop != NDCL_OMIT) tell("%" PRId64, step->stop);
    tell(":%" PRId64 ")", step->stride);
    view->array = ndcl_slice(view->array, step->axis, step->start, step->stop, step->stride);
    map->shape = step->shape;
    map->old[step->axis] = (index_rule){step->axis, step->first, step->stride};
}

static void select_step(modelled_view *view, const view_step *step, mapping *map)
{
    tell(" select(%d,%" PRId64 ")", step->axis, step->start);
    view->array = ndcl_select(view->array, step->axis, step->start);
    map->shape.rank--;
    map->old[step->axis] = (index_rule){.first = step->first};
    for (int axis = step->axis; axis < map->shape.rank; axis++) {
        map->shape.length[axis] = view->shape.length[axis + 1];
        map->old[axis + 1] = forwards(axis);
    }
}

static void broadcast_step(modelled_view *view, const view_step *step, mapping *map)
{
    tell(" broadcast");
    tell_shape(step->shape);
    view->array = ndcl_broadcast(view->array, step->shape);
    map->shape = step->shape;
    const int added = (int)(step->shape.rank - view->shape.rank);
    for (int axis = 0; axis < view->shape.rank; axis++)
        map->old[axis] = (index_rule){axis + added, .stride = view->shape.length[axis] != 1};
}

void take_step(modelled_view *view, view_step step)
{
    static void (*const remap[])(modelled_view *, const view_step *, mapping *) = {
        [STEP_FLIP] = flip_step,           [STEP_PERMUTE] = permute_step,
        [STEP_TRANSPOSE] = permute_step,   [STEP_ROT90] = rot90_step,
        [STEP_SLICE] = slice_step,         [STEP_SELECT] = select_step,
        [STEP_BROADCAST] = broadcast_step,
    };
    if (step.kind == STEP_RESHAPE) {
        tell(" reshape");
        tell_shape(step.shape);
        view->array = ndcl_reshape(view->array, step.shape);
        view->shape = step.shape;
    } else {
        mapping map = {.shape = view->shape};
        for (int axis = 0; axis < view->shape.rank; axis++)
            map.old[axis] = forwards(axis);
        remap[step.kind](view, &step, &map);
        gather(view, &map);
    }
    expect_shape(view->array, view->shape);
}
