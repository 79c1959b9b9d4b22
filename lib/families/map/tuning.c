#include "families/map/tuning.h"

#include "program/kernels.h"

static int usual(int which, int widest, const device_traits *traits)
{
    switch (which) {
    case MAP_GROUP:
        return small_group(traits);
    case MAP_FLAT_ROWS:
        return 2;
    case MAP_TILE_ITEMS:
        return traits->group_size > 64 ? 16 : 8;
    // Intel's GPUs, whose waves are the narrowest, have too few registers for many packs of bytes.
    case MAP_CROWDED_PACK:
        return widest > 1 ? 0 : traits->wave_size <= 16 ? 8 : 16;
    case MAP_PATCH_KIB:
        return 16; // It stays in the first-level cache.
    default:
        return 1024; // Short runs let reading, computing and writing overlap.
    }
}

static bool fits(int widest, const device_traits *traits)
{
    return tuned(&map_tuning, MAP_GROUP, widest, traits) <= traits->group_size;
}

const family_tuning map_tuning = {
    .sizes =
        {
            [MAP_GROUP] = {"group", SHAPE_GPU, {64, 128, 256}},
            [MAP_FLAT_ROWS] = {"flat_rows", SHAPE_GPU, {1, 2}},
            [MAP_TILE_ITEMS] = {"tile_items", SHAPE_GPU, {8, 16, 32}},
            [MAP_CROWDED_PACK] = {"crowded_pack", SHAPE_GPU, {8, 16}},
            [MAP_PATCH_KIB] = {"patch_kib", SHAPE_CPU, {8, 16, 32}},
            [MAP_RUN_BYTES] = {"run_bytes", SHAPE_CPU, {512, 1024, 2048, 4096}},
        },
    .usual = usual,
    .fits = fits,
};
