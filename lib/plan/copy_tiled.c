// The copies that see the array as a matrix, and transpose it tile by tile.
#include "base/integers.h"
#include "plan/copy_problem.h"

// Tiles that run at the same time should be neighbours in both arrays, since a cache line that two
// of them share is then fetched once.
enum { GPU_BAND_TILES = 64, CPU_BAND_TILES = 1 };

// Each side of the matrix runs forwards through the array that it leads.
static void fill_matrix(tiled_parameters *p, const copy_problem *problem, int first_axis)
{
    const axis_deal deal = deal_axes(problem, first_axis);
    layout all = problem->all;
    axis_store store = {p->axes, 0};
    for (int side = TARGET; side <= SOURCE; side++) {
        p->along[side] = EMPTY_WALK;
        for (int i = 0; i < deal.count; i++) {
            if (deal.side[i] != side) continue;
            if (all.axis[deal.axis[i]].stride[side] < 0) flip_layout_axis(&all, deal.axis[i]);
            extend_walk(&store, &p->along[side], all.axis[deal.axis[i]]);
        }
    }
    p->offset[TARGET] = all.offset[TARGET];
    p->offset[SOURCE] = all.offset[SOURCE];
}

static int64_t number_tiles(tiled_parameters *p, const int side[2], int64_t widest_band)
{
    const int64_t target_tiles = divide_up(p->along[TARGET].count, side[TARGET]);
    const int64_t bands = divide_up(target_tiles, widest_band);
    p->band = make_divisor(divide_up(target_tiles, bands));
    p->source_tiles = make_divisor(divide_up(p->along[SOURCE].count, side[SOURCE]));
    return bands * p->band.value * p->source_tiles.value;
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

bool plan_tiled(launch_plan *plan, const copy_problem *problem)
{
    tiled_parameters *p = &plan->tiled;
    fill_matrix(p, problem, 0);

    const int pack = size_kernel(problem->program, COPY_TILED_PACKS, problem->traits).pack;
    plan->kernel = pack && moves_in_packs(p, pack) ? COPY_TILED_PACKS : COPY_TILED;
    const kernel_sizes sizes = size_kernel(problem->program, plan->kernel, problem->traits);
    plan->groups = number_tiles(p, sizes.side, GPU_BAND_TILES);
    return true;
}

static bool plan_cpu_tiles(launch_plan *plan, const copy_problem *problem, int first_axis)
{
    tiled_parameters *p = &plan->tiled;
    fill_matrix(p, problem, first_axis);
    p->run = first_axis ? problem->all.axis[0].length : 1;
    p->streaming = should_stream(problem);

    kernel_sizes sizes = size_kernel(problem->program, COPY_TILED, problem->traits);
    const int longest = (int)larger(sizes.side[TARGET], sizes.side[SOURCE]);
    // A tile that is thin one way grows the other way, to spread the cost of setting it up.
    if (p->along[SOURCE].count < sizes.side[TARGET]) sizes.side[TARGET] = longest;
    for (int side = TARGET; side <= SOURCE; side++)
        p->side[side] = sizes.side[side];

    plan->kernel = COPY_TILED;
    p->tiles = number_tiles(p, sizes.side, CPU_BAND_TILES);
    const int64_t tile_bytes = problem->all.count / p->tiles * problem->width[TARGET];
    p->share = share_jobs(plan, p->tiles, tile_bytes, problem->traits);
    return true;
}

bool plan_cpu_tiled(launch_plan *plan, const copy_problem *problem)
{
    return plan_cpu_tiles(plan, problem, 0);
}

bool plan_cpu_tiled_runs(launch_plan *plan, const copy_problem *problem)
{
    return plan_cpu_tiles(plan, problem, 1);
}
