// The copy that gathers a box of axes through local memory. Unlike a tile, a box lets one axis
// lengthen the runs of both arrays, which short axes such as 3 channels need, and it writes whole
// sectors at any alignment.
#include "base/integers.h"
#include "plan/copy_problem.h"

#include <limits.h>
#include <string.h>

enum {
    // A ragged end costs the target a read from memory, but the source only one from the cache.
    TARGET_RUN_RATIO = 4,
    // Boxes that share cache lines of the source should run at the same time.
    BAND_BOXES = 8,
    // Pieces overlap to share no sector if at most one part in this many is then read twice.
    OVERLAP_RATIO = 4,
    ALL_BANKS_BYTES = 128,
};

typedef struct {
    const copy_problem *problem;
    layout all; // THIRD is the stride in local memory.
    int64_t extent[MAX_AXES];
    int capacity;
    int cut_axis[2]; // Where it ends each array's run, or -1.
    int row_axes;    // The first axes, as far as the box is contiguous in the target.
    int64_t row_length;
    int64_t sector; // In elements of the target.
    kernel_sizes sizes;
} box;

static const cut_axis uncut = {{1, 1, 0}, 0, 0, {0}};

static bool is_whole(const box *shape, int axis)
{
    return shape->extent[axis] == shape->all.axis[axis].length;
}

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

// The size of pieces of at most `limit`, as even as multiples of `grain` can be.
static int64_t even_piece(int64_t length, int64_t limit, int64_t grain)
{
    if (length <= limit) return length;
    grain = smaller(grain, power_of_two_below(limit));
    const int64_t pieces = divide_up(length, limit & -grain);
    return (divide_up(length, pieces) + grain - 1) & -grain;
}

// How many steps of `stride` make a multiple of `unit`, a power of two.
static int64_t steps_to_align(int64_t stride, int64_t unit)
{
    const int64_t bits = stride | unit;
    return unit / (bits & -bits);
}

// Pieces along the source's innermost axes keep to whole words, which saves a second load.
static int64_t word_grain(const layout_axis *axis, int pack)
{
    return magnitude(axis->stride[SOURCE]) < pack ? steps_to_align(axis->stride[SOURCE], pack) : 1;
}

static cut_axis cut(const layout_axis *axis, int64_t size, int64_t overlap)
{
    const int64_t pieces = divide_up(axis->length - overlap, size);
    cut_axis result = {make_divisor(pieces), size, axis->length - size - overlap, {0}};
    memcpy(result.stride, axis->stride, sizeof axis->stride);
    return result;
}

// Cuts an axis into boxes that overlap by `overlap`, and shrinks the box to even them out.
static cut_axis cut_box(box *shape, int index, int64_t overlap)
{
    layout_axis axis = shape->all.axis[index];
    const int64_t grain = larger(steps_to_align(axis.stride[TARGET], index ? 1 : shape->sector),
                                 word_grain(&axis, shape->sizes.pack));
    const int64_t size = even_piece(axis.length - overlap, shape->extent[index] - overlap, grain);
    shape->extent[index] = size + overlap;
    return cut(&axis, size, overlap);
}

static bool rows_align(const box *shape, const cut_axis *along)
{
    int64_t bits = shape->all.offset[TARGET] | shape->row_length;
    bits |= (along->size | along->last_start) * along->stride[TARGET];
    for (int axis = shape->row_axes; axis < shape->all.rank; axis++)
        bits |= shape->all.axis[axis].stride[TARGET];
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

// Evening out the pieces along one axis leaves room for the other to grow.
static void cut_boxes(packed_parameters *p, box *shape)
{
    int64_t run;
    const int target_axis = end_of_run(shape, TARGET, &run);
    const int source_axis = end_of_run(shape, SOURCE, &run);
    const bool cuts_both = source_axis >= 0 && source_axis != target_axis;
    p->cuts[TARGET] = p->cuts[SOURCE] = uncut;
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

// Neighbouring lanes mostly write to neighbouring rows, which should start in different banks. So
// the pitch is close to an odd number of vectors, or for a few long rows, shares the banks out.
static int64_t choose_pitch(int64_t least, int64_t target_stride, int64_t rows, int64_t vector)
{
    const int64_t skew = ((target_stride + vector / 2) & (vector - 1)) - vector / 2;
    const int64_t banks = ALL_BANKS_BYTES / VECTOR_BYTES * vector;
    const int64_t whole = (least - skew + vector - 1) & -vector;
    if (rows >= 8 || least < 8 * banks) return (whole | vector) + skew;
    return round_up(whole, banks) + divide_up(banks / vector, rows) * vector + skew;
}

// A stride in local memory equals the target's, modulo a vector. Returns the room that is needed.
static int64_t place_box(box *shape)
{
    const int64_t vector = shape->sector / 2;
    int64_t span = shape->row_length;
    for (int axis = 0; axis < shape->row_axes; axis++)
        shape->all.axis[axis].stride[THIRD] = shape->all.axis[axis].stride[TARGET];

    for (int i = 0; i < shape->all.rank; i++) {
        const int index = shape->problem->order[SOURCE][i];
        if (index < shape->row_axes || shape->extent[index] == 1) continue;

        layout_axis *axis = &shape->all.axis[index];
        axis->stride[THIRD] =
            choose_pitch(span, axis->stride[TARGET], shape->extent[index], vector);
        span += (shape->extent[index] - 1) * axis->stride[THIRD];
    }
    return span + vector;
}

// The source's inner axes go to the lanes, the first that does not fit is cut, and the rest go to
// the slots. All run forwards, so a flip happens on the way into local memory.
static void fill_reads(packed_parameters *p, axis_store *store, const box *shape)
{
    const int pack = shape->sizes.pack;
    const int64_t group = shape->sizes.group;
    int64_t run = 1, runs = 1;
    bool lanes_are_full = false;
    p->lanes = p->slots = EMPTY_WALK;
    p->passes = uncut;
    p->first_place = 0;

    for (int i = 0; i < shape->all.rank; i++) {
        const int index = shape->problem->order[SOURCE][i];
        layout_axis axis = shape->all.axis[index];
        axis.length = shape->extent[index];
        if (axis.length == 1) continue;

        if (axis.stride[SOURCE] < 0) {
            p->offset[SOURCE] += (axis.length - 1) * axis.stride[SOURCE];
            p->first_place += (axis.length - 1) * axis.stride[THIRD];
            axis.stride[SOURCE] = -axis.stride[SOURCE];
            axis.stride[THIRD] = -axis.stride[THIRD];
        }
        if (lanes_are_full) {
            extend_walk(store, &p->slots, axis);
            continue;
        }
        const bool continues = runs == 1 && axis.stride[SOURCE] == run;
        const int64_t room = continues ? group * pack / run : group / (divide_up(run, pack) * runs);
        const int64_t piece = even_piece(axis.length, room, word_grain(&axis, pack));
        *(continues ? &run : &runs) *= piece;
        lanes_are_full = piece < axis.length;
        if (lanes_are_full) p->passes = cut(&axis, piece, 0);
        axis.length = piece;
        if (piece > 1) extend_walk(store, &p->lanes, axis);
    }
    p->run_length = (int32_t)run;
    p->run_packs = make_divisor(divide_up(run, pack));
    p->busy_lanes = (int32_t)(p->run_packs.value * runs);
}

static void fill_rows(packed_parameters *p, axis_store *store, const box *shape)
{
    p->rows = EMPTY_WALK;
    for (int index = shape->row_axes; index < shape->all.rank; index++) {
        layout_axis axis = shape->all.axis[index];
        axis.length = shape->extent[index];
        if (axis.length > 1) extend_walk(store, &p->rows, axis);
    }
    p->row_length = (int32_t)shape->row_length;
    p->row_vectors = make_divisor(shape->row_length / shape->sector * 2);
}

static int64_t fill_boxes(packed_parameters *p, axis_store *store, const box *shape)
{
    const int *cut_axes = shape->cut_axis;
    p->boxes = EMPTY_WALK;
    int64_t inner_boxes = 1;
    for (int axis = 0; axis < shape->all.rank; axis++) {
        if (axis == cut_axes[SOURCE]) inner_boxes = p->boxes.count;
        if (!is_whole(shape, axis) && axis != cut_axes[TARGET] && axis != cut_axes[SOURCE])
            extend_walk(store, &p->boxes, shape->all.axis[axis]);
    }
    p->inner_boxes = make_divisor(inner_boxes);

    // A short last band would repeat boxes, which matters unless there are many bands.
    const int64_t source_pieces = p->cuts[SOURCE].pieces.value;
    int64_t band = smaller(source_pieces, BAND_BOXES);
    while (source_pieces < 64 * band && source_pieces % band)
        band++;
    p->band = make_divisor(band);
    p->bands = make_divisor(divide_up(source_pieces, band));
    return p->band.value * p->cuts[TARGET].pieces.value * p->bands.value * p->boxes.count;
}

// Every axis is stored at most once, but those that make the box's rows twice.
static bool axes_fit(const box *shape)
{
    int stored = shape->all.rank;
    for (int axis = shape->row_axes; axis < shape->all.rank; axis++)
        stored += shape->extent[axis] > 1;
    return stored <= MAX_AXES;
}

static bool fit_box(launch_plan *plan, box *shape)
{
    packed_parameters *p = &plan->packed;
    grow_box(shape);
    cut_boxes(p, shape);
    if (!axes_fit(shape) || place_box(shape) > box_room(shape->sizes.volume)) return false;

    axis_store store = {p->axes, 0};
    p->offset[TARGET] = shape->all.offset[TARGET];
    p->offset[SOURCE] = shape->all.offset[SOURCE];
    fill_reads(p, &store, shape);
    fill_rows(p, &store, shape);
    plan->groups = fill_boxes(p, &store, shape);
    return p->rows.count <= MAX_BOX_ROWS &&
           p->passes.pieces.value * p->slots.count <= MAX_BOX_SLOTS;
}

static bool plan_boxes(launch_plan *plan, const copy_problem *problem, int kernel)
{
    box shape = {.problem = problem,
                 .all = problem->all,
                 .sector = SECTOR_BYTES / problem->width[TARGET],
                 .sizes = size_kernel(problem->program, kernel, problem->traits)};
    if (!shape.sizes.pack) return false;

    plan->kernel = kernel;
    const int volume = shape.sizes.volume;
    for (shape.capacity = volume; shape.capacity >= volume / 4;
         shape.capacity -= shape.capacity / 4) {
        if (fit_box(plan, &shape)) return plan->packed.run_length >= shape.sizes.pack;
    }
    return false;
}

bool plan_packed(launch_plan *plan, const copy_problem *problem)
{
    return plan_boxes(plan, problem, COPY_PACKED_PACKS) || plan_boxes(plan, problem, COPY_PACKED);
}
