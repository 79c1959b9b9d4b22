#include "families/scan/tuning.h"

#include "program/kernels.h"

static int usual(int which, int width, const device_traits *traits)
{
    (void)width;
    switch (which) {
    case SCAN_GROUP:
        return small_group(traits);
    case SCAN_ITEM_ELEMENTS:
        return 16;
    case SCAN_STRIP_BYTES:
        return 128;
    case SCAN_OWN_COLUMNS:
        return traits->wave_size;
    case SCAN_UNIT_CHUNKS:
        return 8;
    default:
        return 4; // A CPU's tile stays in the first-level cache, with two carries for each line.
    }
}

// A work-item has its part of the padded tile in local memory, and two more states.
static bool fits(int width, const device_traits *traits)
{
    const int64_t group = tuned(&scan_tuning, SCAN_GROUP, width, traits);
    const int elements = tuned(&scan_tuning, SCAN_ITEM_ELEMENTS, width, traits);
    return group <= traits->group_size && group * (5 * elements + 32) <= traits->local_bytes;
}

const family_tuning scan_tuning = {
    .sizes =
        {
            [SCAN_GROUP] = {"group", SHAPE_GPU, {64, 128, 256}},
            [SCAN_ITEM_ELEMENTS] = {"item_elements", SHAPE_GPU, {8, 16, 32}},
            [SCAN_STRIP_BYTES] = {"strip_bytes", SHAPE_GPU, {64, 128, 256}},
            [SCAN_OWN_COLUMNS] = {"own_columns", SHAPE_GPU, {16, 32, 64}},
            [SCAN_UNIT_CHUNKS] = {"unit_chunks", SHAPE_GPU, {4, 8, 16}},
            [SCAN_TILE_KIB] = {"tile_kib", SHAPE_CPU, {2, 4, 8, 16}},
        },
    .usual = usual,
    .fits = fits,
};
