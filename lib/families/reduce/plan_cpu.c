// The strategies for a reduction on a CPU.
#include "base/integers.h"
#include "families/reduce/problem.h"
#include "families/reduce/tuning.h"

enum {
    // Lanes where an axis is short, such as a pixel's channels.
    PIXEL_LANES = 128,
    VECTOR_LANES = 8,
    FEW_OUTPUTS = 64,
    // A shorter row is not worth a vector loop of its own.
    SHORT_ROW = 16,
    // It costs more to begin a row whose elements are computed.
    SHORT_COMPUTED_ROW = 48,
    JOBS_PER_THREAD = 32,
};

// The lanes of a CPU must be evenly spaced, so they cover both kinds of axes only if the reduced
// one continues the kept one.
static work_split choose_split(const reduce_parameters *p, const reduce_problem *problem)
{
    const layout_axis kept = problem->kept.axis[0], reduced = problem->reduced.axis[0];
    const int64_t most = size_kernel(problem->program, REDUCE_ALONG, problem->traits).volume;

    const int64_t short_row = problem->program.kernel ? SHORT_COMPUTED_ROW : SHORT_ROW;
    if (p->reduced_is_inner && (reduced.length >= short_row || kept.length < reduced.length)) {
        const int64_t lanes =
            clamp(power_of_two_below(larger(problem->reduced.count / 8, 1)), SHORT_ROW,
                  tuned(&reduce_tuning, REDUCE_ROW_LANES, problem->width, problem->traits));
        return (work_split){"rows", REDUCE_ALONG, 1, clamp(reduced.length, 1, lanes)};
    }
    if (kept.length < FEW_OUTPUTS && problem->rows_adjoin) {
        const int64_t lanes = larger(power_of_two_below(PIXEL_LANES / kept.length), VECTOR_LANES);
        return (work_split){"few outputs", REDUCE_ALONG, kept.length,
                            clamp(reduced.length / 8, 1, lanes)};
    }
    if (p->reduced_is_inner)
        return (work_split){"short rows", REDUCE_ALONG, smaller(kept.length, PIXEL_LANES), 1};
    return (work_split){"columns", REDUCE_ALONG, smaller(kept.length, most), 1};
}

static int64_t count_channels(const reduce_parameters *p, const reduce_problem *problem)
{
    const layout_axis kept = problem->kept.axis[0], reduced = problem->reduced.axis[0];
    const bool are_pixels = problem->reduced.rank == 1 && reduced.stride[SOURCE] == 1 &&
                            kept.stride[SOURCE] == reduced.length && p->reduced_ways.value == 1;
    return are_pixels && reduced.length > 1 && reduced.length <= MAX_CHANNELS ? reduced.length : 0;
}

void plan_cpu_reduce(launch_plan *plan, const reduce_problem *problem)
{
    reduce_parameters *p = PARAMETERS(reduce_parameters, plan);
    const work_split split = choose_split(p, problem);
    const kernel_sizes sizes = size_kernel(problem->program, split.kernel, problem->traits);
    set_split(plan, split);
    p->channels = (int32_t)count_channels(p, problem);

    const int64_t row = problem->kept.axis[0].length;
    p->blocks = make_divisor(p->kept.count / row * divide_up(row, split.kept));
    const int64_t busy = (int64_t)problem->traits->compute_units * JOBS_PER_THREAD;
    cut_chunks(p, problem, split.reduced * sizes.depth, busy / p->blocks.value);

    const int64_t job_bytes =
        split.kept * smaller(p->chunk_length, p->reduced.count) * problem->width;
    p->share = share_jobs(plan, p->blocks.value * p->chunks.value, job_bytes, problem->traits);
}

void plan_cpu_merge(launch_plan *plan, const reduce_problem *problem)
{
    set_split(plan, (work_split){"merge", REDUCE_MERGE, 1, 1});
    PARAMETERS(reduce_parameters, plan)->share =
        share_jobs(plan, problem->kept.count, LINE_BYTES, problem->traits);
}
