// Chooses the boxes in which a CPU copies, and how each is gathered on the stage.
#include "base/integers.h"
#include "families/copy/problem.h"

// Longer runs gain less from memory than their larger box loses in the cache. A box this large
// hides its own overhead.
static const int64_t ample_run_bytes[] = {[TARGET] = 512, [SOURCE] = 256};
enum { AMPLE_BOX_BYTES = 16384 };

// The cache has few places for rows that are a multiple of this apart.
enum { CROWDING_BYTES = 4 * LINE_BYTES };

typedef struct {
    const copy_problem *problem;
    int64_t extent[MAX_AXES];
    layout inside; // The axes that extend beyond one element. THIRD is the place on the stage.
    int by_source[MAX_AXES]; // Those in the source's order.
    int64_t room;            // Elements of the stage that it takes.
} box;

// A group of a box's axes that is being put together.
typedef struct {
    axis_group group;
    int rank;
} group_builder;

#define NO_AXES ((group_builder){.group.count = 1})

static void add_axis(group_builder *to, const box *shape, int axis, axis_set *taken)
{
    to->group.axes |= (uint64_t)axis << (AXIS_BITS * to->rank++);
    to->group.count *= shape->inside.axis[axis].length;
    *taken |= only_axis(axis);
}

// As many of the remaining axes as keep the group within `most` elements.
static axis_group take_axes(const box *shape, axis_set *taken, int64_t most)
{
    group_builder rest = NO_AXES;
    for (int axis = 0; axis < shape->inside.rank; axis++) {
        if (has_axis(*taken, axis)) continue;
        if (rest.group.count * shape->inside.axis[axis].length > most) break;
        add_axis(&rest, shape, axis, taken);
    }
    return rest.group;
}

static axis_group other_axes(const box *shape, axis_set taken)
{
    return take_axes(shape, &taken, INT64_MAX);
}

// Lays the box out on the stage, and finds the rows in which it is written.
static void plan_writing(staged_parameters *p, box *shape)
{
    layout *inside = &shape->inside;
    const int width = shape->problem->width[TARGET];
    p->row_step = inside->axis[0].stride[TARGET];

    int axis = 0;
    int64_t place = 1;
    for (; axis < inside->rank && inside->axis[axis].stride[TARGET] == place * p->row_step;
         axis++) {
        inside->axis[axis].stride[THIRD] = place;
        place *= inside->axis[axis].length;
    }
    p->row_length = place;
    p->rows = other_axes(shape, every_axis(axis));

    if (place * width % CROWDING_BYTES == 0) place += LINE_BYTES / width;
    for (; axis < inside->rank; axis++) {
        inside->axis[axis].stride[THIRD] = place;
        place *= inside->axis[axis].length;
    }
    shape->room = place;
}

// Finds the runs of the source to fetch ahead. Gaps of less than a cache line do not end one.
static void plan_reading(staged_parameters *p, const box *shape)
{
    const int width = shape->problem->width[SOURCE];
    group_builder runs = NO_AXES;
    axis_set taken = 0;
    int64_t span = 1;
    p->read_start = 0;
    for (int i = 0; i < shape->inside.rank; i++) {
        const layout_axis *axis = &shape->inside.axis[shape->by_source[i]];
        const int64_t reach = (axis->length - 1) * axis->stride[SOURCE];
        if ((magnitude(axis->stride[SOURCE]) - span) * width < LINE_BYTES) {
            span += magnitude(reach);
            p->read_start += smaller(reach, 0);
        } else {
            add_axis(&runs, shape, shape->by_source[i], &taken);
        }
    }
    p->reads = runs.group;
    p->read_bytes = span * width;
}

// Adds the box's next axis in the order of `column` (SOURCE or THIRD), if it continues the group.
static bool extend_run(group_builder *run, const box *shape, int column, axis_set *taken)
{
    if (run->rank == shape->inside.rank) return false;
    const int axis = column == SOURCE ? shape->by_source[run->rank] : run->rank;
    if (has_axis(*taken, axis)) return false;
    if (magnitude(shape->inside.axis[axis].stride[column]) != run->group.count) return false;
    add_axis(run, shape, axis, taken);
    return true;
}

// Whether the group steps evenly through `column`, and forwards through the source.
static bool has_stride(const box *shape, group_builder run, int column, int64_t stride)
{
    for (; run.rank > 0; run.rank--, run.group.axes >>= AXIS_BITS) {
        const layout_axis *axis = &shape->inside.axis[run.group.axes % MAX_AXES];
        if (axis->stride[column] != stride || axis->stride[SOURCE] < 0) return false;
        stride *= axis->length;
    }
    return true;
}

// Sees each layer as a matrix, contiguous one way in the source and the other way on the stage.
static bool plan_matrix(staged_parameters *p, const box *shape, int64_t per_vector)
{
    group_builder across = NO_AXES, along = NO_AXES;
    axis_set taken = 0;
    for (bool grew = true; grew;) {
        grew = along.group.count < across.group.count && extend_run(&along, shape, SOURCE, &taken);
        grew = grew || extend_run(&across, shape, THIRD, &taken) ||
               extend_run(&along, shape, SOURCE, &taken);
    }
    p->across = across.group;
    p->along = along.group;
    p->layers = other_axes(shape, taken);

    const int64_t channels = smaller(p->across.count, p->along.count);
    const int64_t pixels = larger(p->across.count, p->along.count);
    const bool are_pixels = channels <= MAX_CHANNELS && pixels >= LINE_BYTES;
    const bool splits =
        are_pixels && channels == p->along.count && has_stride(shape, across, SOURCE, channels);
    const bool joins =
        are_pixels && channels == p->across.count && has_stride(shape, along, THIRD, channels);
    if (channels >= per_vector)
        p->method = GATHER_SQUARES;
    else
        p->method = splits ? GATHER_SPLITTING : GATHER_JOINING;
    return channels > 1 && (channels >= per_vector || splits || joins);
}

static void plan_gathering(staged_parameters *p, const box *shape, int64_t longest_list)
{
    const copy_problem *problem = shape->problem;
    const int64_t per_vector = VECTOR_BYTES / problem->width[TARGET];
    if (problem->moves && plan_matrix(p, shape, per_vector)) return;

    const layout_axis *first = &shape->inside.axis[0];
    p->run_length = (int32_t)first->length;
    p->run_direction = (int32_t)clamp(first->stride[SOURCE], -1, 1); // 0 for a broadcast.
    p->method = GATHER_ELEMENTS;
    if (magnitude(first->stride[SOURCE]) <= 1 && first->length >= per_vector)
        p->method = GATHER_RUNS;
    else if (magnitude(first->stride[SOURCE]) == 1 && problem->moves)
        p->method = GATHER_SHORT_RUNS;

    axis_set taken = p->method == GATHER_ELEMENTS ? 0 : only_axis(0);
    p->across = take_axes(shape, &taken, longest_list);
    p->along = NO_AXES.group;
    p->layers = other_axes(shape, taken);
}

// Returns whether the kernel has room for the box and its lists.
static bool plan_box(staged_parameters *p, box *shape, kernel_sizes sizes)
{
    const layout *all = &shape->problem->all;
    layout *inside = &shape->inside;
    inside->rank = 0;
    for (int axis = 0; axis < all->rank; axis++) {
        if (shape->extent[axis] == 1) continue;
        inside->axis[inside->rank] = all->axis[axis];
        inside->axis[inside->rank++].length = shape->extent[axis];
    }
    order_axes(inside, SOURCE, shape->by_source);

    plan_writing(p, shape);
    plan_reading(p, shape);
    plan_gathering(p, shape, sizes.side[SOURCE]);
    const int64_t gathered = larger(larger(p->across.count, p->along.count), p->layers.count);
    const int64_t longest_list = larger(gathered, larger(p->reads.count, p->rows.count));
    return shape->room <= sizes.volume && longest_list <= sizes.side[SOURCE];
}

// A piece of at least `least` steps, in whole cache lines if it is long enough, and such that the
// last one repeats little of the one before.
static int64_t choose_piece(int64_t length, int64_t least, int64_t step_bytes)
{
    const int64_t to_line = LINE_BYTES / smaller(step_bytes & -step_bytes, LINE_BYTES);
    const int64_t grain = to_line <= least ? to_line : 1;
    for (int64_t pieces = length / least; pieces > 1; pieces--) {
        const int64_t size = length / least > 32 ? round_up(least, grain)
                                                 : round_up(divide_up(length, pieces), grain);
        if (round_up(length, size) - length <= length / 16) return smaller(size, length);
    }
    return length;
}

// Widens the box until its runs in one of the arrays have `bytes`.
static void lengthen_runs(box *shape, int side, int64_t bytes)
{
    const copy_problem *problem = shape->problem;
    int64_t run = problem->width[side];
    for (int i = 0; i < problem->all.rank && run < bytes; i++) {
        const int axis = problem->order[side][i];
        const int64_t length = problem->all.axis[axis].length;
        const int64_t piece = choose_piece(length, divide_up(bytes, run), run);
        shape->extent[axis] = larger(shape->extent[axis], piece);
        run *= piece;
    }
}

// Doubles the runs of whichever array is further from ample ones, while there is room.
static bool choose_box(staged_parameters *p, box *shape, kernel_sizes sizes)
{
    const copy_problem *problem = shape->problem;
    for (int axis = 0; axis < problem->all.rank; axis++)
        shape->extent[axis] = 1;
    shape->room = 0;

    int64_t bytes[2] = {problem->width[TARGET], problem->width[SOURCE]};
    for (bool grows[2] = {true, true}; grows[TARGET] || grows[SOURCE];) {
        const bool source_lags =
            bytes[SOURCE] * ample_run_bytes[TARGET] < bytes[TARGET] * ample_run_bytes[SOURCE];
        const int side = !grows[TARGET] || (grows[SOURCE] && source_lags) ? SOURCE : TARGET;
        const bool is_ample = bytes[side] >= ample_run_bytes[side] &&
                              shape->room * problem->width[TARGET] >= AMPLE_BOX_BYTES;

        box wider = *shape;
        lengthen_runs(&wider, side, bytes[side] *= 2);
        grows[side] = !is_ample && plan_box(p, &wider, sizes);
        if (grows[side]) *shape = wider;
        if (bytes[side] >= problem->all.count * problem->width[side]) grows[side] = false;
    }
    return shape->room && plan_box(p, shape, sizes);
}

// Cuts the array's innermost axis that the box does not cover, unless that is taken.
static cut_axis cut_run(const box *shape, int side, axis_set *taken)
{
    const layout *all = &shape->problem->all;
    for (int i = 0; i < all->rank; i++) {
        const int axis = shape->problem->order[side][i];
        if (shape->extent[axis] == all->axis[axis].length) continue;
        if (has_axis(*taken, axis)) break;
        *taken |= only_axis(axis);
        return cut_into_pieces(&all->axis[axis], shape->extent[axis], 0);
    }
    return UNCUT;
}

static void number_boxes(staged_parameters *p, const box *shape)
{
    const layout *all = &shape->problem->all;
    axis_store store = {p->axes, 0};
    walk_layout(&store, &shape->inside);

    axis_set taken = 0;
    p->cuts[SOURCE] = cut_run(shape, SOURCE, &taken);
    p->cuts[TARGET] = cut_run(shape, TARGET, &taken);
    p->boxes = EMPTY_WALK;
    for (int i = 0; i < all->rank; i++) {
        const int axis = shape->problem->order[SOURCE][i];
        if (shape->extent[axis] == 1 && !has_axis(taken, axis))
            extend_walk(&store, &p->boxes, all->axis[axis]);
    }
    p->count = p->cuts[SOURCE].pieces.value * p->cuts[TARGET].pieces.value * p->boxes.count;
}

// A short run is read as a whole vector, which must not pass the end of the source that it faces.
static int64_t last_safe_origin(const box *shape, int direction)
{
    const layout *all = &shape->problem->all;
    int64_t origin = all->offset[SOURCE] - direction * VECTOR_BYTES / shape->problem->width[SOURCE];
    for (int axis = 0; axis < all->rank; axis++) {
        const int64_t stride = all->axis[axis].stride[SOURCE];
        if (direction * stride > 0)
            origin += (all->axis[axis].length - shape->extent[axis]) * stride;
    }
    return origin;
}

bool plan_staged(launch_plan *plan, const copy_problem *problem)
{
    staged_parameters *p = PARAMETERS(staged_parameters, plan);
    box shape = {.problem = problem};
    const kernel_sizes sizes = size_kernel(problem->program, COPY_STAGED, problem->traits);
    if (!choose_box(p, &shape, sizes)) return false;

    number_boxes(p, &shape);
    p->offset[TARGET] = problem->all.offset[TARGET];
    p->offset[SOURCE] = problem->all.offset[SOURCE];
    p->last_safe_origin = last_safe_origin(&shape, p->run_direction);
    p->streaming = should_stream(problem);
    plan->kernel = COPY_STAGED;
    p->share = share_jobs(plan, p->count, shape.room * problem->width[TARGET], problem->traits);
    return true;
}
