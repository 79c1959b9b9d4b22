#include "families/map_reduce/plan.h"

#include "base/integers.h"
#include "base/types.h"
#include "families/map/axis.h"
#include "families/reduce/problem.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

// Along reduced axes, the result's strides are those of a search's index.
enum { RESULT };

// The kept or the reduced axes, the innermost first, with a stride for each parameter.
typedef struct {
    int rank;
    int64_t result_offset;
    map_axis axis[MAX_AXES];
} axis_list;

typedef struct {
    const map_reduce_request *request;
    const ndcl_kernel *kernel;
    int count; // Of parameters.
    int leader;
    bool searches;
    int64_t *offset;
    axis_list kept, reduced;
} full_problem;

static bool repeats_along_results(const map_request *operands, int n)
{
    for (int axis = 0; axis < operands->shape.rank; axis++) {
        if (operands->shape.length[axis] > 1 && operands->operands[RESULT].strides[axis] == 1)
            return operands->operands[n].strides[axis] == 0;
    }
    return false;
}

// The input of which the most bytes are distinct. But one that neighbouring results share, as a
// point's distances to some centres do, stays in the cache if another input leads.
static int choose_leader(const map_request *operands)
{
    const kernel_declaration *all = &operands->program.kernel->declared;
    int leader = 0;
    double most = -INFINITY;
    for (int n = RESULT + 1; n < all->argument_count; n++) {
        if (!all->parameters[n].is_mapped) continue;
        double bytes = describe_type(parameter_type(operands->program, n))->width;
        for (int axis = 0; axis < operands->shape.rank; axis++)
            bytes *= operands->operands[n].strides[axis] ? (double)operands->shape.length[axis] : 1;
        if (repeats_along_results(operands, n)) bytes = -1 / bytes;
        if (bytes <= most) continue;
        leader = n;
        most = bytes;
    }
    return leader;
}

static void move_along(full_problem *problem, axis_list *list, const map_axis *axis, int64_t steps)
{
    list->result_offset += steps * axis->stride[RESULT];
    for (int n = RESULT + 1; n < problem->count; n++)
        problem->offset[n] += steps * axis->stride[n];
}

static void flip(full_problem *problem, axis_list *list, map_axis *axis)
{
    move_along(problem, list, axis, larger(axis->length - 1, 0));
    for (int n = 0; n < problem->count; n++)
        axis->stride[n] = -axis->stride[n];
}

static int64_t sort_key(const full_problem *problem, const map_axis *axis)
{
    return axis->stride[problem->leader] ? magnitude(axis->stride[problem->leader]) : INT64_MAX;
}

static void insert_axis(const full_problem *problem, axis_list *list, const map_axis *axis)
{
    int place = list->rank++;
    for (; place > 0 && sort_key(problem, &list->axis[place - 1]) > sort_key(problem, axis);
         place--)
        list->axis[place] = list->axis[place - 1];
    list->axis[place] = *axis;
}

// What gives indices runs through those, from the end for the last match. All else runs forwards
// through the leader's memory. Returns the count of reduced elements.
static int64_t lay_out(full_problem *problem)
{
    const map_request *operands = &problem->request->operands;
    int64_t reduced_count = 1;
    for (int number = (int)operands->shape.rank - 1; number >= 0; number--) {
        const bool is_reduced = has_axis(problem->request->axes, number);
        axis_list *list = is_reduced ? &problem->reduced : &problem->kept;
        map_axis axis = {.length = operands->shape.length[number]};
        if (axis.length == 1) continue;
        for (int n = 0; n < problem->count; n++) {
            if (problem->kernel->declared.parameters[n].is_mapped)
                axis.stride[n] = operands->operands[n].strides[number];
        }
        const bool is_indexed =
            is_reduced && describe_reduction(operands->program.operation)->needs_indices;
        if (is_indexed ? problem->request->finds_last : axis.stride[problem->leader] < 0)
            flip(problem, list, &axis);
        if (is_indexed) axis.stride[RESULT] = reduced_count;
        if (is_reduced) reduced_count *= axis.length;
        insert_axis(problem, list, &axis);
    }
    return reduced_count;
}

static void settle_axes(const full_problem *problem, axis_list *list)
{
    list->rank = merge_map_axes(list->axis, list->rank, problem->count);
    if (list->rank > 0) return;
    map_axis *only = &list->axis[list->rank++];
    *only = (map_axis){.length = 1};
    for (int n = 0; n < problem->count; n++)
        only->stride[n] = 1;
}

static layout lead_layout(const full_problem *problem, const axis_list *list)
{
    layout led = {.rank = list->rank, .count = 1, .offset[TARGET] = list->result_offset};
    for (int i = 0; i < list->rank; i++) {
        const map_axis *axis = &list->axis[i];
        led.axis[i] =
            (layout_axis){axis->length, {axis->stride[RESULT], axis->stride[problem->leader]}};
        led.count *= axis->length;
    }
    return led;
}

static bool needs_wide(const full_problem *problem)
{
    const int64_t kept = largest_map_index(problem->kept.axis, problem->kept.rank, problem->count);
    const int64_t reduced =
        largest_map_index(problem->reduced.axis, problem->reduced.rank, problem->count);
    return kept > NARROW_LIMIT || reduced > NARROW_LIMIT - kept - problem->request->operands.reach;
}

static int slowest_in_index(const axis_list *list)
{
    int slowest = 0;
    for (int i = 1; i < list->rank; i++) {
        if (list->axis[i].stride[RESULT] > list->axis[slowest].stride[RESULT]) slowest = i;
    }
    return slowest;
}

// Takes out the axes that do not fit in a launch. Those that go first change slowest from portion
// to portion, so a search meets its indices in order. Returns whether an earlier portion had these
// outputs.
static bool fix_spare_axes(full_problem *problem, int64_t portion, int64_t *portions)
{
    struct {
        axis_list *list;
        map_axis axis;
    } fixed[MAX_AXES];
    int count = 0;
    for (; problem->kept.rank + problem->reduced.rank > problem->kernel->most_axes; count++) {
        const bool is_kept = problem->kept.rank > 1;
        axis_list *list = is_kept ? &problem->kept : &problem->reduced;
        const int i = problem->searches && !is_kept ? slowest_in_index(list)
                                                    : shortest_outer_axis(list->axis, list->rank);
        fixed[count].list = list;
        fixed[count].axis = list->axis[i];
        memmove(&list->axis[i], &list->axis[i + 1], (size_t)(--list->rank - i) * sizeof(map_axis));
    }

    bool resumes = false;
    while (count-- > 0) {
        const int64_t digit = portion / *portions % fixed[count].axis.length;
        *portions *= fixed[count].axis.length;
        move_along(problem, fixed[count].list, &fixed[count].axis, digit);
        resumes |= fixed[count].list == &problem->reduced && digit > 0;
    }
    return resumes;
}

// Whether the first axis of `outer` goes on where that of `inner` ends, in every input.
static bool adjoins(const full_problem *problem, const axis_list *inner, const axis_list *outer)
{
    for (int n = RESULT + 1; n < problem->count; n++) {
        if (outer->axis[0].stride[n] != inner->axis[0].length * inner->axis[0].stride[n])
            return false;
    }
    return true;
}

// The parameters whose packs are contiguous and aligned, as the leader's are.
static uint32_t find_in_packs(const full_problem *problem, int kernel, int pack)
{
    const axis_list *along = kernel == REDUCE_ALONG_PACKS ? &problem->reduced : &problem->kept;
    const axis_list *other = kernel == REDUCE_ALONG_PACKS ? &problem->kept : &problem->reduced;
    uint32_t in_packs = 0;
    for (int n = RESULT + 1; n < problem->count; n++) {
        int64_t bits = problem->offset[n];
        for (int i = 1; i < along->rank; i++)
            bits |= along->axis[i].stride[n];
        for (int i = 0; i < other->rank; i++)
            bits |= other->axis[i].length > 1 ? other->axis[i].stride[n] : 0;
        if (along->axis[0].stride[n] == 1 && bits % pack == 0) in_packs |= 1U << n;
    }
    return in_packs;
}

// Rewrites the planned axes with the program's own count of columns. A merge reads no input.
static void widen_axes(launch_plan *plan, const full_problem *problem, bool merges)
{
    walk_axis planned[REDUCE_AXES];
    const int kept = problem->kept.rank,
              rank = kept + PARAMETERS(reduce_parameters, plan)->reduced.rank;
    memcpy(planned, PARAMETERS(reduce_parameters, plan)->axes, (size_t)rank * sizeof *planned);

    const size_t stride_bytes = (size_t)count_columns(problem->kernel) * sizeof(int64_t);
    char *end = (char *)plan->parameters + offsetof(reduce_parameters, axes);
    for (int i = 0; i < rank; i++, end += sizeof(divisor) + stride_bytes) {
        const map_axis *full = i < kept ? &problem->kept.axis[i] : &problem->reduced.axis[i - kept];
        int64_t stride[MAX_PARAMETERS] = {planned[i].stride[TARGET], planned[i].stride[SOURCE]};
        for (int n = RESULT + 1; n < problem->count && !merges; n++) {
            if (problem->kernel->declared.parameters[n].is_mapped)
                stride[problem->kernel->places[n].column] = full->stride[n];
        }
        memcpy(end, &planned[i].length, sizeof(divisor));
        memcpy(end + sizeof(divisor), stride, stride_bytes);
    }
}

static void complete_launch(launch_plan *plan, const full_problem *problem, bool resumes,
                            const device_traits *traits)
{
    if (plan->groups == 0) return;
    reduce_parameters *p = PARAMETERS(reduce_parameters, plan);
    const int pack = size_kernel(plan->program, plan->kernel, traits).pack;
    p->resumes |= resumes;
    if (!adjoins(problem, &problem->reduced, &problem->kept)) p->channels = 0;
    if (pack > 1) p->in_packs = find_in_packs(problem, plan->kernel, pack);
    widen_axes(plan, problem, plan->kernel == REDUCE_MERGE);
}

static void begin_problem(full_problem *problem, const map_reduce_request *request, int64_t *offset)
{
    const map_request *operands = &request->operands;
    problem->request = request;
    problem->kernel = operands->program.kernel;
    problem->count = problem->kernel->declared.count;
    problem->leader = choose_leader(operands);
    problem->searches = operands->program.operation == OPERATOR_FIND;
    problem->offset = offset;
    for (int n = 0; n < problem->count; n++)
        offset[n] =
            problem->kernel->declared.parameters[n].is_mapped ? operands->operands[n].offset : 0;
    problem->kept.rank = problem->reduced.rank = 0;
    problem->kept.result_offset = offset[RESULT];
    problem->reduced.result_offset = 0;
}

void plan_map_reduce(map_reduce_plan *plan, const map_reduce_request *request, int64_t portion,
                     int64_t pass, const device_traits *traits)
{
    const signature program = request->operands.program;
    full_problem full;
    begin_problem(&full, request, plan->offset);
    const int64_t reduced_count = lay_out(&full);
    if (reduced_count == 0) {
        full.reduced.rank = 1;
        full.reduced.axis[0] = (map_axis){0};
    }
    settle_axes(&full, &full.kept);
    settle_axes(&full, &full.reduced);

    const bool wide = needs_wide(&full);
    plan->portions = 1;
    const bool resumes =
        lead_layout(&full, &full.kept).count > 0 && fix_spare_axes(&full, portion, &plan->portions);

    reduce_request lead = {.operation = program.operation, .arguments = request->arguments};
    if (request->finds_last) lead.arguments.mirrored_count = reduced_count;
    reduce_problem problem = {.request = &lead,
                              .kept = lead_layout(&full, &full.kept),
                              .reduced = lead_layout(&full, &full.reduced),
                              .program = program,
                              .width = measure_inputs(program).widest,
                              .rows_adjoin = adjoins(&full, &full.kept, &full.reduced),
                              .traits = traits};
    problem.kept.offset[SOURCE] = plan->offset[full.leader];
    plan_pass(&plan->launches, &problem, pass, wide);

    move_along(&full, &full.reduced, &full.reduced.axis[slowest_in_index(&full.reduced)], pass);
    complete_launch(&plan->launches.first, &full, resumes, traits);
    complete_launch(&plan->launches.merge, &full, resumes, traits);
}
