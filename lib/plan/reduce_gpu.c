// The strategies for a reduction on a GPU.
#include "base/integers.h"
#include "plan/reduce_problem.h"

// Several times the work-groups that a compute unit holds, so that the last ones matter little.
enum { GROUPS_PER_UNIT = 32 };

static bool reads_packs(const reduce_parameters *p, const reduce_problem *problem, int kernel)
{
    const int pack = size_kernel(problem->program, kernel, problem->traits).pack;
    const walk packed = kernel == REDUCE_ALONG_PACKS ? p->reduced : p->kept;
    const walk other = kernel == REDUCE_ALONG_PACKS ? p->kept : p->reduced;
    return pack && p->offset[SOURCE] % pack == 0 &&
           p->axes[packed.first].length.value % pack == 0 &&
           walks_in_packs(p->axes, packed, SOURCE, pack) &&
           strides_align(p->axes, other, SOURCE, pack);
}

// Lanes go to the reduced axes as far as `wanted` asks, and as far as the outputs leave them idle.
static lane_split split_lanes(const char *name, int kernel, int64_t wanted,
                              const reduce_problem *problem)
{
    const kernel_sizes sizes = size_kernel(problem->program, kernel, problem->traits);
    const int64_t group = problem->traits->group_size;
    const int64_t reduced_pack = sizes.outputs == 1 ? sizes.pack : 1;
    const int64_t most = larger(divide_up(problem->reduced.count, reduced_pack), 1);
    const int64_t needed = divide_up(problem->kept.count, sizes.outputs);

    const int64_t kept = smaller(needed, group / clamp(wanted, 1, smaller(most, group)));
    return (lane_split){name, kernel, kept, smaller(group / kept, most)};
}

static lane_split choose_lanes(const reduce_parameters *p, const reduce_problem *problem)
{
    const int64_t count = larger(problem->reduced.count, 1);
    const int64_t wave = problem->traits->wave_size;
    const bool few_outputs = problem->kept.count < 4 * wave;

    if (!p->reduced_is_inner) {
        if (few_outputs) return split_lanes("few outputs", REDUCE_ALONG, 1, problem);
        const int kernel =
            reads_packs(p, problem, REDUCE_ACROSS_PACKS) ? REDUCE_ACROSS_PACKS : REDUCE_ACROSS;
        const int64_t wanted = smaller(power_of_two_below(divide_up(count, 32)), 4);
        return split_lanes("columns", kernel, wanted, problem);
    }

    // Enough lanes along a row that a wave reads whole cache lines, and more if rows are long.
    const int64_t row = problem->reduced.axis[0].length;
    if (count >= 16 && reads_packs(p, problem, REDUCE_ALONG_PACKS)) {
        const int64_t packs = count * problem->width / VECTOR_BYTES;
        const int64_t wanted = larger(packs / 16, smaller(packs / 4, 8));
        return split_lanes("rows", REDUCE_ALONG_PACKS, power_of_two_below(larger(wanted, 1)),
                           problem);
    }
    if (few_outputs || row >= 8 * wave)
        return split_lanes("rows", REDUCE_ALONG, power_of_two_below(larger(count / 32, wave)),
                           problem);
    const int64_t wanted = power_of_two_above(divide_up(smaller(count, 4 * row), 4));
    return split_lanes("short rows", REDUCE_ACROSS, smaller(wanted, wave), problem);
}

void plan_gpu_reduce(launch_plan *plan, const reduce_problem *problem)
{
    reduce_parameters *p = &plan->reduce;
    const lane_split lanes = choose_lanes(p, problem);
    const kernel_sizes sizes = size_kernel(problem->program, lanes.kernel, problem->traits);
    set_lanes(plan, lanes);

    p->blocks = make_divisor(divide_up(p->kept.count, lanes.kept * sizes.outputs));
    const int64_t busy = (int64_t)problem->traits->compute_units * GROUPS_PER_UNIT;
    cut_chunks(p, problem, lanes.reduced * sizes.depth * (sizes.outputs > 1 ? 1 : sizes.pack),
               busy / p->blocks.value);
    plan->groups = p->blocks.value * p->chunks.value;
}

void plan_gpu_merge(launch_plan *plan, const reduce_problem *problem)
{
    const int64_t wanted = power_of_two_above(divide_up(problem->reduced.count, 8));
    const lane_split lanes = split_lanes("merge", REDUCE_MERGE, wanted, problem);
    set_lanes(plan, lanes);
    plan->groups = divide_up(problem->kept.count, lanes.kept);
    plan->reduce.blocks = make_divisor(plan->groups);
}
