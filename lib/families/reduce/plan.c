#include "families/reduce/plan.h"

#include "base/integers.h"
#include "families/reduce/problem.h"

#include <string.h>

enum {
    // A search's first pass reads this much, which takes about as long as launching it.
    FIRST_PASS_BYTES = 32 << 20,
    PASS_GROWTH = 8,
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
    p->first_index = problem->reduced.offset[TARGET];
    for (int column = SOURCE; column <= THIRD; column++)
        p->offset[column] = problem->kept.offset[column] + problem->reduced.offset[column];
    p->in_index_order = contiguous_steps(p->axes, p->reduced, TARGET) == p->reduced.count;
    p->has_third = problem->request->third != NULL;
    p->arguments = problem->request->arguments;
}

// The partial states form a dense array of (chunks, outputs), to be reduced over its first axis.
// The outputs are those of the first launch's walk, which may be padded.
static void plan_merge(launch_plan *plan, reduce_problem *problem, const reduce_parameters *first)
{
    const int64_t chunks = first->chunks.value;
    int64_t stride = 1;
    for (int axis = 0; axis < problem->kept.rank; axis++) {
        problem->kept.axis[axis].stride[SOURCE] = stride;
        stride *= first->axes[first->kept.first + axis].length.value;
    }
    problem->kept.offset[SOURCE] = 0;
    problem->reduced = (layout){1, chunks, {0}, {{chunks, {[SOURCE] = stride}}}};

    fill_walks(PARAMETERS(reduce_parameters, plan), problem);
    PARAMETERS(reduce_parameters, plan)->chunks = make_divisor(1);
    PARAMETERS(reduce_parameters, plan)->chunk_length = chunks;
    (problem->traits->shape == SHAPE_GPU ? plan_gpu_merge : plan_cpu_merge)(plan, problem);
}

// An imaginary array whose offsets are the indices that argmin, argmax and find report.
static void number_elements(ndcl_array *indices, const reduce_request *request)
{
    int64_t stride = 1;
    indices->offset = 0;
    for (int axis = request->source->rank - 1; axis >= 0; axis--) {
        indices->strides[axis] = stride;
        if (has_axis(request->axes, axis)) stride *= request->source->shape[axis];
    }
}

// A search runs forwards through the indices, and all else forwards through memory.
static void lay_out(reduce_problem *problem)
{
    const reduce_request *request = problem->request;
    const bool searches = request->operation == OPERATOR_FIND;
    const ndcl_array *operands[COLUMNS] = {request->result, request->source, request->third};
    gather_axes(&problem->kept, operands, ~request->axes);
    face_forwards(&problem->kept, SOURCE);
    canonicalise(&problem->kept, SOURCE);

    ndcl_array indices;
    number_elements(&indices, request);
    operands[TARGET] = describe_reduction(request->operation)->needs_indices ? &indices : NULL;
    if (!searches) operands[THIRD] = NULL;
    gather_axes(&problem->reduced, operands, request->axes);
    memset(problem->reduced.offset, 0, sizeof problem->reduced.offset);
    if (!searches) face_forwards(&problem->reduced, SOURCE);
    canonicalise(&problem->reduced, SOURCE);

    const layout_axis kept = problem->kept.axis[0], reduced = problem->reduced.axis[0];
    problem->rows_adjoin = reduced.stride[SOURCE] == kept.length * kept.stride[SOURCE] &&
                           (!searches || reduced.stride[THIRD] == kept.length * kept.stride[THIRD]);
}

// Narrows the axis along which the index grows slowest to the pass that starts there. Returns
// where the next starts.
static int64_t cut_pass(reduce_problem *problem, int64_t start)
{
    layout *reduced = &problem->reduced;
    int order[MAX_AXES];
    order_axes(reduced, TARGET, order);
    layout_axis *outer = &reduced->axis[order[reduced->rank - 1]];
    const int64_t length = outer->length, per_step = reduced->count / length;
    const int64_t step_bytes = per_step * problem->kept.count * problem->width;
    int64_t end = start ? start * PASS_GROWTH
                        : round_up(divide_up(FIRST_PASS_BYTES, larger(step_bytes, 1)), 16);
    if (end >= length / 4) end = length;

    for (int column = 0; column < COLUMNS; column++)
        reduced->offset[column] += start * outer->stride[column];
    outer->length = end - start;
    reduced->count = per_step * outer->length;
    return end < length ? end : 0;
}

static void plan_first(launch_plan *plan, const reduce_problem *problem, bool wide)
{
    begin_plan(plan, problem->program, wide, problem->traits);
    if (problem->kept.count == 0) return;
    fill_walks(PARAMETERS(reduce_parameters, plan), problem);
    (problem->traits->shape == SHAPE_GPU ? plan_gpu_reduce : plan_cpu_reduce)(plan, problem);
    // Padding lengthens the walks.
    const reduce_parameters *p = PARAMETERS(reduce_parameters, plan);
    plan->program.wide |= problem->traits->shape == SHAPE_GPU &&
                          larger(p->kept.count, p->reduced.count) > NARROW_LIMIT;
}

void plan_pass(reduce_plan *plan, reduce_problem *problem, int64_t pass, bool wide)
{
    const reduce_parameters *p = PARAMETERS(reduce_parameters, &plan->first);
    plan_first(&plan->first, problem, wide);
    plan->merge.groups = plan->partial_bytes = plan->next_pass = 0;
    const bool stops_alone = p->in_index_order && p->chunks.value == 1;
    if (problem->request->operation == OPERATOR_FIND && p->reduced.count > 0 && !stops_alone) {
        plan->next_pass = cut_pass(problem, pass);
        plan_first(&plan->first, problem, wide);
    }
    PARAMETERS(reduce_parameters, &plan->first)->resumes = pass > 0;
    if (p->chunks.value <= 1) return;

    // The two launches share states, so they must agree on the width of an index.
    const int64_t states = p->chunks.value * p->kept.count;
    plan->first.program.wide |= problem->traits->shape == SHAPE_GPU && states > INT32_MAX / 2;
    plan->partial_bytes = states * state_bytes(problem->program.operation, problem->program.type);
    begin_plan(&plan->merge, problem->program, plan->first.program.wide, problem->traits);
    plan_merge(&plan->merge, problem, p);
    PARAMETERS(reduce_parameters, &plan->merge)->resumes = pass > 0;
}

void plan_reduce(reduce_plan *plan, const reduce_request *request, int64_t pass,
                 const device_traits *traits)
{
    reduce_problem problem;
    problem.request = request;
    const bool by_array = request->operation == OPERATOR_FIND && request->third;
    problem.program = reduce_signature(by_array ? OPERATOR_FIND_BY_ARRAY : request->operation,
                                       request->source->type);
    problem.width = input_width(problem.program);
    problem.traits = traits;
    lay_out(&problem);
    plan_pass(plan, &problem, pass, needs_wide_sum(&problem.kept, &problem.reduced));
}
