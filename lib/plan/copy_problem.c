#include "plan/copy_problem.h"

axis_deal deal_axes(const copy_problem *problem, int first)
{
    axis_deal deal = {.run = {1, 1}};
    axis_set taken = every_axis(first);
    int next[2] = {first, first};
    int64_t elements[2] = {1, 1};
    bool unbroken[2] = {true, true};

    for (; deal.count < problem->all.rank - first; deal.count++) {
        const int side = elements[SOURCE] < elements[TARGET] ? SOURCE : TARGET;
        for (; has_axis(taken, problem->order[side][next[side]]); next[side]++)
            unbroken[side] = false;

        const int axis = problem->order[side][next[side]++];
        taken |= only_axis(axis);
        elements[side] *= problem->all.axis[axis].length;
        if (unbroken[side]) deal.run[side] = elements[side];
        deal.axis[deal.count] = axis;
        deal.side[deal.count] = side;
    }
    return deal;
}

bool should_stream(const copy_problem *problem)
{
    return problem->all.count * problem->width[TARGET] > problem->traits->cache_bytes / 2;
}
