#include "support/dice.h"

#include "support/arrays/model.h"
#include "support/harness.h"

#include <math.h>

static uint64_t dice;

// Knuth's linear congruential generator. Only its high bits are good.
static uint32_t roll_word(void)
{
    dice = dice * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(dice >> 32);
}

uint64_t roll_bits(void)
{
    const uint64_t high = roll_word();
    return high << 32 | roll_word();
}

int case_count(int all)
{
    const long percent = test_setting("NDCL_TEST_PERCENT", 100);
    assert_true(percent > 0);
    return (int)((all * percent + 99) / 100);
}

bool runs_every_case(void)
{
    return !quick_test() && case_count(100) >= 100 && most_elements() == INT64_MAX &&
           !test_setting("NDCL_TEST_SIZES", 0);
}

void begin_case(int seed)
{
    const long chosen = seed + test_setting("NDCL_TEST_SEED", 0);
    // Neighbouring seeds would otherwise give related rolls.
    dice = (uint64_t)chosen;
    dice = roll_bits();
    dice = roll_bits();
    clear_story();
    tell("seed %ld", chosen);
}

int64_t roll(int64_t least, int64_t most)
{
    return least + (int64_t)(roll_word() * (uint64_t)(most - least + 1) >> 32);
}

bool one_in(int64_t chances)
{
    return roll(1, chances) == 1;
}

int roll_axis(int64_t rank)
{
    return (int)roll(0, rank - 1);
}

ndcl_axes roll_order(int64_t rank)
{
    ndcl_axes order = {.count = (int32_t)rank};
    for (int axis = 0; axis < rank; axis++) {
        const int place = roll_axis(axis + 1);
        order.axis[axis] = order.axis[place];
        order.axis[place] = axis;
    }
    return order;
}

ndcl_axes roll_axes(int64_t rank)
{
    if (one_in(10)) return NDCL_ALL_AXES;
    ndcl_axes axes = roll_order(rank);
    axes.count = (int32_t)roll(rank && !one_in(10), rank > 1 && !one_in(6) ? rank - 1 : rank);
    for (int i = 0; i < axes.count; i++)
        if (one_in(3)) axes.axis[i] -= (int32_t)rank;
    return axes;
}

static ndcl_shape roll_lengths(int64_t rank, int64_t least, int64_t most)
{
    ndcl_shape shape = {.rank = rank};
    for (int axis = 0; axis < rank; axis++)
        shape.length[axis] = roll(least, most);
    return shape;
}

// Shares about 2^bits elements among the axes, unevenly.
static ndcl_shape roll_ragged(int64_t rank, int64_t bits)
{
    ndcl_shape shape = roll_lengths(rank, 10, 100);
    double total = 0;
    for (int axis = 0; axis < rank; axis++)
        total += (double)shape.length[axis];
    const double size = (double)bits - (double)roll(0, 99) / 100;
    for (int axis = 0; axis < rank; axis++)
        shape.length[axis] = lround(exp2(size * (double)shape.length[axis] / total));
    return shape;
}

static ndcl_shape roll_round(void)
{
    ndcl_shape shape = roll_ragged(roll(1, 4), roll(12, 17));
    for (int axis = 0; axis < shape.rank; axis++) {
        int64_t unit = one_in(2) ? 64 : 16;
        while (unit > 4 && unit > 2 * shape.length[axis])
            unit /= 4;
        shape.length[axis] = (shape.length[axis] + unit - 1) / unit * unit;
    }
    return shape;
}

// Such as channels, tiny images, many short rows or a few very long ones.
static ndcl_shape roll_long_beside_short(void)
{
    ndcl_shape shape = roll_lengths(roll(2, 4), 2, one_in(3) ? 9 : 4);
    const int longest = one_in(2) ? 0 : roll_axis(shape.rank);
    int64_t length = roll(10000, 300000);
    for (int axis = 0; axis < shape.rank; axis++)
        if (axis != longest) length /= shape.length[axis];
    shape.length[longest] = one_in(2) ? length : (length + 63) / 64 * 64;
    return shape;
}

static ndcl_shape roll_any_shape(void)
{
    const int64_t family = roll(1, 20);
    if (family == 1) return roll_lengths(roll(1, 4), 0, 2);
    if (family == 2) return roll_lengths(NDCL_MAX_RANK, 1, 3 - !one_in(4));
    if (family <= 5) return roll_lengths(roll(0, 4), 1, 5);
    if (family <= 8) return roll_ragged(roll(1, 7), roll(6, 16));
    if (family <= 11) return roll_ragged(roll(1, 3), roll(13, 18));
    return family <= 16 ? roll_round() : roll_long_beside_short();
}

// Axes are halved, the short ones seldom, which keeps most of a shape's character.
ndcl_shape roll_shape(void)
{
    ndcl_shape shape = roll_any_shape();
    while (shape_count(shape) > most_elements()) {
        int64_t *length = &shape.length[roll_axis(shape.rank)];
        *length = *length > 4 || one_in(20) ? (*length + 1) / 2 : *length;
    }
    return shape;
}
