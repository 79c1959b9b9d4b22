#include "families/fft/tuning.h"

static int usual(int which, int type, const device_traits *traits)
{
    (void)traits;
    if (type != NDCL_F32 && type != NDCL_F64) return 0;
    switch (which) {
    case FFT_POWER_GROUP:
    case FFT_MIXED_GROUP:
        return 128;
    case FFT_MIXED_DEPTH:
        return type == NDCL_F64 ? 8 : 16;
    case FFT_TILE_KIB:
        return 256; // It stays in the second-level cache.
    default:
        return 8;
    }
}

static int precision_of(int type)
{
    return is_blas_type(type) ? real_part_type(type) : 0;
}

// Groups and tiles are cut down to what the device has, so any values suit it.
const family_tuning fft_tuning = {
    .type_of = precision_of,
    .sizes =
        {
            [FFT_POWER_GROUP] = {"power_group", SHAPE_GPU, {64, 128, 256}},
            [FFT_MIXED_GROUP] = {"mixed_group", SHAPE_GPU, {64, 128, 256}},
            [FFT_MIXED_DEPTH] = {"mixed_depth", SHAPE_GPU, {8, 16}},
            [FFT_TILE_KIB] = {"tile_kib", SHAPE_CPU, {128, 256, 512}},
            [FFT_BUNDLES] = {"bundles", SHAPE_CPU, {2, 4, 8}},
        },
    .usual = usual,
};
