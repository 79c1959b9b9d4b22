// The strategies for a scan on a CPU.
#include "base/integers.h"
#include "families/scan/problem.h"

enum {
    // A prefetcher needs a strip of columns this wide to get going.
    MIN_STRIP_BYTES = 1024,
    // Rows in a tile of columns. They are added one after the other.
    MAX_STRIP_ROWS = 128,
    CHUNKS_PER_THREAD = 8,
};

static int64_t strip_width(const scan_parameters *p, const scan_problem *problem, int64_t volume)
{
    const int64_t length = p->side[INNER].length, least = MIN_STRIP_BYTES / problem->result_width;
    const int64_t strips = divide_up(problem->traits->compute_units, p->rest.count);
    return smaller(length, smaller(round_up(divide_up(length, strips), least), volume));
}

// Both parts of a carry then take about equally many additions.
static int64_t balanced_period(const scan_side *along, int64_t additions_per_tile)
{
    const int64_t tiles = divide_up(along->piece_length, along->tile.value);
    int64_t period = 1;
    while (period * period * additions_per_tile < tiles)
        period *= 2;
    return period;
}

static int64_t count_channels(const scan_parameters *p)
{
    const bool is_inner = p->side[INNER].length > 1;
    const scan_side *first = &p->side[is_inner ? INNER : ALONG], *second = first + 1;
    const bool is_contiguous =
        first->stride[SOURCE] == 1 && second->stride[SOURCE] == first->length;
    return is_contiguous && first->length > 1 && first->length <= MAX_CHANNELS &&
                   first->tile.value == first->length
               ? first->length
               : 0;
}

void plan_cpu_scan(launch_plan *plan, const scan_problem *problem)
{
    scan_parameters *p = PARAMETERS(scan_parameters, plan);
    const kernel_sizes sizes = size_kernel(problem->program, SCAN_TILED, problem->traits);
    const int64_t length = problem->along.length, threads = problem->traits->compute_units;
    const bool columns = problem->inner_count > 0;
    choose_sides(p, problem, columns, !columns);

    const int64_t inner = strip_width(p, problem, sizes.volume);
    const bool across = inner >= MIN_LINES_ACROSS;
    const int64_t most_rows = power_of_two_below(sizes.volume / inner);
    const int64_t rows = smaller(length, columns ? smaller(most_rows, MAX_STRIP_ROWS) : most_rows);
    const int64_t outer = smaller(p->side[OUTER].length, sizes.volume / rows);
    const int64_t bundles = cut_tiles(p, inner, rows, outer);

    // Chunks are read twice, which pays only if half of the threads would be idle.
    const int64_t wanted = 2 * bundles <= threads ? threads * CHUNKS_PER_THREAD / bundles : 1;
    p->jobs = bundles * cut_lines(p, wanted);
    p->channels = count_channels(p);
    p->period = balanced_period(&p->side[ALONG], across ? rows : 1);

    const int64_t line_bytes = problem->result_width * p->side[ALONG].piece_length;
    const int64_t bytes = problem->lines.count * length * problem->result_width;
    p->streaming = bytes > problem->traits->cache_bytes / 2;
    p->share = share_jobs(plan, p->jobs, p->tile_lines * line_bytes, problem->traits);
    plan->kernel = SCAN_TILED;
    plan->strategy = columns ? "columns" : outer > 1 ? "short rows" : "rows";
}
