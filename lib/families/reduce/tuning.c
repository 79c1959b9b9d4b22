#include "families/reduce/tuning.h"

#include "program/kernels.h"

static int usual(int which, int width, const device_traits *traits)
{
    switch (which) {
    case REDUCE_GROUP:
        return small_group(traits);
    case REDUCE_ROW_ITEMS:
        return traits->wave_size;
    case REDUCE_ROW_DEPTH:
        return width < 4 ? 2 : 4;
    case REDUCE_COLUMN_DEPTH:
        return 4;
    case REDUCE_UNIT_GROUPS:
        return 32; // Several times what a unit holds, so that the last ones matter little.
    case REDUCE_LANE_KIB:
        return 16; // They stay in the first-level cache.
    default:
        return 32; // More lanes would skip about in memory, and each is a total to combine.
    }
}

static bool fits(int width, const device_traits *traits)
{
    return tuned(&reduce_tuning, REDUCE_GROUP, width, traits) <= traits->group_size;
}

const family_tuning reduce_tuning = {
    .sizes =
        {
            [REDUCE_GROUP] = {"group", SHAPE_GPU, {64, 128, 256}},
            [REDUCE_ROW_ITEMS] = {"row_items", SHAPE_GPU, {16, 32, 64}},
            [REDUCE_ROW_DEPTH] = {"row_depth", SHAPE_GPU, {2, 4}},
            [REDUCE_COLUMN_DEPTH] = {"column_depth", SHAPE_GPU, {2, 4, 8}},
            [REDUCE_UNIT_GROUPS] = {"unit_groups", SHAPE_GPU, {8, 32, 64}},
            [REDUCE_LANE_KIB] = {"lane_kib", SHAPE_CPU, {16, 32, 64}},
            [REDUCE_ROW_LANES] = {"row_lanes", SHAPE_CPU, {16, 32, 64}},
        },
    .usual = usual,
    .fits = fits,
};
