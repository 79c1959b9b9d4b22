#include "plan/reduce.h"

#include "base/integers.h"
#include "base/operators.h"

enum {
    // A lane adds at most this many rounds in a row, which bounds the rounding error of a sum.
    MAX_ROUNDS = 64,
    // With fewer rounds than this, setting up a work-group shows in the time.
    MIN_ROUNDS = 4,
    // Several times the work-groups that a compute unit holds, so that the last ones matter little.
    GROUPS_PER_UNIT = 32,
    // A CPU's lanes along a reduced axis. Each is a total to combine at the end.
    CPU_REDUCED_LANES = 64,
    // A shorter row is not worth a vector loop of its own.
    CPU_SHORT_ROW = 16,
};

typedef struct {
    layout kept;
    layout reduced;
    signature program;
    int width;
    const device_traits *traits;
} reduce_problem;

// How a work-group's lanes are split.
typedef struct {
    const char *name;
    int kernel;
    int64_t kept;
    int64_t reduced;
} lane_split;

static int64_t inner_stride(const layout *all)
{
    const int64_t stride = magnitude(all->axis[0].stride[SOURCE]);
    return all->count > 1 && stride ? stride : INT64_MAX;
}

static bool reduced_is_inner(const reduce_problem *problem)
{
    return inner_stride(&problem->reduced) < inner_stride(&problem->kept);
}

static void fill_walks(reduce_parameters *p, const reduce_problem *problem)
{
    axis_store store = {p->axes, 0};
    p->kept = walk_layout(&store, &problem->kept);
    p->reduced = walk_layout(&store, &problem->reduced);
    p->reduced_is_inner = reduced_is_inner(problem);
    p->offset[TARGET] = problem->kept.offset[TARGET];
    p->offset[SOURCE] = problem->kept.offset[SOURCE] + problem->reduced.offset[SOURCE];
}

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

static lane_split choose_gpu_lanes(const reduce_parameters *p, const reduce_problem *problem)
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

// The lanes of a CPU must be evenly spaced, so they cover both kinds of axes only if the reduced
// one continues the kept one.
static lane_split choose_cpu_lanes(const reduce_parameters *p, const reduce_problem *problem)
{
    const layout_axis kept = problem->kept.axis[0], reduced = problem->reduced.axis[0];
    const int64_t most = size_kernel(problem->program, REDUCE_ALONG, problem->traits).volume;

    if (p->reduced_is_inner && (reduced.length >= CPU_SHORT_ROW || kept.length < reduced.length)) {
        const int64_t lanes = clamp(power_of_two_below(larger(problem->reduced.count / 8, 1)),
                                    CPU_SHORT_ROW, CPU_REDUCED_LANES);
        return (lane_split){"rows", REDUCE_ALONG, 1, clamp(reduced.length, 1, lanes)};
    }
    if (kept.length < CPU_REDUCED_LANES &&
        reduced.stride[SOURCE] == kept.length * kept.stride[SOURCE]) {
        const int64_t lanes = smaller(power_of_two_below(most / kept.length), CPU_REDUCED_LANES);
        return (lane_split){"few outputs", REDUCE_ALONG, kept.length,
                            clamp(reduced.length / 8, 1, lanes)};
    }
    if (p->reduced_is_inner)
        return (lane_split){"short rows", REDUCE_ALONG, smaller(kept.length, 128), 1};
    return (lane_split){"columns", REDUCE_ALONG, smaller(kept.length, most), 1};
}

// Cuts the reduced elements so that the device is busy and no lane adds for too long.
static void cut_chunks(reduce_parameters *p, int64_t round, const device_traits *traits)
{
    const int64_t rounds = larger(divide_up(p->reduced.count, round), 1);
    const int64_t busy = (int64_t)traits->compute_units * GROUPS_PER_UNIT;
    const int64_t for_speed = smaller(busy / p->blocks.value, rounds / MIN_ROUNDS);
    const int64_t chunks = larger(for_speed, divide_up(rounds, MAX_ROUNDS));
    const int64_t chunk_rounds = divide_up(rounds, chunks);
    p->chunk_length = chunk_rounds * round;
    p->chunks = make_divisor(divide_up(rounds, chunk_rounds));
}

static void set_lanes(launch_plan *plan, lane_split lanes)
{
    plan->strategy = lanes.name;
    plan->kernel = lanes.kernel;
    plan->reduce.kept_lanes = make_divisor(lanes.kept);
    plan->reduce.reduced_lanes = make_divisor(lanes.reduced);
}

static void plan_first(launch_plan *plan, const reduce_problem *problem)
{
    const device_traits *traits = problem->traits;
    const bool on_cpu = traits->shape == SHAPE_CPU;
    reduce_parameters *p = &plan->reduce;
    fill_walks(p, problem);

    const lane_split lanes = on_cpu ? choose_cpu_lanes(p, problem) : choose_gpu_lanes(p, problem);
    const kernel_sizes sizes = size_kernel(problem->program, lanes.kernel, traits);
    set_lanes(plan, lanes);

    const int64_t row = problem->kept.axis[0].length;
    p->blocks = make_divisor(on_cpu ? p->kept.count / row * divide_up(row, lanes.kept)
                                    : divide_up(p->kept.count, lanes.kept * sizes.outputs));
    cut_chunks(p, lanes.reduced * sizes.depth * (sizes.outputs > 1 ? 1 : sizes.pack), traits);

    plan->groups = p->blocks.value * p->chunks.value;
    if (on_cpu) {
        const int64_t job_bytes =
            lanes.kept * smaller(p->chunk_length, p->reduced.count) * problem->width;
        p->share = share_jobs(plan, plan->groups, job_bytes, traits);
    }
}

// The partial states form a dense array of (chunks, outputs), to be reduced over its first axis.
static void plan_merge(launch_plan *plan, reduce_problem *problem, int64_t chunks)
{
    int64_t stride = 1;
    for (int axis = 0; axis < problem->kept.rank; axis++) {
        problem->kept.axis[axis].stride[SOURCE] = stride;
        stride *= problem->kept.axis[axis].length;
    }
    problem->kept.offset[SOURCE] = 0;
    problem->reduced = (layout){1, chunks, {0}, {{chunks, {[SOURCE] = stride}}}};

    reduce_parameters *p = &plan->reduce;
    fill_walks(p, problem);
    const int64_t wanted = smaller(power_of_two_above(divide_up(chunks, 4)), 32);
    const lane_split lanes = problem->traits->shape == SHAPE_CPU
                                 ? (lane_split){"merge", REDUCE_MERGE, 1, 1}
                                 : split_lanes("merge", REDUCE_MERGE, wanted, problem);
    set_lanes(plan, lanes);
    p->blocks = make_divisor(divide_up(p->kept.count, lanes.kept));
    p->chunks = make_divisor(1);
    p->chunk_length = chunks;

    plan->groups = p->blocks.value;
    if (problem->traits->shape == SHAPE_CPU)
        p->share = share_jobs(plan, p->kept.count, LINE_BYTES, problem->traits);
}

void plan_reduce(reduce_plan *plan, ndcl_reduction reduction, const ndcl_array *result,
                 const ndcl_array *source, axis_set axes, const device_traits *traits)
{
    reduce_problem problem;
    problem.program = reduce_signature(reduction, source->type);
    problem.width = input_width(problem.program);
    problem.traits = traits;

    gather_axes(&problem.kept, (const ndcl_array *[COLUMNS]){result, source}, ~axes);
    gather_axes(&problem.reduced, (const ndcl_array *[COLUMNS]){NULL, source}, axes);
    problem.reduced.offset[SOURCE] = 0;
    face_forwards(&problem.kept, SOURCE);
    face_forwards(&problem.reduced, SOURCE);
    canonicalise(&problem.kept, SOURCE);
    canonicalise(&problem.reduced, SOURCE);

    // Kernels add the two layouts' offsets to a pointer one after the other, never to each other.
    const bool wide = needs_wide_indices(&problem.kept) || needs_wide_indices(&problem.reduced);
    begin_plan(&plan->first, problem.program, wide, traits);
    plan->merge.groups = 0;
    plan->partial_bytes = 0;
    if (problem.kept.count == 0) return;

    plan_first(&plan->first, &problem);
    const int64_t chunks = plan->first.reduce.chunks.value;
    if (chunks == 1) return;

    const bool many_states = chunks * problem.kept.count > INT32_MAX / 2;
    begin_plan(&plan->merge, problem.program, wide || many_states, traits);
    plan->partial_bytes = chunks * problem.kept.count * state_bytes(reduction, source->type);
    plan_merge(&plan->merge, &problem, chunks);
}
