// The strategies for a reduction on a GPU.
#include "base/integers.h"
#include "families/reduce/problem.h"

enum {
    // Several times the work-groups that a unit holds, so that the last ones matter little.
    GROUPS_PER_UNIT = 32,
    // With this many, a second launch to merge chunks would cost more than it gains.
    ENOUGH_PER_UNIT = 12,
    // Fewer than this would leave most of a work-item's totals idle.
    FEW_OUTPUTS = 3,
    // Work-items side by side along a shorter kept run would use a part of each cache line.
    SHORT_RUN_BYTES = 64,
    // With fewer along a row, one load of a wave touches too many cache lines.
    MIN_ROW_ITEMS = 4,
    // The most that a work-item reduces alone: in all, and along a contiguous row.
    OWN_ELEMENTS = 12,
    OWN_ROW_BYTES = 32,
    // Positions that a work-item should take, to outweigh its setting up and combining.
    ITEM_STEPS = 16,
};

static bool reads_packs(const reduce_parameters *p, const reduce_problem *problem, int kernel)
{
    const int pack = size_kernel(problem->program, kernel, problem->traits).pack;
    const walk along = kernel == REDUCE_ALONG_PACKS ? p->reduced : p->kept;
    const walk other = kernel == REDUCE_ALONG_PACKS ? p->kept : p->reduced;
    return pack && p->offset[SOURCE] % pack == 0 && p->axes[along.first].length.value % pack == 0 &&
           walks_in_packs(p->axes, along, SOURCE, pack) &&
           (other.count == 1 || strides_align(p->axes, other, SOURCE, pack));
}

// Work-items go to the reduced axes as far as `wanted` asks, and as far as the outputs leave them
// idle.
static work_split split_group(const char *name, int kernel, int64_t wanted,
                              const reduce_problem *problem)
{
    const kernel_sizes sizes = size_kernel(problem->program, kernel, problem->traits);
    const int64_t group = sizes.group;
    const int64_t reduced_pack = sizes.outputs == 1 ? sizes.pack : 1;
    const int64_t most = larger(divide_up(problem->reduced.count, reduced_pack), 1);
    const int64_t needed = divide_up(problem->kept.count, sizes.outputs);

    int64_t kept = smaller(needed, group / clamp(wanted, 1, smaller(most, group)));
    // A few blocks should be equally full.
    if (needed < 8 * kept) kept = divide_up(needed, divide_up(needed, kept));
    return (work_split){name, kernel, kept, smaller(group / kept, most)};
}

// Elements that lie side by side before the reduced axes first leave a gap.
static int64_t span_of_row(const reduce_problem *problem)
{
    const layout_axis *row = &problem->reduced.axis[0];
    return row->length * larger(magnitude(row->stride[SOURCE]), 1);
}

static work_split choose_for_columns(const reduce_parameters *p, const reduce_problem *problem)
{
    const int kernel =
        reads_packs(p, problem, REDUCE_ACROSS_PACKS) ? REDUCE_ACROSS_PACKS : REDUCE_ACROSS;
    const int64_t wanted = power_of_two_below(divide_up(larger(p->reduced.count, 1), 32));
    return split_group("columns", kernel, smaller(wanted, 8), problem);
}

// Enough work-items along a row that a wave reads whole sectors, and more if rows are long.
static work_split choose_for_rows(const reduce_parameters *p, const reduce_problem *problem)
{
    const int64_t count = larger(p->reduced.count, 1), wave = problem->traits->wave_size;
    const int64_t most = problem->request->operation == OPERATOR_FIND ? wave : INT32_MAX;
    // Computing an element takes several loads, so there packs pay on shorter rows.
    if (count >= (problem->program.kernel ? 16 : 32) &&
        reads_packs(p, problem, REDUCE_ALONG_PACKS)) {
        const int64_t packs = count * problem->width / VECTOR_BYTES;
        const int64_t wanted = clamp(packs / 16, clamp(packs / 4, 1, 8), most);
        return split_group("rows", REDUCE_ALONG_PACKS, power_of_two_below(wanted), problem);
    }
    if (p->kept.count < FEW_OUTPUTS)
        return split_group("rows", REDUCE_ALONG, power_of_two_below(clamp(count / 32, wave, most)),
                           problem);

    // Where a short row is followed by a gap, the next outputs' rows fill it.
    const int64_t row = problem->reduced.axis[0].length;
    if (row <= wave && count / row >= ITEM_STEPS)
        return split_group("short rows", REDUCE_ACROSS, row, problem);

    const int64_t least = power_of_two_above(clamp(span_of_row(problem) / 4, 1, MIN_ROW_ITEMS));
    const int64_t wanted = power_of_two_below(clamp(count / ITEM_STEPS, least, most));
    return split_group("short rows", REDUCE_ACROSS, wanted, problem);
}

// A work-item that reads a row alone shares its cache lines with its neighbours only if rows are
// short.
static bool suits_one_item(const reduce_parameters *p, const reduce_problem *problem)
{
    const bool is_scattered =
        p->reduced_is_inner && span_of_row(problem) * problem->width > OWN_ROW_BYTES;
    return p->reduced.count <= OWN_ELEMENTS && !is_scattered;
}

static work_split choose_split(reduce_parameters *p, const reduce_problem *problem)
{
    if (suits_one_item(p, problem))
        return (work_split){"one lane", REDUCE_SHORT,
                            size_kernel(problem->program, REDUCE_SHORT, problem->traits).group, 1};
    if (p->reduced_is_inner) return choose_for_rows(p, problem);
    if (p->kept.count < FEW_OUTPUTS) return split_group("few outputs", REDUCE_ALONG, 1, problem);

    const int64_t run = contiguous_steps(p->axes, p->kept, SOURCE);
    if (run * problem->width >= SHORT_RUN_BYTES || problem->reduced.axis[0].stride[SOURCE] != run)
        return choose_for_columns(p, problem);
    p->reduced_is_inner = true;
    const int64_t least = power_of_two_below(clamp(MIN_ROW_ITEMS / run, 1, MIN_ROW_ITEMS));
    const int64_t wanted = clamp(p->reduced.count / ITEM_STEPS, least, larger(64 / run, least));
    return split_group("short columns", REDUCE_ACROSS, power_of_two_below(wanted), problem);
}

void plan_gpu_reduce(launch_plan *plan, const reduce_problem *problem)
{
    reduce_parameters *p = PARAMETERS(reduce_parameters, plan);
    const work_split split = choose_split(p, problem);
    const kernel_sizes sizes = size_kernel(problem->program, split.kernel, problem->traits);
    set_split(plan, split);

    p->blocks = make_divisor(divide_up(p->kept.count, split.kept * sizes.outputs));
    const int64_t units = problem->traits->compute_units, blocks = p->blocks.value;
    cut_chunks(p, problem, split.reduced * sizes.depth * (sizes.outputs > 1 ? 1 : sizes.pack),
               blocks >= units * ENOUGH_PER_UNIT ? 1 : units * GROUPS_PER_UNIT / blocks);
    plan->groups = p->blocks.value * p->chunks.value;
}

void plan_gpu_merge(launch_plan *plan, const reduce_problem *problem)
{
    const int64_t wanted = power_of_two_above(divide_up(problem->reduced.count, 16));
    const work_split split = split_group("merge", REDUCE_MERGE, wanted, problem);
    set_split(plan, split);
    plan->groups = divide_up(problem->kept.count, split.kept);
    PARAMETERS(reduce_parameters, plan)->blocks = make_divisor(plan->groups);
}
