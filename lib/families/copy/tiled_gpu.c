// The copy that sees the array as a matrix, and transposes it tile by tile on a GPU.
#include "base/integers.h"
#include "families/copy/problem.h"

// A tile's rows move at close to full speed if they have this many bytes.
enum { TILE_RUN_BYTES = 64 };

// Each side of the matrix runs forwards through the array that it leads.
static void fill_matrix(tiled_parameters *p, const copy_problem *problem, const axis_deal *deal)
{
    layout all = problem->all;
    axis_store store = {p->axes, 0};
    for (int side = TARGET; side <= SOURCE; side++) {
        p->along[side] = EMPTY_WALK;
        for (int i = 0; i < deal->count; i++) {
            if (deal->side[i] != side) continue;
            if (all.axis[deal->axis[i]].stride[side] < 0)
                flip_layout_axis(&all.axis[deal->axis[i]], all.offset);
            extend_walk(&store, &p->along[side], all.axis[deal->axis[i]]);
        }
    }
    p->offset[TARGET] = all.offset[TARGET];
    p->offset[SOURCE] = all.offset[SOURCE];
}

static bool moves_in_packs(const tiled_parameters *p, int pack)
{
    for (int side = TARGET; side <= SOURCE; side++) {
        if (p->offset[side] % pack || !walks_in_packs(p->axes, p->along[side], side, pack) ||
            !strides_align(p->axes, p->along[!side], side, pack))
            return false;
    }
    return true;
}

// The steps along the source's side that stay below `stride` in the target.
static int64_t steps_below(const tiled_parameters *p, int64_t stride)
{
    const walk along = p->along[SOURCE];
    int64_t steps = 1, below = 1;
    for (int axis = along.first; axis < along.first + along.rank; axis++) {
        steps *= p->axes[axis].length.value;
        if (magnitude(p->axes[axis].stride[TARGET]) < stride) below = steps;
    }
    return below;
}

// Splits a side's tiles into equal stretches that cover about `steps`. Returns how many.
static int64_t split_side(divisor *stretch, walk along, int tile, int64_t steps)
{
    const int64_t tiles = divide_up(along.count, tile);
    const int64_t stretches = divide_up(tiles, divide_up(steps, tile));
    *stretch = make_divisor(divide_up(tiles, stretches));
    return stretches;
}

// Tiles follow the target's order as closely as they can: first along its contiguous run, then
// along the source's side as far as the target continues there, then along the rest of both.
static int64_t order_tiles(tiled_parameters *p, const int side[2])
{
    const walk along = p->along[TARGET];
    const int64_t run = contiguous_steps(p->axes, along, TARGET);
    const walk_axis *next = p->axes + along.first;
    while (run < along.count && next->stride[TARGET] < run)
        next++;
    const int64_t steps = steps_below(p, run < along.count ? next->stride[TARGET] : INT64_MAX);

    p->target_stretches = make_divisor(split_side(&p->stretch[TARGET], along, side[TARGET], run));
    return split_side(&p->stretch[SOURCE], p->along[SOURCE], side[SOURCE], steps) *
           p->target_stretches.value * p->stretch[SOURCE].value * p->stretch[TARGET].value;
}

static bool plan_tiles(launch_plan *plan, const copy_problem *problem, const axis_deal *deal)
{
    tiled_parameters *p = PARAMETERS(tiled_parameters, plan);
    fill_matrix(p, problem, deal);

    const int pack = size_kernel(problem->program, COPY_TILED_PACKS, problem->traits).pack;
    plan->kernel = pack && moves_in_packs(p, pack) ? COPY_TILED_PACKS : COPY_TILED;
    const kernel_sizes sizes = size_kernel(problem->program, plan->kernel, problem->traits);
    plan->groups = order_tiles(p, sizes.side);
    return true;
}

static bool has_two_long_runs(const copy_problem *problem, const axis_deal *deal)
{
    const int width = problem->width[SOURCE];
    const int64_t ends = (problem->all.offset[TARGET] | deal->run[TARGET]) * problem->width[TARGET];
    const int64_t most_of_a_side = width == 1 ? 96 : 48;
    return smaller(deal->run[SOURCE], deal->run[TARGET]) * width >= TILE_RUN_BYTES &&
           smaller(deal->elements[SOURCE], deal->elements[TARGET]) >= most_of_a_side &&
           ends % SECTOR_BYTES == 0;
}

bool plan_full_tiles(launch_plan *plan, const copy_problem *problem)
{
    const axis_deal deal = deal_axes(problem, 0);
    return has_two_long_runs(problem, &deal) && plan_tiles(plan, problem, &deal);
}

bool plan_any_tiles(launch_plan *plan, const copy_problem *problem)
{
    const axis_deal deal = deal_axes(problem, 0);
    return plan_tiles(plan, problem, &deal);
}
