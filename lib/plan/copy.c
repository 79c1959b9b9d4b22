#include "plan/copy.h"

#include "base/integers.h"
#include "plan/copy_problem.h"
#include "view/array.h"

enum {
    // A GPU reads and writes runs of these many bytes at close to full speed:
    ALIGNED_RUN_BYTES = 64,    // if they are whole vectors,
    UNALIGNED_RUN_BYTES = 512, // if each has two ragged ends,
    TILE_RUN_BYTES = 128,      // and as the rows of a tile.
    // A wave that fills this much of the target finds all its sources in a few cache lines.
    SHUFFLE_BYTES = 256,
    // A CPU's prefetcher needs a run this long to get going.
    CPU_RUN_BYTES = 2048,
};

typedef struct {
    const char *name;
    bool (*suits)(const copy_problem *);
    bool (*plan)(launch_plan *, const copy_problem *);
} copy_strategy;

static bool always(const copy_problem *problem)
{
    (void)problem;
    return true;
}

static int64_t row_bytes(const copy_problem *problem)
{
    return problem->all.axis[0].length * problem->width[TARGET];
}

static bool shares_inner_axis(const copy_problem *problem)
{
    return problem->order[SOURCE][0] == 0 || problem->all.axis[0].stride[SOURCE] == 0;
}

static bool is_one_row(const copy_problem *problem)
{
    return problem->all.rank == 1;
}

static bool target_rows_are_whole_vectors(const copy_problem *problem)
{
    const layout *all = &problem->all;
    int64_t bits = all->offset[TARGET] | all->axis[0].length;
    for (int axis = 1; axis < all->rank; axis++)
        bits |= all->axis[axis].stride[TARGET];
    return bits * problem->width[TARGET] % VECTOR_BYTES == 0;
}

static bool shares_long_rows(const copy_problem *problem)
{
    const int enough =
        target_rows_are_whole_vectors(problem) ? ALIGNED_RUN_BYTES : UNALIGNED_RUN_BYTES;
    return is_one_row(problem) || (shares_inner_axis(problem) && row_bytes(problem) >= enough);
}

// Whether the elements only change places within small blocks, such as 4x4 images.
static bool shuffles_small_blocks(const copy_problem *problem)
{
    if (problem->width[SOURCE] < 4 || !target_rows_are_whole_vectors(problem)) return false;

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

static bool has_two_long_runs(const copy_problem *problem)
{
    if (shares_inner_axis(problem)) return false;
    const axis_deal deal = deal_axes(problem, 0);
    const int64_t enough = smaller(TILE_RUN_BYTES / problem->width[SOURCE], 48);
    return deal.run[SOURCE] >= enough && deal.run[TARGET] >= enough;
}

static bool transposes(const copy_problem *problem)
{
    return !shares_inner_axis(problem);
}

static bool transposes_short_rows(const copy_problem *problem)
{
    const layout *all = &problem->all;
    return all->rank > 2 && all->axis[0].stride[TARGET] == 1 && all->axis[0].stride[SOURCE] == 1 &&
           problem->order[SOURCE][0] == 0 && problem->order[SOURCE][1] != 1 &&
           row_bytes(problem) < CPU_RUN_BYTES;
}

static const copy_strategy gpu_strategies[] = {
    {"contiguous", is_one_row, plan_rows},       {"rows", shares_long_rows, plan_rows},
    {"general", shares_long_rows, plan_general}, {"shuffle", shuffles_small_blocks, plan_rows},
    {"tiled", has_two_long_runs, plan_tiled},    {"packed", always, plan_packed},
    {"tiled", transposes, plan_tiled},           {"general", always, plan_general},
};

static const copy_strategy cpu_strategies[] = {
    {"contiguous", is_one_row, plan_cpu_rows},
    {"tiled", transposes, plan_cpu_tiled},
    {"tiled runs", transposes_short_rows, plan_cpu_tiled_runs},
    {"rows", always, plan_cpu_rows},
};

void plan_copy(launch_plan *plan, const ndcl_array *target, const ndcl_array *source,
               const device_traits *traits)
{
    copy_problem problem;
    problem.program = copy_signature(source->type, target->type);
    problem.moves = problem.program.family == FAMILY_COPY;
    problem.width[TARGET] = (int)element_width(target);
    problem.width[SOURCE] = (int)element_width(source);
    problem.traits = traits;
    lay_out_move(&problem.all, target, source);
    order_axes(&problem.all, TARGET, problem.order[TARGET]);
    order_axes(&problem.all, SOURCE, problem.order[SOURCE]);

    const bool wide = needs_wide_indices(&problem.all);
    begin_plan(plan, problem.program, wide, traits);
    if (problem.all.count == 0) return;

    const copy_strategy *strategy = traits->shape == SHAPE_GPU ? gpu_strategies : cpu_strategies;
    for (;; strategy++) {
        if (!strategy->suits(&problem)) continue;
        if (strategy->plan(plan, &problem)) break;
        begin_plan(plan, problem.program, wide, traits);
    }
    plan->strategy = strategy->name;
}
