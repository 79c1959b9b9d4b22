#include "layout/layout.h"

#include "base/integers.h"

#include <string.h>

_Static_assert(MAX_AXES == NDCL_MAX_RANK, "a layout holds any array");

void gather_axes(layout *out, const ndcl_array *const operands[COLUMNS], axis_set axes)
{
    const ndcl_array *source = operands[SOURCE];
    out->rank = 0;
    out->count = 1;
    for (int column = 0; column < COLUMNS; column++)
        out->offset[column] = operands[column] ? operands[column]->offset : 0;

    for (int axis = source->rank - 1; axis >= 0; axis--) {
        if (!has_axis(axes, axis) || source->shape[axis] == 1) continue;
        layout_axis *kept = &out->axis[out->rank++];
        kept->length = source->shape[axis];
        out->count *= kept->length;
        for (int column = 0; column < COLUMNS; column++)
            kept->stride[column] = operands[column] ? operands[column]->strides[axis] : 0;
    }
}

void flip_layout_axis(layout_axis *axis, int64_t offset[COLUMNS])
{
    for (int column = 0; column < COLUMNS; column++) {
        offset[column] += (axis->length - 1) * axis->stride[column];
        axis->stride[column] = -axis->stride[column];
    }
}

void face_forwards(layout *all, int column)
{
    for (int axis = 0; axis < all->rank; axis++) {
        if (all->axis[axis].stride[column] < 0) flip_layout_axis(&all->axis[axis], all->offset);
    }
}

static int64_t sort_key(const layout_axis *axis, int column)
{
    return axis->stride[column] ? magnitude(axis->stride[column]) : INT64_MAX;
}

void order_axes(const layout *all, int column, int order[MAX_AXES])
{
    for (int axis = 0; axis < all->rank; axis++) {
        const int64_t key = sort_key(&all->axis[axis], column);
        int place = axis;
        for (; place > 0 && sort_key(&all->axis[order[place - 1]], column) > key; place--)
            order[place] = order[place - 1];
        order[place] = axis;
    }
}

static bool continues(const layout_axis *inner, const layout_axis *outer)
{
    for (int column = 0; column < COLUMNS; column++) {
        if (outer->stride[column] != inner->stride[column] * inner->length) return false;
    }
    return true;
}

void canonicalise(layout *all, int column)
{
    const int rank = all->rank;
    if (rank < 1) {
        all->axis[all->rank++] = (layout_axis){1, {1, 1, 1}};
        return;
    }

    int order[MAX_AXES];
    layout_axis unsorted[MAX_AXES];
    order_axes(all, column, order);
    memcpy(unsorted, all->axis, (size_t)rank * sizeof *unsorted);

    all->rank = 0;
    for (int i = 0; i < rank; i++) {
        const layout_axis *next = &unsorted[order[i]];
        if (i > 0 && continues(&all->axis[all->rank - 1], next))
            all->axis[all->rank - 1].length *= next->length;
        else
            all->axis[all->rank++] = *next;
    }
}

void lay_out_move(layout *out, const ndcl_array *target, const ndcl_array *source)
{
    const ndcl_array *const operands[COLUMNS] = {[TARGET] = target, [SOURCE] = source};
    gather_axes(out, operands, every_axis(source->rank));
    face_forwards(out, TARGET);
    canonicalise(out, TARGET);
}

int64_t stride_bits(const layout *all, int first, int column)
{
    int64_t bits = 0;
    for (int axis = first; axis < all->rank; axis++)
        bits |= all->axis[axis].stride[column];
    return bits;
}

// The count, or the furthest offset in any column if that is larger.
static int64_t largest_index(const layout *all)
{
    int64_t largest = all->count;
    for (int column = 0; column < COLUMNS; column++) {
        int64_t reach = 0;
        for (int axis = 0; axis < all->rank; axis++)
            reach += (all->axis[axis].length - 1) * magnitude(all->axis[axis].stride[column]);
        largest = larger(largest, reach);
    }
    return largest;
}

bool needs_wide_indices(const layout *all)
{
    return largest_index(all) > NARROW_LIMIT;
}

bool needs_wide_sum(const layout *a, const layout *b)
{
    return largest_index(a) + largest_index(b) > NARROW_LIMIT;
}
