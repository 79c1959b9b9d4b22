#include "families/turn/squares.h"

#include "base/integers.h"

void measure_grid(turn_grid *grid, int order, int64_t length)
{
    grid->u_length = order == 4 ? (length + 1) / 2 : length;
    grid->v_length = order == 4 ? length / 2 : length;
}

int64_t choose_side(int64_t length, int64_t volume, int64_t grain)
{
    int64_t longest = 1;
    for (int64_t bit = power_of_two_below(volume); bit >= 1; bit /= 2)
        longest += (longest + bit) * (longest + bit) <= volume ? bit : 0;
    if (length <= longest) return length;

    if (longest > grain) longest -= longest % grain;
    return smaller(round_up(divide_up(length, divide_up(length, longest)), grain), longest);
}

void cut_grid(turn_grid *grid, int order, int64_t side)
{
    const int64_t across = divide_up(grid->u_length, side);
    grid->side = make_divisor(side);
    grid->tiles_in_row = make_divisor(order == 2 ? across + 1 : across);
    grid->tiles = make_divisor(order == 2 ? across * (across + 1) / 2 : across * across);
}
