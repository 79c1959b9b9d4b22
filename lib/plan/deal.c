#include "plan/deal.h"

// Enough to fill a tile's side.
enum { ENOUGH_ELEMENTS = 64 };

// The array with the fewest elements takes its turn, unless it has enough and only the other could
// still lengthen its run.
static int next_side(const axis_deal *deal, const bool unbroken[2])
{
    const int side = deal->elements[SOURCE] < deal->elements[TARGET] ? SOURCE : TARGET;
    if (deal->elements[side] < ENOUGH_ELEMENTS) return side;
    return !unbroken[side] && unbroken[!side] ? !side : side;
}

axis_deal deal_axes(const copy_problem *problem, int first)
{
    axis_deal deal = {.elements = {1, 1}, .run = {1, 1}};
    axis_set taken = every_axis(first);
    int next[2] = {first, first};
    bool unbroken[2] = {true, true};

    for (; deal.count < problem->all.rank - first; deal.count++) {
        for (int side = TARGET; side <= SOURCE; side++) {
            for (; has_axis(taken, problem->order[side][next[side]]); next[side]++)
                unbroken[side] = false;
        }
        const int side = next_side(&deal, unbroken);
        const int axis = problem->order[side][next[side]++];
        taken |= only_axis(axis);
        deal.elements[side] *= problem->all.axis[axis].length;
        if (unbroken[side]) deal.run[side] = deal.elements[side];
        deal.axis[deal.count] = axis;
        deal.side[deal.count] = side;
    }
    return deal;
}
