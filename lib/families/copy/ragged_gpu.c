// The transpose of narrow elements whose rows are long, but not aligned.
#include "base/integers.h"
#include "families/copy/runs.h"

// Tiles that share sectors should run before this many others have passed through the cache.
enum { CACHED_TILES = 512 };

// The shorter run grows first.
static run_pair deal_runs(const copy_problem *problem)
{
    run_pair runs = NO_RUNS;
    for (bool grew = true; grew;) {
        const int behind = runs.of[SOURCE].count < runs.of[TARGET].count ? SOURCE : TARGET;
        grew = extend_run(&runs, problem, behind) || extend_run(&runs, problem, !behind);
    }
    return runs;
}

bool plan_ragged_tiles(launch_plan *plan, const copy_problem *problem)
{
    const kernel_sizes sizes = size_kernel(problem->program, COPY_RAGGED, problem->traits);
    if (!sizes.pack) return false;
    const run_pair runs = deal_runs(problem);
    const int64_t columns = runs.of[SOURCE].count, rows = runs.of[TARGET].count;
    const int64_t tiles[2] = {
        [SOURCE] = divide_up(columns, sizes.side[SOURCE]),
        [TARGET] = divide_up(rows + SECTOR_BYTES / problem->width[TARGET] - 1, sizes.side[TARGET])};
    const int64_t covered = tiles[SOURCE] * sizes.side[SOURCE] * tiles[TARGET] * sizes.side[TARGET];
    // Boxes are faster than tiles of which over a quarter is wasted.
    if (columns < sizes.side[SOURCE] || 3 * covered > 4 * rows * columns) return false;

    ragged_parameters *p = PARAMETERS(ragged_parameters, plan);
    layout all = problem->all;
    axis_store store = {p->axes, 0};
    for (int side = TARGET; side <= SOURCE; side++)
        p->along[side] = walk_run(&store, &all, problem, runs.of[side], side);
    p->batch = EMPTY_WALK;
    for (int axis = 0; axis < all.rank; axis++) {
        if (!has_axis(runs.taken, axis)) extend_walk(&store, &p->batch, all.axis[axis]);
    }
    p->offset[TARGET] = all.offset[TARGET];
    p->offset[SOURCE] = all.offset[SOURCE];

    const int inner = tiles[TARGET] > larger(CACHED_TILES, tiles[SOURCE]) ? SOURCE : TARGET;
    p->inner_side = inner;
    p->tiles[0] = make_divisor(tiles[inner]);
    p->tiles[1] = make_divisor(tiles[!inner]);
    plan->kernel = COPY_RAGGED;
    plan->groups = tiles[TARGET] * tiles[SOURCE] * p->batch.count;
    return true;
}
