// Dealing a copy's axes out between its two arrays.
#include "families/copy/problem.h"

enum { TILE_SIDE = 64, CACHE_LINE_BYTES = 128 };

// Whether a side's last tile would leave more than a sixteenth of its work-items idle.
static bool is_ragged(int64_t elements)
{
    return (-elements & (TILE_SIDE - 1)) * 16 > elements || elements < TILE_SIDE;
}

// The array that takes its own next axis, or -1 once the rest should follow the target's order.
static int next_chooser(const axis_deal *deal, const copy_problem *problem)
{
    const int fewer = deal->elements[SOURCE] < deal->elements[TARGET] ? SOURCE : TARGET;
    if (is_ragged(deal->elements[fewer])) return fewer;
    if (is_ragged(deal->elements[!fewer])) return !fewer;
    // Runs that share cache lines must be read close together in time.
    return deal->run[SOURCE] * problem->width[SOURCE] < CACHE_LINE_BYTES ? SOURCE : -1;
}

axis_deal deal_axes(const copy_problem *problem, int first)
{
    axis_deal deal = {.elements = {1, 1}, .run = {1, 1}};
    axis_set taken = every_axis(first), for_source = 0;
    int next[2] = {first, first};
    bool unbroken[2] = {true, true};

    for (; deal.count < problem->all.rank - first; deal.count++) {
        const int chooser = next_chooser(&deal, problem), leader = chooser < 0 ? TARGET : chooser;
        for (; has_axis(taken, problem->order[leader][next[leader]]); next[leader]++)
            unbroken[leader] = false;

        // To follow the target's order, an axis joins the side of the one before it.
        const int axis = problem->order[leader][next[leader]++];
        const int side = chooser < 0 && has_axis(for_source, axis - 1) ? SOURCE : leader;
        taken |= only_axis(axis);
        if (side == SOURCE) for_source |= only_axis(axis);

        deal.elements[side] *= problem->all.axis[axis].length;
        if (side == leader && unbroken[side]) deal.run[side] = deal.elements[side];
        deal.axis[deal.count] = axis;
        deal.side[deal.count] = side;
    }
    return deal;
}
