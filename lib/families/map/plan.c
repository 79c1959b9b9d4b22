#include "families/map/plan.h"

#include "base/integers.h"
#include "families/map/problem.h"

#include <string.h>

static int choose_leader(const map_problem *problem)
{
    int leader = -1;
    for (int n = problem->count - 1; n >= 0; n--) {
        const parameter *declared = &problem->parameters[n];
        if (!declared->is_mapped || !is_array(declared)) continue;
        if (leader < 0 || is_written(declared) || !is_written(&problem->parameters[leader]))
            leader = n;
    }
    return leader;
}

// Takes the axis forwards through the leader, and puts it among the others by its stride there.
static void insert_axis(map_problem *problem, int axis)
{
    const map_operand *operands = problem->request->operands;
    const int leader = problem->leader;
    const bool flips = operands[leader].strides[axis] < 0;
    map_axis *added = &problem->axis[problem->rank];
    added->length = problem->request->shape.length[axis];
    for (int n = 0; n < problem->count; n++) {
        const int64_t stride = problem->parameters[n].is_mapped ? operands[n].strides[axis] : 0;
        added->stride[n] = flips ? -stride : stride;
        if (flips) problem->offset[n] += (added->length - 1) * stride;
    }

    int place = problem->rank;
    while (place > 0 && added->stride[leader] &&
           problem->axis[place - 1].stride[leader] > added->stride[leader])
        place--;
    move_map_axis(problem, problem->rank++, place);
}

static void lay_out(map_problem *problem)
{
    const map_request *request = problem->request;
    for (int n = 0; n < problem->count; n++)
        problem->offset[n] = problem->parameters[n].is_mapped ? request->operands[n].offset : 0;
    problem->rank = 0;
    problem->elements = 1;
    for (int axis = (int)request->shape.rank - 1; axis >= 0; axis--) {
        problem->elements *= request->shape.length[axis];
        if (request->shape.length[axis] > 1) insert_axis(problem, axis);
    }
    problem->rank = merge_map_axes(problem->axis, problem->rank, problem->count);
    while (problem->rank < MAP_SIDES)
        problem->axis[problem->rank++] = (map_axis){.length = 1};
}

// Takes the axes that do not fit in a launch out of the problem. Returns how many portions that
// makes.
static int64_t fix_spare_axes(map_problem *problem, int64_t portion)
{
    int64_t portions = 1;
    while (problem->rank > problem->request->program.kernel->most_axes) {
        const int shortest = shortest_outer_axis(problem->axis, problem->rank);
        map_axis *fixed = &problem->axis[shortest];
        for (int n = 0; n < problem->count; n++)
            problem->offset[n] += portion / portions % fixed->length * fixed->stride[n];
        portions *= fixed->length;
        memmove(fixed, fixed + 1, (size_t)(--problem->rank - shortest) * sizeof *fixed);
    }
    return portions;
}

static void find_crossing(map_problem *problem)
{
    problem->cross = 0;
    problem->crossing = 0;
    for (int n = problem->count - 1; n >= 0; n--) {
        if (!is_array(&problem->parameters[n]) || problem->axis[0].stride[n] == 0) continue;
        int inner = 0;
        for (int axis = 1; axis < problem->rank; axis++) {
            const int64_t stride = magnitude(problem->axis[axis].stride[n]);
            if (stride && stride < magnitude(problem->axis[inner].stride[n])) inner = axis;
        }
        if (!inner) continue;
        problem->cross = inner;
        problem->crossing |= 1U << n;
    }
}

static bool needs_wide_map(const map_problem *problem)
{
    const int64_t largest = largest_map_index(problem->axis, problem->rank, problem->count);
    return largest > NARROW_LIMIT - problem->request->reach;
}

void plan_map(map_plan *plan, const map_request *request, int64_t portion,
              const device_traits *traits)
{
    map_problem problem;
    problem.request = request;
    problem.parameters = request->program.kernel->declared.parameters;
    problem.count = request->program.kernel->declared.count;
    problem.leader = choose_leader(&problem);
    problem.offset = plan->offset;
    problem.traits = traits;
    lay_out(&problem);

    begin_plan(&plan->launch, request->program, needs_wide_map(&problem), traits);
    plan->portions = 1;
    plan->leader = problem.leader;
    plan->better_copied = 0;
    if (problem.elements == 0) return;

    plan->portions = fix_spare_axes(&problem, portion);
    problem.elements /= plan->portions;
    find_crossing(&problem);
    (traits->shape == SHAPE_GPU ? plan_gpu_map : plan_cpu_map)(plan, &problem);
}
