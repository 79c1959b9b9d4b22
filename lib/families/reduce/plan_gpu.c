// The strategies for a reduction on a GPU.
#include "base/integers.h"
#include "families/reduce/problem.h"
#include "families/reduce/tuning.h"

enum {
    // Chunks of rows leave few states to merge, so there may be more, down to about this size.
    GROUP_BYTES = 32 << 10,
    // A shorter run of channels would not repay sorting its totals out.
    INTERLEAVED_BYTES = 16 << 10,
    // With this many, a second launch to merge chunks would cost more than it gains.
    ENOUGH_PER_UNIT = 12,
    // Fewer than this would leave most of a work-item's totals idle.
    FEW_OUTPUTS = 3,
    // Work-items side by side along a shorter kept run would use a part of each cache line.
    SHORT_RUN_BYTES = 64,
    // With fewer along a row, one load of a wave touches too many cache lines.
    MIN_ROW_ITEMS = 4,
    // More along a row would read far past an early match, and fewer search a whole row more
    // slowly.
    SEARCH_ITEMS = 32,
    // The most that a work-item reduces alone: in all, and along a contiguous row.
    OWN_ELEMENTS = 12,
    OWN_ROW_BYTES = 32,
    // Positions that a work-item should take, to outweigh its setting up and combining.
    ITEM_STEPS = 16,
};

// Wider elements are read as fast one at a time.
static bool takes_ragged_columns(const reduce_problem *problem)
{
    return problem->width < 4 && !problem->program.kernel;
}

// Says whether the kernel can read the first axis of its walk in packs, and if so pads that to
// whole ones. An array's rows may be ragged, if they are long enough to repay that.
static bool take_packs(reduce_parameters *p, const reduce_problem *problem, int kernel)
{
    const int pack = size_kernel(problem->program, kernel, problem->traits).pack;
    const bool is_reduced = kernel == REDUCE_ALONG_PACKS;
    walk *along = is_reduced ? &p->reduced : &p->kept;
    const walk other = is_reduced ? p->kept : p->reduced;
    walk_axis *row = &p->axes[along->first];
    const int64_t length = row->length.value;
    if (!pack || row->stride[SOURCE] != 1) return false;
    if (p->offset[SOURCE] % pack == 0 && length % pack == 0 &&
        walks_in_packs(p->axes, *along, SOURCE, pack) &&
        (other.count == 1 || strides_align(p->axes, other, SOURCE, pack)))
        return true;

    const int64_t least_packs = !is_reduced ? 1 : problem->width < 4 ? 2 : 4;
    const bool may_be_ragged =
        is_reduced ? takes_ragged_rows(problem->program) : takes_ragged_columns(problem);
    if (!may_be_ragged || length < least_packs * pack) return false;
    p->row_length = length;
    row->length = make_divisor(round_up(length + (is_reduced ? pack - 1 : 0), pack));
    along->count = along->count / length * row->length.value;
    return true;
}

// Work-items go to the reduced axes as far as `wanted` asks, and as far as the outputs leave them
// idle.
static work_split split_group(const char *name, int kernel, int64_t wanted,
                              const reduce_parameters *p, const reduce_problem *problem)
{
    const kernel_sizes sizes = size_kernel(problem->program, kernel, problem->traits);
    const int64_t group = sizes.group;
    const int64_t reduced_pack = sizes.outputs == 1 ? sizes.pack : 1;
    const int64_t most = larger(divide_up(p->reduced.count, reduced_pack), 1);
    const int64_t needed = divide_up(p->kept.count, sizes.outputs);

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

static work_split choose_for_columns(reduce_parameters *p, const reduce_problem *problem)
{
    const int kernel =
        take_packs(p, problem, REDUCE_ACROSS_PACKS) ? REDUCE_ACROSS_PACKS : REDUCE_ACROSS;
    const int64_t wanted = power_of_two_below(divide_up(larger(p->reduced.count, 1), 32));
    return split_group("columns", kernel, smaller(wanted, 8), p, problem);
}

// Enough work-items along a row that a wave reads whole sectors, and more if rows are long.
static work_split choose_for_rows(reduce_parameters *p, const reduce_problem *problem)
{
    const int64_t count = larger(p->reduced.count, 1);
    const int64_t wave = tuned(&reduce_tuning, REDUCE_ROW_ITEMS, problem->width, problem->traits);
    const int64_t most = problem->request->operation == OPERATOR_FIND ? SEARCH_ITEMS : INT32_MAX;
    // Computing an element takes several loads, so there packs pay on shorter rows.
    if (count >= (problem->program.kernel ? 16 : 32) &&
        take_packs(p, problem, REDUCE_ALONG_PACKS)) {
        const int64_t packs = p->reduced.count * problem->width / VECTOR_BYTES;
        const int64_t wanted = clamp(packs / 16, clamp(packs / 4, 1, 16), most);
        return split_group("rows", REDUCE_ALONG_PACKS, power_of_two_below(wanted), p, problem);
    }
    if (p->kept.count < FEW_OUTPUTS)
        return split_group("rows", REDUCE_ALONG,
                           power_of_two_below(clamp(count / 32, smaller(wave, most), most)), p,
                           problem);

    // Where a short row is followed by a gap, the next outputs' rows fill it.
    const int64_t row = problem->reduced.axis[0].length;
    if (row <= wave && count / row >= ITEM_STEPS)
        return split_group("short rows", REDUCE_ACROSS, row, p, problem);

    const int64_t least = power_of_two_above(clamp(span_of_row(problem) / 4, 1, MIN_ROW_ITEMS));
    const int64_t wanted = power_of_two_below(clamp(count / ITEM_STEPS, least, most));
    return split_group("short rows", REDUCE_ACROSS, wanted, p, problem);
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
    if (p->kept.count < FEW_OUTPUTS) return split_group("few outputs", REDUCE_ALONG, 1, p, problem);

    const int64_t run = contiguous_steps(p->axes, p->kept, SOURCE);
    const int64_t enough = takes_ragged_columns(problem) ? ACROSS_BYTES : SHORT_RUN_BYTES;
    if (run * problem->width >= enough || problem->reduced.axis[0].stride[SOURCE] != run)
        return choose_for_columns(p, problem);
    p->reduced_is_inner = true;
    const int64_t least = power_of_two_below(clamp(MIN_ROW_ITEMS / run, 1, MIN_ROW_ITEMS));
    const int64_t wanted = clamp(p->reduced.count / ITEM_STEPS, least, larger(64 / run, least));
    return split_group("short columns", REDUCE_ACROSS, power_of_two_below(wanted), p, problem);
}

static int64_t wanted_chunks(int64_t blocks, const reduce_problem *problem, bool along_rows)
{
    const int64_t units = problem->traits->compute_units;
    const int64_t usual =
        units * tuned(&reduce_tuning, REDUCE_UNIT_GROUPS, problem->width, problem->traits);
    const int64_t bytes = problem->kept.count * problem->reduced.count * problem->width;
    if (blocks >= units * ENOUGH_PER_UNIT) return 1;
    return (along_rows ? clamp(bytes / GROUP_BYTES, usual, 2 * usual) : usual) / blocks;
}

// A run is cut as if its vectors were the elements of each output, one from each work-item.
static bool plan_interleaved(launch_plan *plan, const reduce_problem *problem)
{
    reduce_parameters *p = PARAMETERS(reduce_parameters, plan);
    if (problem->program.kernel || !problem->rows_adjoin) return false;
    const kernel_sizes sizes = size_kernel(problem->program, REDUCE_INTERLEAVED, problem->traits);
    const layout_axis channels = problem->kept.axis[0];
    const int64_t pixels = problem->reduced.axis[0].length, run = pixels * channels.length;
    if (!sizes.pack || channels.stride[SOURCE] != 1 || channels.length > sizes.group ||
        run * problem->width < INTERLEAVED_BYTES || p->reduced.count == 0)
        return false;

    const int64_t ways = sizes.group / channels.length, runs = p->reduced.count / pixels;
    set_split(plan, (work_split){"interleaved", REDUCE_INTERLEAVED, channels.length, ways});
    p->blocks = make_divisor(p->kept.count / channels.length);
    p->reduced.count = pixels + divide_up(sizes.pack - 1, channels.length);
    cut_chunks(p, problem, ways * sizes.pack * sizes.depth,
               wanted_chunks(p->blocks.value * runs, problem, true));
    p->axes[p->reduced.first] = (walk_axis){.length = p->chunks};
    p->reduced.count = p->chunks.value * runs;
    p->chunks = make_divisor(p->reduced.count);
    p->chunk_length *= channels.length;
    p->row_length = run;
    p->reduced_is_inner = true;
    plan->groups = p->blocks.value * p->chunks.value;
    return true;
}

void plan_gpu_reduce(launch_plan *plan, const reduce_problem *problem)
{
    if (plan_interleaved(plan, problem)) return;
    reduce_parameters *p = PARAMETERS(reduce_parameters, plan);
    const work_split split = choose_split(p, problem);
    const kernel_sizes sizes = size_kernel(problem->program, split.kernel, problem->traits);
    set_split(plan, split);

    p->blocks = make_divisor(divide_up(p->kept.count, split.kept * sizes.outputs));
    cut_chunks(p, problem, split.reduced * sizes.depth * (sizes.outputs > 1 ? 1 : sizes.pack),
               wanted_chunks(p->blocks.value, problem, p->reduced_is_inner));
    plan->groups = p->blocks.value * p->chunks.value;
}

void plan_gpu_merge(launch_plan *plan, const reduce_problem *problem)
{
    const int64_t wanted = power_of_two_above(divide_up(problem->reduced.count, 16));
    const reduce_parameters *p = PARAMETERS(reduce_parameters, plan);
    const work_split split = split_group("merge", REDUCE_MERGE, wanted, p, problem);
    set_split(plan, split);
    plan->groups = divide_up(problem->kept.count, split.kept);
    PARAMETERS(reduce_parameters, plan)->blocks = make_divisor(plan->groups);
}
