#include "families/copy/box.h"

#include "base/integers.h"

#include <limits.h>

enum {
    // A ragged end costs the target a read from memory, but the source only one from the cache.
    TARGET_RUN_RATIO = 4,
    // Pieces overlap to share no sector if at most one part in this many is then read twice.
    OVERLAP_RATIO = 4,
};

// The innermost axis of one array that the box does not cover whole, or -1.
static int end_of_run(const box *shape, int side, int64_t *run)
{
    *run = 1;
    for (int i = 0; i < shape->all.rank; i++) {
        const int axis = shape->problem->order[side][i];
        *run *= shape->extent[axis];
        if (!is_whole(shape, axis)) return axis;
    }
    return -1;
}

static int box_volume(const box *shape)
{
    int64_t volume = 1;
    for (int axis = 0; axis < shape->all.rank; axis++)
        volume *= shape->extent[axis];
    return (int)volume;
}

// Lengthens the box along one axis, to at most `limit`. Returns whether it grew.
static bool stretch(box *shape, int axis, int64_t limit)
{
    if (axis < 0) return false;
    const int extent = (int)shape->extent[axis];
    const int room = shape->capacity / (box_volume(shape) / extent);
    shape->extent[axis] = smaller(smaller(limit, room), shape->all.axis[axis].length);
    return shape->extent[axis] > extent;
}

// Doubles the run that is further behind, or else the other, until the box is full.
static void grow_box(box *shape)
{
    for (int axis = 0; axis < MAX_AXES; axis++)
        shape->extent[axis] = 1;

    const int ratio = shape->problem->width[TARGET] > 4 ? TARGET_RUN_RATIO / 2 : TARGET_RUN_RATIO;
    // Both runs are sure to reach these lengths, so they need not get there by doubling.
    const int64_t least = 1 << ((31 - __builtin_clz((unsigned)(shape->capacity / ratio))) / 2 - 1);
    const int64_t sure[2] = {[TARGET] = least * ratio, [SOURCE] = least};
    for (bool grew = true; grew;) {
        int64_t run[2];
        const int ends[2] = {end_of_run(shape, TARGET, &run[TARGET]),
                             end_of_run(shape, SOURCE, &run[SOURCE])};
        const int behind = run[SOURCE] * ratio < run[TARGET] ? SOURCE : TARGET;
        if (ends[behind] < 0) return;

        // An axis that is nearly covered is finished, since cutting it would repeat the most.
        const int axis = ends[behind];
        const int64_t length = shape->all.axis[axis].length;
        const int64_t half =
            shape->extent[axis] * larger(sure[behind] / power_of_two_above(run[behind]) / 2, 1);
        grew = stretch(shape, axis, length <= 3 * half ? length : 2 * half) ||
               stretch(shape, ends[!behind], INT_MAX);
    }
}

int64_t even_piece(int64_t length, int64_t limit, int64_t grain)
{
    if (length <= limit) return length;
    grain = smaller(grain, power_of_two_below(limit));
    const int64_t pieces = divide_up(length, limit & -grain);
    return (divide_up(length, pieces) + grain - 1) & -grain;
}

int64_t word_grain(const layout_axis *axis, int pack)
{
    return magnitude(axis->stride[SOURCE]) < pack ? steps_to_align(axis->stride[SOURCE], pack) : 1;
}

// Cuts an axis into boxes that overlap by `overlap`, and shrinks the box to even them out.
static cut_axis cut_box(box *shape, int index, int64_t overlap)
{
    layout_axis axis = shape->all.axis[index];
    const int64_t grain = larger(steps_to_align(axis.stride[TARGET], index ? 1 : shape->sector),
                                 word_grain(&axis, shape->sizes.pack));
    const int64_t size = even_piece(axis.length - overlap, shape->extent[index] - overlap, grain);
    shape->extent[index] = size + overlap;
    return cut_into_pieces(&axis, size, overlap);
}

static bool rows_align(const box *shape, const cut_axis *along)
{
    int64_t bits = shape->all.offset[TARGET] | shape->row_length;
    bits |= (along->size | along->last_start) * along->stride[TARGET];
    bits |= stride_bits(&shape->all, shape->row_axes, TARGET);
    return bits % shape->sector == 0;
}

static void measure_row(box *shape)
{
    shape->row_length = 1;
    shape->row_axes = 0;
    for (int axis = 0; axis < shape->all.rank; axis++) {
        if (shape->all.axis[axis].stride[TARGET] != shape->row_length) return;
        shape->row_length *= shape->extent[shape->row_axes++];
        if (!is_whole(shape, axis)) return;
    }
}

// If pieces of a row overlap by a sector less one element, each sector lies whole in one of them.
static void cut_rows(packed_parameters *p, box *shape, int target_axis)
{
    const int64_t extent = target_axis < 0 ? 0 : shape->extent[target_axis];
    if (extent) p->cuts[TARGET] = cut_box(shape, target_axis, 0);
    measure_row(shape);
    p->ragged = rows_align(shape, &p->cuts[TARGET]) ? RAGGED_NOWHERE : RAGGED_EVERYWHERE;
    if (p->ragged == RAGGED_NOWHERE || !extent || shape->row_axes != target_axis + 1) return;

    const int64_t overlap =
        divide_up(shape->sector - 1, shape->all.axis[target_axis].stride[TARGET]);
    if (overlap * OVERLAP_RATIO > extent) return;
    shape->extent[target_axis] = extent;
    p->cuts[TARGET] = cut_box(shape, target_axis, overlap);
    p->ragged = RAGGED_AT_ENDS;
    measure_row(shape);
}

void shape_box(packed_parameters *p, box *shape)
{
    grow_box(shape);
    int64_t run;
    const int target_axis = end_of_run(shape, TARGET, &run);
    const int source_axis = end_of_run(shape, SOURCE, &run);
    const bool cuts_both = source_axis >= 0 && source_axis != target_axis;
    p->cuts[TARGET] = p->cuts[SOURCE] = UNCUT;
    // Evening out the pieces along one axis leaves room for the other to grow.
    if (cuts_both) {
        cut_box(shape, source_axis, 0);
        stretch(shape, target_axis, shape->all.axis[target_axis].length - 1);
    }
    cut_rows(p, shape, target_axis);
    if (cuts_both) {
        stretch(shape, source_axis, shape->all.axis[source_axis].length);
        p->cuts[SOURCE] = cut_box(shape, source_axis, 0);
    }
    shape->cut_axis[TARGET] = target_axis;
    shape->cut_axis[SOURCE] = source_axis;
}
