#include "families/reverse/tuning.h"

#include "program/launch.h"

static int usual(int which, int width, const device_traits *traits)
{
    if (which == REVERSE_GROUP) return small_group(traits);
    return which == REVERSE_DEPTH ? width < VECTOR_BYTES : USUAL_THREAD_ITEMS;
}

static bool fits(int width, const device_traits *traits)
{
    return tuned(&reverse_tuning, REVERSE_GROUP, width, traits) <= traits->group_size;
}

const family_tuning reverse_tuning = {
    .sizes =
        {
            [REVERSE_GROUP] = {"group", SHAPE_GPU, {64, 128, 256}},
            [REVERSE_DEPTH] = {"depth", SHAPE_GPU, {1, 2, 4}},
            [REVERSE_THREAD_ITEMS] = {"thread_items", SHAPE_CPU, {4, 32, 256}},
        },
    .usual = usual,
    .fits = fits,
};
