// The strategies for a copy on a GPU.
#include "base/integers.h"
#include "families/copy/problem.h"

enum {
    // A GPU reads and writes runs of these many bytes at close to full speed:
    ALIGNED_RUN_BYTES = 64,     // if they are whole sectors,
    UNALIGNED_RUN_BYTES = 2048, // or if each has two ragged ends.
    // A wave that fills this much of the target finds all its sources in a few cache lines.
    SHUFFLE_BYTES = 256,
    // Rows shorter than this are visited so that their neighbours in both arrays follow soon.
    INTERLEAVE_BYTES = 128,
};

// Whether each row along the target's first axis starts and ends at a multiple of `bytes`.
static bool target_aligns(const copy_problem *problem, int bytes)
{
    const layout *all = &problem->all;
    const int64_t bits = all->offset[TARGET] | all->axis[0].length | stride_bits(all, 1, TARGET);
    return bits * problem->width[TARGET] % bytes == 0;
}

static bool shares_long_rows(const copy_problem *problem)
{
    const int enough =
        target_aligns(problem, SECTOR_BYTES) ? ALIGNED_RUN_BYTES : UNALIGNED_RUN_BYTES;
    return is_one_row(problem) || (!transposes(problem) && row_bytes(problem) >= enough);
}

// Whether the elements only change places within small blocks, such as 4x4 images.
static bool shuffles_small_blocks(const copy_problem *problem)
{
    if (problem->width[SOURCE] < 4 || !target_aligns(problem, VECTOR_BYTES)) return false;

    int64_t bytes = problem->width[SOURCE];
    int outermost = 0;
    for (int axis = 0; axis < problem->all.rank - 1; axis++) {
        bytes *= problem->all.axis[axis].length;
        outermost = (int)larger(outermost, problem->order[SOURCE][axis]);
        if (bytes > SHUFFLE_BYTES) return false;
        if (outermost == axis && problem->order[SOURCE][axis + 1] == axis + 1) return true;
    }
    return false;
}

// A row that starts off a multiple of `grain` may touch more vectors than its length needs.
static int64_t vectors_per_row(const layout *all, int64_t pack, int64_t grain)
{
    const int64_t strides = stride_bits(all, 1, TARGET);
    const int64_t skew = strides % grain ? grain - 1 : all->offset[TARGET] % grain;
    return round_up(skew + all->axis[0].length, grain) / pack;
}

static bool plan_rows(launch_plan *plan, const copy_problem *problem)
{
    const layout *all = &problem->all;
    const layout_axis row = all->axis[0];
    if (!problem->moves || row.stride[TARGET] != 1) return false;

    flat_parameters *p = begin_flat(plan, COPY_ROWS, all);
    p->row_length = row.length;
    p->row_step = row.stride[SOURCE];

    axis_store store = {p->axes, 0};
    const kernel_sizes sizes = size_kernel(problem->program, COPY_ROWS, problem->traits);
    const int pack = sizes.pack;
    // Where rows are long enough to spare a work-item, no two waves share a sector.
    p->row_grain = row.length >= 32LL * pack ? SECTOR_BYTES / problem->width[TARGET] : pack;
    p->all = EMPTY_WALK;
    extend_walk(&store, &p->all, (layout_axis){vectors_per_row(all, pack, p->row_grain), {0}});

    if (problem->order[SOURCE][0] == 0 && row_bytes(problem) < INTERLEAVE_BYTES) {
        const axis_deal deal = deal_axes(problem, 1);
        for (int i = 0; i < deal.count; i++)
            extend_walk(&store, &p->all, all->axis[deal.axis[i]]);
    } else {
        for (int axis = 1; axis < all->rank; axis++)
            extend_walk(&store, &p->all, all->axis[axis]);
    }
    plan->groups = divide_up(p->all.count, sizes.group);
    return true;
}

static bool plan_general(launch_plan *plan, const copy_problem *problem)
{
    flat_parameters *p = begin_flat(plan, COPY_GENERAL, &problem->all);
    p->all = walk_layout(&(axis_store){p->axes, 0}, &problem->all);

    const kernel_sizes sizes = size_kernel(problem->program, COPY_GENERAL, problem->traits);
    plan->groups = divide_up(p->all.count, (int64_t)sizes.depth * sizes.group);
    return true;
}

const copy_strategy gpu_copy_strategies[] = {
    {"contiguous", is_one_row, plan_rows},
    {"rows", shares_long_rows, plan_rows},
    {"general", shares_long_rows, plan_general},
    {"shuffle", shuffles_small_blocks, plan_rows},
    {"channels", NULL, plan_channels},
    {"tiled", transposes, plan_full_tiles},
    {"ragged tiles", transposes, plan_ragged_tiles},
    {"packed", NULL, plan_packed},
    {"tiled", transposes, plan_any_tiles},
    {"general", NULL, plan_general},
};

const int gpu_copy_strategy_count = COUNT_OF(gpu_copy_strategies);
