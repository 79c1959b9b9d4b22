#include "plan/copy_problem.h"

#include "base/integers.h"

bool is_one_row(const copy_problem *problem)
{
    return problem->all.rank == 1;
}

bool transposes(const copy_problem *problem)
{
    return problem->order[SOURCE][0] != 0 && problem->all.axis[0].stride[SOURCE] != 0;
}

int64_t row_bytes(const copy_problem *problem)
{
    return problem->all.axis[0].length * problem->width[TARGET];
}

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

// Each side of the matrix runs forwards through the array that it leads.
void fill_matrix(tiled_parameters *p, const copy_problem *problem, int first_axis)
{
    const axis_deal deal = deal_axes(problem, first_axis);
    layout all = problem->all;
    axis_store store = {p->axes, 0};
    for (int side = TARGET; side <= SOURCE; side++) {
        p->along[side] = EMPTY_WALK;
        for (int i = 0; i < deal.count; i++) {
            if (deal.side[i] != side) continue;
            if (all.axis[deal.axis[i]].stride[side] < 0) flip_layout_axis(&all, deal.axis[i]);
            extend_walk(&store, &p->along[side], all.axis[deal.axis[i]]);
        }
    }
    p->offset[TARGET] = all.offset[TARGET];
    p->offset[SOURCE] = all.offset[SOURCE];
}

int64_t number_tiles(tiled_parameters *p, const int side[2], int64_t widest_band)
{
    const int64_t target_tiles = divide_up(p->along[TARGET].count, side[TARGET]);
    const int64_t bands = divide_up(target_tiles, widest_band);
    p->band = make_divisor(divide_up(target_tiles, bands));
    p->source_tiles = make_divisor(divide_up(p->along[SOURCE].count, side[SOURCE]));
    return bands * p->band.value * p->source_tiles.value;
}
