// The strategies for a map on a GPU.
#include "base/integers.h"
#include "families/map/problem.h"

enum {
    // With fewer elements than this along a side, most of a tile would be idle.
    SHORTEST_TILE_SIDE = 24,
    // A unit holds about this many work-items. Packs gain nothing until all units are full.
    RESIDENT_ITEMS = 1024,
};

// The parameters whose every `pack` elements along the axis are one aligned vector.
static uint32_t find_in_packs(const map_problem *problem, int along, int pack)
{
    uint32_t in_packs = 0;
    for (int n = 0; n < problem->count; n++) {
        int64_t bits = problem->offset[n];
        for (int axis = 0; axis < problem->rank; axis++)
            bits |= axis == along ? 0 : problem->axis[axis].stride[n];
        const bool aligns = problem->axis[along].stride[n] == 1 && (bits & (pack - 1)) == 0;
        if (aligns && is_plain(&problem->parameters[n])) in_packs |= 1U << n;
    }
    return in_packs;
}

static int pack_of(const launch_plan *plan, const map_problem *problem)
{
    return size_kernel(plan->program, MAP_ROWS, problem->traits).pack;
}

static int64_t count_groups(const launch_plan *plan, const map_problem *problem, int64_t items)
{
    return divide_up(items, size_kernel(plan->program, plan->kernel, problem->traits).group);
}

static bool plan_small(launch_plan *plan, map_problem *problem)
{
    const int64_t length = problem->axis[0].length;
    if (problem->axis[1].length > 1 ||
        length > (int64_t)problem->traits->compute_units * RESIDENT_ITEMS)
        return false;
    plan->kernel = MAP_SMALL;
    PARAMETERS(int64_t, plan)[0] = length;
    write_strides(PARAMETERS(int64_t, plan) + 1, problem, 0);
    plan->groups = count_groups(plan, problem, length);
    return true;
}

static bool reads_an_output(const map_problem *problem)
{
    for (int n = 0; n < problem->count; n++) {
        if (is_written(&problem->parameters[n]) && !(problem->request->unread >> n & 1))
            return true;
    }
    return false;
}

// It moves no packs, so narrow elements would leave too few bytes in flight. It may compute some
// rows twice, which an update in place cannot bear.
static bool plan_stacks(launch_plan *plan, map_problem *problem)
{
    const int height = size_kernel(plan->program, MAP_STACKS, problem->traits).pack;
    if (!height || problem->rank != MAP_SIDES) return false;
    const int64_t columns = problem->axis[ACROSS].length, rows = problem->axis[DOWN].length;
    if (pack_of(plan, problem) > height || (rows % height && reads_an_output(problem)) ||
        smaller(columns, rows) < SHORTEST_TILE_SIDE)
        return false;

    stack_header *head = PARAMETERS(stack_header, plan);
    *head = (stack_header){columns * divide_up(rows, height), rows, make_divisor(columns)};
    write_strides(write_strides((int64_t *)(head + 1), problem, ACROSS), problem, DOWN);
    plan->kernel = MAP_STACKS;
    plan->groups = count_groups(plan, problem, head->jobs);
    return true;
}

// A work-item's elements are neighbours along the first axis.
static bool cut_packs(launch_plan *plan, map_problem *problem)
{
    const int pack = pack_of(plan, problem);
    PARAMETERS(map_parameters, plan)->head.side[ACROSS].in_packs = find_in_packs(problem, 0, pack);
    PARAMETERS(map_parameters, plan)->head.side[ACROSS].element_step = 1;
    cut_side(plan, problem, ACROSS, 0, pack);
    plan->groups = count_groups(plan, problem, write_axes(plan, problem));
    return true;
}

static bool plan_packs(launch_plan *plan, map_problem *problem)
{
    const int pack = pack_of(plan, problem);
    const int64_t length = problem->axis[0].length;
    const bool fills_packs = length % pack == 0 || length >= 8LL * pack;
    return fills_packs && find_in_packs(problem, 0, pack) >> problem->leader & 1 &&
           cut_packs(plan, problem);
}

// Neighbouring work-items take neighbouring elements, so accesses coalesce at any alignment.
static bool plan_spread(launch_plan *plan, map_problem *problem)
{
    int longest = 0;
    for (int axis = 1; axis < problem->rank; axis++) {
        if (problem->axis[axis].length >= problem->axis[longest].length) longest = axis;
    }
    const int64_t items = divide_up(problem->axis[longest].length, pack_of(plan, problem));
    cut_side(plan, problem, ACROSS, longest, 1);
    PARAMETERS(map_parameters, plan)->head.side[ACROSS].element_step =
        problem->axis[longest].length = items;
    plan->groups = count_groups(plan, problem, write_axes(plan, problem));
    return true;
}

// A work-item takes a pixel's few channels, or a pack of them, from the transposed operand.
static bool plan_channels(launch_plan *plan, map_problem *problem)
{
    if (!problem->cross || problem->axis[0].length < SHORTEST_TILE_SIDE) return false;
    move_map_axis(problem, problem->cross, 0);
    return cut_packs(plan, problem);
}

static bool plan_tiles(launch_plan *plan, map_problem *problem)
{
    const int64_t shorter = smaller(problem->axis[0].length, problem->axis[problem->cross].length);
    if (!problem->cross || shorter < SHORTEST_TILE_SIDE) return false;

    const kernel_sizes sizes = size_kernel(plan->program, MAP_TILES, problem->traits);
    plan->kernel = MAP_TILES;
    for (int side = ACROSS; side < MAP_SIDES; side++) {
        map_side *cut = &PARAMETERS(map_parameters, plan)->head.side[side];
        const int axis = side == ACROSS ? 0 : problem->cross;
        cut->in_packs = find_in_packs(problem, axis, sizes.pack);
        cut->item_step = cut->in_packs ? sizes.pack : 1;
        cut->element_step = cut->in_packs ? 1 : sizes.side[side];
        cut_side(plan, problem, side, axis, (int64_t)sizes.side[side] * sizes.pack);
    }
    plan->groups = write_axes(plan, problem);
    return true;
}

static const struct {
    const char *name;
    bool (*plan)(launch_plan *, map_problem *); // Changes nothing if it returns false.
} strategies[] = {
    {"line", plan_small},      {"tiles", plan_tiles},   {"channels", plan_channels},
    {"flat", plan_flat_packs}, {"stacks", plan_stacks}, {"flat", plan_flat},
    {"packs", plan_packs},     {"spread", plan_spread},
};

void plan_gpu_map(map_plan *plan, map_problem *problem)
{
    int chosen = 0;
    while (!strategies[chosen].plan(&plan->launch, problem))
        chosen++;
    plan->launch.strategy = strategies[chosen].name;
}
