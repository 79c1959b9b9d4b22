#include "layout/walk.h"

#include "base/integers.h"

#include <string.h>

divisor make_divisor(int64_t value)
{
    if (value <= 0 || value > INT32_MAX) return (divisor){value, 0, 0};

    const uint32_t shift = 31 + (uint32_t)__builtin_ctzll((uint64_t)power_of_two_above(value));
    return (divisor){value, (uint32_t)divide_up(INT64_C(1) << shift, value), shift};
}

void extend_walk(axis_store *store, walk *along, layout_axis axis)
{
    if (along->rank++ == 0) along->first = store->used;
    along->count *= axis.length;

    walk_axis *stored = &store->axes[store->used++];
    stored->length = make_divisor(axis.length);
    memcpy(stored->stride, axis.stride, sizeof axis.stride);
}

walk walk_layout(axis_store *store, const layout *all)
{
    walk along = EMPTY_WALK;
    for (int axis = 0; axis < all->rank; axis++)
        extend_walk(store, &along, all->axis[axis]);
    return along;
}

cut_axis cut_into_pieces(const layout_axis *axis, int64_t size, int64_t overlap)
{
    const int64_t pieces = divide_up(axis->length - overlap, size);
    cut_axis result = {make_divisor(pieces), size, axis->length - size - overlap, {0}};
    memcpy(result.stride, axis->stride, sizeof axis->stride);
    return result;
}

bool strides_align(const walk_axis *axes, walk along, int column, int pack)
{
    int64_t bits = 0;
    for (int axis = along.first; axis < along.first + along.rank; axis++)
        bits |= axes[axis].stride[column];
    return (bits & (pack - 1)) == 0;
}

int64_t contiguous_steps(const walk_axis *axes, walk along, int column)
{
    int64_t run = 1;
    for (; along.rank > 0 && axes[along.first].stride[column] == run; along.rank--)
        run *= axes[along.first++].length.value;
    return run;
}

bool walks_in_packs(const walk_axis *axes, walk along, int column, int pack)
{
    int64_t run = 1;
    for (; along.rank > 0 && axes[along.first].stride[column] == run; along.rank--)
        run *= axes[along.first++].length.value;
    return (run & (pack - 1)) == 0 && strides_align(axes, along, column, pack);
}
