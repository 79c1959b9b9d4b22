#include "plan/reduce.h"

#include "base/integers.h"
#include "base/operators.h"
#include "plan/reduce_problem.h"

enum {
    // A lane adds at most this many rounds in a row, which bounds the rounding error of a sum.
    MAX_ROUNDS = 64,
    // With fewer rounds than this, setting up a chunk shows in the time.
    MIN_ROUNDS = 4,
};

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

void set_lanes(launch_plan *plan, lane_split lanes)
{
    plan->strategy = lanes.name;
    plan->kernel = lanes.kernel;
    plan->reduce.kept_lanes = make_divisor(lanes.kept);
    plan->reduce.reduced_lanes = make_divisor(lanes.reduced);
}

void cut_chunks(reduce_parameters *p, int64_t round, int64_t wanted)
{
    const int64_t rounds = larger(divide_up(p->reduced.count, round), 1);
    const int64_t chunks =
        larger(smaller(wanted, rounds / MIN_ROUNDS), divide_up(rounds, MAX_ROUNDS));
    const int64_t chunk_rounds = divide_up(rounds, chunks);
    p->chunk_length = chunk_rounds * round;
    p->chunks = make_divisor(divide_up(rounds, chunk_rounds));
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

    fill_walks(&plan->reduce, problem);
    plan->reduce.chunks = make_divisor(1);
    plan->reduce.chunk_length = chunks;
    (problem->traits->shape == SHAPE_GPU ? plan_gpu_merge : plan_cpu_merge)(plan, problem);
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

    fill_walks(&plan->first.reduce, &problem);
    (traits->shape == SHAPE_GPU ? plan_gpu_reduce : plan_cpu_reduce)(&plan->first, &problem);
    const int64_t chunks = plan->first.reduce.chunks.value;
    if (chunks == 1) return;

    const bool many_states = chunks * problem.kept.count > INT32_MAX / 2;
    begin_plan(&plan->merge, problem.program, wide || many_states, traits);
    plan->partial_bytes = chunks * problem.kept.count * state_bytes(reduction, source->type);
    plan_merge(&plan->merge, &problem, chunks);
}
