#include "families/map/problem.h"

#include <string.h>

void move_map_axis(map_problem *problem, int axis, int place)
{
    if (axis == place) return;
    const map_axis moved = problem->axis[axis];
    memmove(&problem->axis[place + 1], &problem->axis[place],
            (size_t)(axis - place) * sizeof moved);
    problem->axis[place] = moved;
}

void cut_side(launch_plan *plan, map_problem *problem, int side, int axis, int64_t job_step)
{
    map_side *cut = &PARAMETERS(map_parameters, plan)->head.side[side];
    cut->axis = axis;
    cut->length = problem->axis[axis].length;
    cut->job_step = (int32_t)job_step;
    problem->axis[axis].length = divide_up(cut->length, job_step);
}

int64_t *write_strides(int64_t *word, const map_problem *problem, int axis)
{
    for (int n = 0; n < problem->count; n++) {
        if (problem->parameters[n].is_mapped) *word++ = problem->axis[axis].stride[n];
    }
    return word;
}

void write_axes_at(int64_t *word, const map_problem *problem)
{
    for (int axis = 0; axis < problem->rank; axis++) {
        const divisor length = make_divisor(problem->axis[axis].length);
        memcpy(word, &length, sizeof length);
        word = write_strides(word + sizeof length / sizeof *word, problem, axis);
    }
}

int64_t write_axes(launch_plan *plan, const map_problem *problem)
{
    map_header *head = &PARAMETERS(map_parameters, plan)->head;
    write_axes_at(PARAMETERS(map_parameters, plan)->axes, problem);
    head->jobs = 1;
    for (int axis = 0; axis < problem->rank; axis++) {
        head->jobs *= problem->axis[axis].length;
        if (problem->axis[axis].length > 1) head->rank = axis + 1;
    }
    return head->jobs;
}
