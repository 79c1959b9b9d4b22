// The strategies for a sort on a CPU.
#include "base/integers.h"
#include "families/sort/plan.h"
#include "families/sort/tuning.h"

enum {
    // A run stays in the second-level cache.
    MAX_RUN_BYTES = 1 << 18,
    BIN_ELEMENTS = 64,
    MAX_BINS = 1 << 16,

    // Past these lengths, a network's steps cost more than a radix sort's passes.
    MAX_COMPACT_NETWORK = 4096,
    MAX_NETWORK = 2048,

    MIN_SHARE_ELEMENTS = 1 << 12,
};

int64_t longest_whole_line_on_cpu(signature program)
{
    return smaller(1 << POSITION_BITS, MAX_RUN_BYTES / program.width);
}

static int64_t most_items(signature program, const device_traits *traits)
{
    const int64_t per_thread = tuned(&sort_tuning, SORT_THREAD_ITEMS, program.width, traits);
    return smaller(per_thread * traits->compute_units, SMALL_GRID);
}

static sort_launch deal(int kernel, int64_t jobs, int64_t job_elements, int64_t items)
{
    const int64_t share =
        larger(divide_up(jobs, items), divide_up(MIN_SHARE_ELEMENTS, job_elements));
    return (sort_launch){kernel, divide_up(jobs, share), jobs, share};
}

static void plan_lanes(sort_plan *plan, const layout *lines, const device_traits *traits)
{
    sort_parameters *p = PARAMETERS(sort_parameters, &plan->common);
    const signature program = plan->common.program;
    const int64_t rows = p->room + p->room / 64 + 2;
    const int64_t line_bytes =
        p->room * (has_compact_keys(program) ? 4 : BENCH_BYTES(program.width));
    p->work_bytes = NETWORK_LANES * (4 * rows + line_bytes);
    plan->common.strategy = "networks";
    plan->launches[0] = deal(SORT_LANES, divide_up(lines->count, NETWORK_LANES),
                             NETWORK_LANES * p->length, most_items(program, traits));
}

static void plan_buckets(sort_plan *plan, const layout *lines, const device_traits *traits)
{
    sort_parameters *p = PARAMETERS(sort_parameters, &plan->common);
    sort_splitting *splitting = &p->splitting;
    const signature program = plan->common.program;
    const int64_t items = most_items(program, traits);
    const int64_t bucket = tuned(&sort_tuning, SORT_BUCKET_ELEMENTS, program.width, traits);
    const int64_t buckets = smaller(divide_up(p->length, bucket), MAX_BUCKETS);
    const int64_t bins = power_of_two_below(smaller(p->length / BIN_ELEMENTS, MAX_BINS));
    const int64_t chunks = smaller(divide_up(items, lines->count), buckets);
    splitting->buckets = (int32_t)buckets;
    splitting->bin_bits = __builtin_ctzll((uint64_t)bins);
    splitting->chunks = make_divisor(chunks);
    splitting->chunk_length = divide_up(p->length, chunks);
    splitting->table_length = round_up(SPAN_WORDS + (chunks + 1) * buckets + bins / 4, SPAN_WORDS);
    plan->table_bytes = lines->count * splitting->table_length * 8;
    p->work_bytes = p->room * (BENCH_BYTES(program.width) + (p->index_width ? 8 : 0));
    p->work_bytes = larger(p->work_bytes, buckets * (LINE_BYTES + 8)); // The scatter's stage.

    plan->common.strategy = "buckets";
    plan->launch_count = 5;
    plan->launches[0] = deal(SORT_SAMPLE, lines->count, bins, items);
    plan->launches[1] = deal(SORT_COUNT, lines->count * chunks, splitting->chunk_length, items);
    plan->launches[2] = deal(SORT_SCAN, lines->count, chunks * buckets, items);
    plan->launches[3] = deal(SORT_SCATTER, lines->count * chunks, splitting->chunk_length, items);
    plan->launches[4] = deal(SORT_BUCKETS, lines->count * buckets, bucket, items);
}

void plan_cpu_sort(sort_plan *plan, const layout *lines, const device_traits *traits)
{
    sort_parameters *p = PARAMETERS(sort_parameters, &plan->common);
    const signature program = plan->common.program;
    const int64_t longest_network = has_compact_keys(program) ? MAX_COMPACT_NETWORK : MAX_NETWORK;
    p->room = round_up(smaller(p->length, longest_whole_line_on_cpu(program)), LINE_BYTES / 4);
    if (plan->spare_bytes) {
        plan_buckets(plan, lines, traits);
    } else if (p->length <= longest_network && 2 * lines->count >= NETWORK_LANES) {
        plan_lanes(plan, lines, traits);
    } else {
        p->work_bytes = p->room * BENCH_BYTES(program.width);
        plan->common.strategy = "a line each";
        plan->launches[0] = deal(SORT_LINES, lines->count, p->length, most_items(program, traits));
    }
    p->work_bytes = round_up(p->work_bytes, LINE_BYTES);
    for (int launch = 0; launch < plan->launch_count; launch++)
        plan->workspace_bytes =
            larger(plan->workspace_bytes, plan->launches[launch].groups * p->work_bytes);
}
