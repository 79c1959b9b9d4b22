// Planning the turn on a GPU for any layout.
#include "base/integers.h"
#include "families/turn/squares.h"

// A longer run of channels is no faster.
enum { LEAD_BYTES = 256 };

typedef struct {
    const squares *matrices;
    layout_axis channels, layers;
    int other_axes; // Where the rest of the batch's begin.
    int width;
    int64_t lead;
    kernel_sizes sizes;
} orbit_problem;

static void name_axes(orbit_problem *problem)
{
    const layout *batch = &problem->matrices->batch;
    problem->channels = problem->layers = (layout_axis){1, {1}};
    int next = 0;
    if (next < batch->rank && batch->axis[next].stride[TARGET] < problem->matrices->x_stride)
        problem->channels = batch->axis[next++];
    if (next < batch->rank) problem->layers = batch->axis[next++];
    problem->other_axes = next;
    problem->lead = smaller(problem->channels.length, LEAD_BYTES / problem->width);
}

static int64_t count_row_items(const orbit_problem *problem, int64_t side)
{
    return divide_up(side * problem->lead, problem->sizes.pack);
}

// An odd count of words puts a column's elements in different banks.
static int64_t count_row_packs(const orbit_problem *problem, int64_t side)
{
    const int64_t per_word = larger(4 / (problem->width * problem->sizes.pack), 1);
    const int64_t items = count_row_items(problem, side);
    return items < 4 * per_word ? items : (divide_up(items, per_word) | 1) * per_word;
}

// How many tiles of that side fit in a slot, one after the other.
static int64_t count_layers(const orbit_problem *problem, int64_t side)
{
    const int64_t rows_at_once = problem->sizes.group / count_row_items(problem, side);
    const int64_t room = BOX_ROOM(problem->sizes.volume) / count_row_packs(problem, side);
    return smaller(rows_at_once * problem->sizes.depth, room) / side;
}

static int64_t fit_side(const orbit_problem *problem, int64_t length)
{
    const int64_t least = steps_to_align(problem->lead, problem->sizes.pack);
    const int64_t grain = steps_to_align(problem->lead, SECTOR_BYTES / problem->width);
    const int64_t volume = (int64_t)problem->sizes.volume * problem->sizes.pack / problem->lead;
    int64_t side = round_up(choose_side(length, larger(volume, 1), grain), least);
    while (side > 0 && !count_layers(problem, side))
        side -= least;
    return side;
}

// Whether the rows of every tile are whole aligned packs.
static bool lies_in_packs(const orbit_problem *problem, int order)
{
    const squares *matrices = problem->matrices;
    const int64_t channels = problem->channels.length;
    int64_t bits = matrices->batch.offset[TARGET] | matrices->y_stride;
    bits |= stride_bits(&matrices->batch, channels > 1, TARGET);
    bits |= channels * matrices->length | (channels > problem->lead ? channels : 0);
    if (order == 4) bits |= channels * (matrices->length / 2);
    return problem->channels.stride[TARGET] == 1 && matrices->x_stride == channels &&
           bits % problem->sizes.pack == 0;
}

static walk_axis cut_axis_by(const layout_axis *axis, int64_t size)
{
    return (walk_axis){make_divisor(divide_up(axis->length, size)),
                       {[TARGET] = axis->stride[TARGET], [THIRD] = axis->length}};
}

static bool plan_with(launch_plan *plan, orbit_problem *problem, int kernel,
                      const device_traits *traits)
{
    const squares *matrices = problem->matrices;
    orbit_parameters *p = PARAMETERS(orbit_parameters, plan);
    problem->sizes = size_kernel(plan->program, kernel, traits);
    if (!problem->sizes.pack) return false;
    problem->lead = smaller(problem->lead, (int64_t)problem->sizes.group * problem->sizes.pack);
    p->order = count_layers(problem, matrices->length) ? 1 : order_of(matrices);
    measure_grid(&p->grid, p->order, matrices->length);
    const int64_t side = p->order == 1 ? matrices->length : fit_side(problem, p->grid.u_length);
    if (problem->sizes.pack > 1 && (side == 0 || !lies_in_packs(problem, p->order))) return false;

    cut_grid(&p->grid, p->order, side);
    p->grid.lead = make_divisor(problem->lead);
    p->grid.matrices = larger(count_layers(problem, side), 1);
    p->row_items = make_divisor(count_row_items(problem, side));
    p->row_packs = (int32_t)count_row_packs(problem, side);
    p->channels = cut_axis_by(&problem->channels, problem->lead);
    p->layers = cut_axis_by(&problem->layers, p->grid.matrices);
    p->boxes =
        p->channels.length.value * p->grid.tiles.value * p->layers.length.value * p->batch.count;
    plan->strategy = kernel == TURN_PACKS ? "packs" : "elements";
    plan->kernel = kernel;
    plan->groups = divide_up(p->boxes, MAX_ORBIT / p->order);
    return true;
}

// Serves matrices without channels whose tiles are mostly full.
static bool plan_sweep(launch_plan *plan, const orbit_problem *problem, const device_traits *traits)
{
    orbit_parameters *p = PARAMETERS(orbit_parameters, plan);
    const int64_t longest = size_kernel(plan->program, TURN_SWEEP, traits).side[TARGET];
    p->order = order_of(problem->matrices);
    measure_grid(&p->grid, p->order, problem->matrices->length);
    if (problem->channels.length > 1 || p->grid.u_length < 2 * longest) return false;

    cut_grid(&p->grid, p->order, longest);
    p->grid.lead = make_divisor(1);
    p->grid.matrices = 1;
    p->channels = cut_axis_by(&problem->channels, 1);
    p->layers = cut_axis_by(&problem->layers, 1);
    plan->strategy = "sweep";
    plan->kernel = TURN_SWEEP;
    plan->groups = p->grid.tiles.value * problem->layers.length * p->batch.count;
    return true;
}

void plan_orbits(launch_plan *plan, const squares *matrices, const device_traits *traits)
{
    orbit_problem problem = {matrices, .width = plan->program.width};
    name_axes(&problem);

    orbit_parameters *p = PARAMETERS(orbit_parameters, plan);
    *p = (orbit_parameters){.offset = matrices->batch.offset[TARGET],
                            .flips_x = matrices->flips_x,
                            .flips_y = matrices->flips_y,
                            .length = matrices->length,
                            .x_stride = matrices->x_stride,
                            .y_stride = matrices->y_stride,
                            .batch = EMPTY_WALK};
    axis_store store = {p->axes, 0};
    for (int axis = problem.other_axes; axis < matrices->batch.rank; axis++)
        extend_walk(&store, &p->batch, matrices->batch.axis[axis]);

    if (plan_sweep(plan, &problem, traits)) return;
    if (!plan_with(plan, &problem, TURN_PACKS, traits))
        plan_with(plan, &problem, TURN_ELEMENTS, traits);
}
