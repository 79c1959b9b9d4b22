#include "families/count/plan.h"

#include "base/integers.h"
#include "view/array.h"

#include <string.h>

enum {
    GROUPS_PER_UNIT = 12,
    MAX_WINDOWS = 8,       // Reading the values more often is slower than global atomics.
    MAX_SHARE = 1 << 28,   // Of packs, so that a group's totals cannot overflow.
    ALIGNED_ROW_PACKS = 8, // A shorter row cannot spare a pack for its ragged start.

    ITEMS_PER_THREAD = 2,
    MIN_CPU_SHARE = 1 << 15,
    VALUES_PER_TOTAL = 2,    // With fewer, a work-item would not repay its plane.
    PLANES_BYTES = 32 << 10, // Several planes must fit the first-level cache.
};

static number_format format_of(const ndcl_array *array)
{
    if (!array) return (number_format){0};
    const type_info *info = describe_type(array->type);
    return (number_format){info->width, info->class == CLASS_FLOAT ? info->digits : 0,
                           info->class >= CLASS_SIGNED, info->class == CLASS_BOOL};
}

static void walk_in_packs(tally_parameters *p, layout all, int pack)
{
    const layout_axis row = all.axis[0];
    p->row_length = row.length;
    p->row_step[SOURCE] = row.stride[SOURCE];
    p->row_step[WEIGHT] = row.stride[WEIGHT];
    if (row.stride[SOURCE] == 1 && row.length >= (int64_t)ALIGNED_ROW_PACKS * pack)
        p->skew_mask = pack - 1;

    const int64_t skew = (all.offset[SOURCE] | stride_bits(&all, 1, SOURCE)) & p->skew_mask;
    const bool weights_align =
        !p->weight.width ||
        (row.stride[WEIGHT] == 1 && (all.offset[WEIGHT] - all.offset[SOURCE]) % pack == 0);
    if (all.rank == 1 && p->skew_mask && weights_align) p->whole_packs = (row.length + skew) / pack;
    all.axis[0] = (layout_axis){divide_up(row.length + (skew ? pack - 1 : 0), pack), {0}};
    p->all = walk_layout(&(axis_store){p->axes, 0}, &all);
}

// `words` are those of a slot.
static void share_local_memory(launch_plan *plan, int words, const device_traits *traits)
{
    tally_parameters *p = PARAMETERS(tally_parameters, plan);
    const kernel_sizes sizes = size_kernel(plan->program, plan->kernel, traits);
    const int64_t bins = larger(p->finder.bins, 1), room = sizes.volume / words;
    const int64_t windows = divide_up(bins, room);
    p->is_claimed = windows > MAX_WINDOWS;
    p->windows = p->is_claimed ? 1 : (int32_t)windows;
    p->slots = p->is_claimed ? sizes.volume / (words + 1) : (int32_t)divide_up(bins, windows);
    if (windows == 1)
        p->copy_bits =
            __builtin_ctzll((uint64_t)power_of_two_below(smaller(room / bins, MAX_COPIES)));
    plan->strategy = p->is_claimed ? "claimed" : windows > 1 ? "windows" : "local";

    const int64_t shares = divide_up((int64_t)traits->compute_units * GROUPS_PER_UNIT, p->windows);
    const int64_t round = (int64_t)sizes.depth * sizes.group;
    p->share = round_up(smaller(divide_up(p->all.count, shares), MAX_SHARE), round);
    plan->groups = divide_up(p->all.count, p->share) * p->windows;
}

static void tally_on_gpu(count_plan *plan, const layout *all, const device_traits *traits)
{
    tally_parameters *p = PARAMETERS(tally_parameters, &plan->tally);
    walk_in_packs(p, *all, size_kernel(plan->tally.program, COUNT_TALLY, traits).pack);
    if (p->weight.digits) {
        plan->peaks = plan->tally;
        plan->peaks.kernel = COUNT_PEAKS;
        share_local_memory(&plan->peaks, 1, traits);
    }
    share_local_memory(&plan->tally, p->weight.width ? LOCAL_SUM_WORDS : 1, traits);
}

static void tally_on_cpu(count_plan *plan, const layout *all, const device_traits *traits)
{
    tally_parameters *p = PARAMETERS(tally_parameters, &plan->tally);
    const int64_t items = p->totals.planes >> p->copy_bits;
    p->all = walk_layout(&(axis_store){p->axes, 0}, all);
    p->share = divide_up(all->count, items);
    plan->tally.groups = divide_up(all->count, p->share);
    plan->tally.strategy = "planes";
    if (!p->weight.digits) return;
    plan->peaks = plan->tally;
    PARAMETERS(tally_parameters, &plan->peaks)->pass = RAISES_PEAKS;
    if (p->totals.planes == 1 || !p->finder.bins) return;
    plan->join = plan->tally;
    tally_parameters *join = PARAMETERS(tally_parameters, &plan->join);
    join->pass = JOINS_PEAKS;
    join->share = share_jobs(&plan->join, p->finder.bins,
                             p->totals.planes * (int64_t)sizeof(uint32_t), traits);
}

static void lay_out_totals(launch_plan *tally, int64_t values, int64_t bins,
                           const device_traits *traits)
{
    tally_parameters *p = PARAMETERS(tally_parameters, tally);
    const bool on_cpu = traits->shape == SHAPE_CPU;
    totals_layout *totals = &p->totals;
    *totals = (totals_layout){p->weight.width                 ? SUM_WORDS
                              : on_cpu || tally->program.wide ? 2
                                                              : 1,
                              1, bins, 0};
    if (on_cpu) {
        // One more takes the values that have no bin. No two planes share a cache line.
        totals->plane_bins = round_up(bins + 1, LINE_BYTES / sizeof(uint64_t));
        const int64_t plane_bytes = totals->plane_bins * totals->words * (int64_t)sizeof(uint32_t);
        const int64_t planes = power_of_two_below(clamp(PLANES_BYTES / plane_bytes, 1, MAX_PLANES));
        const int64_t worthwhile = values / larger(MIN_CPU_SHARE, VALUES_PER_TOTAL * bins);
        p->copy_bits = __builtin_ctzll((uint64_t)planes);
        totals->planes =
            planes * clamp(worthwhile, 1, (int64_t)traits->compute_units * ITEMS_PER_THREAD);
    }
    totals->first_peak = totals->planes * totals->plane_bins * totals->words;
}

// Gives each of a GPU's work-items one job. Returns the share of a CPU's.
static int64_t deal_jobs(launch_plan *plan, int kernel, int64_t jobs, int64_t job_bytes,
                         const device_traits *traits)
{
    plan->kernel = kernel;
    if (traits->shape == SHAPE_CPU) return jobs ? share_jobs(plan, jobs, job_bytes, traits) : 0;
    plan->groups = divide_up(jobs, size_kernel(plan->program, kernel, traits).group);
    return 0;
}

static void plan_ends(count_plan *plan, const count_request *request, const device_traits *traits)
{
    const tally_parameters *tally = PARAMETERS(tally_parameters, &plan->tally);
    const totals_layout totals = tally->totals;
    const int64_t words =
        totals.first_peak + (tally->weight.digits ? totals.planes * totals.plane_bins : 0);
    const int64_t edges = request->checks_edges ? request->finder.bins + 1 : 0;
    plan->scratch_bytes = words * (int64_t)sizeof(uint32_t);
    *PARAMETERS(clear_parameters, &plan->clear) = (clear_parameters){
        deal_jobs(&plan->clear, COUNT_CLEAR, larger(words, edges), sizeof(uint32_t), traits), words,
        request->finder.first_edge, edges, request->range};

    const ndcl_array *result = request->result;
    const int64_t bins = result->shape[0], bin_bytes = plan->scratch_bytes / larger(bins, 1);
    *PARAMETERS(finish_parameters, &plan->finish) =
        (finish_parameters){bins,
                            request->finder.bins,
                            deal_jobs(&plan->finish, COUNT_FINISH, bins, bin_bytes, traits),
                            result->offset,
                            result->strides[0],
                            tally->weight,
                            format_of(result),
                            totals};
}

void plan_count(count_plan *plan, const count_request *request, const device_traits *traits)
{
    // The order of the values makes no difference, so they are read in that of their memory.
    layout all;
    const ndcl_array *const operands[COLUMNS] = {
        [SOURCE] = request->source, [WEIGHT] = request->weights};
    gather_axes(&all, operands, every_axis(request->source->rank));
    face_forwards(&all, SOURCE);
    canonicalise(&all, SOURCE);

    const int64_t bins = request->finder.bins;
    const bool wide = needs_wide_indices(&all) || bins > NARROW_LIMIT / 2;
    begin_plan(&plan->tally, count_signature(request->source->type, request->weights), wide,
               traits);
    plan->clear = plan->peaks = plan->join = plan->finish = plan->tally;
    plan->tally.kernel = COUNT_TALLY;

    tally_parameters *p = PARAMETERS(tally_parameters, &plan->tally);
    *p =
        (tally_parameters){.offset = {[SOURCE] = all.offset[SOURCE], [WEIGHT] = all.offset[WEIGHT]},
                           .finder = request->finder,
                           .weight = format_of(request->weights),
                           .range = request->range};
    lay_out_totals(&plan->tally, all.count, bins, traits);
    plan_ends(plan, request, traits);
    if (!all.count || (!bins && request->finder.method != BIN_BY_VALUE)) return;
    if (traits->shape == SHAPE_CPU)
        tally_on_cpu(plan, &all, traits);
    else
        tally_on_gpu(plan, &all, traits);
}

void plan_edge_piece(launch_plan *plan, signature program, const char *table, int64_t first,
                     int64_t bytes, const device_traits *traits)
{
    begin_plan(plan, program, false, traits);
    plan->kernel = COUNT_PLACE_EDGES;
    plan->groups = 1;
    edge_parameters *p = PARAMETERS(edge_parameters, plan);
    p->first_word = first / (int64_t)sizeof *p->words;
    p->count = divide_up(bytes, sizeof *p->words);
    memcpy(p->words, table + first, (size_t)bytes);
}
