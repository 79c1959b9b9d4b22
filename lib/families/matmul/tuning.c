#include "families/matmul/tuning.h"

#include "families/matmul/family.h"

// A work-item needs many totals to outweigh its reads of local memory, unless a product takes
// several instructions. Intel's GPUs, whose waves are the narrowest, have too few registers for so
// many, and only Hopper's are known to have enough for complex ones.
static bool keeps_many_totals(int sum, const device_traits *traits)
{
    if (traits->wave_size <= 16 || traits->group_size < 256) return false;
    if (sum == NDCL_U32) return !traits->lacks_integer_mad;
    return sum == NDCL_C64 ? traits->is_hopper : describe_type(sum)->class == CLASS_FLOAT;
}

static int usual(int which, int type, const device_traits *traits)
{
    const int sum = accumulator_type(type);
    const bool is_wide = describe_type(sum)->width >= 8;
    switch (which) {
    case MATMUL_TOTALS:
        return keeps_many_totals(sum, traits) ? 8 : 4;
    // Beside 64 totals of f64, AMD's 256 registers hold only half as much of the next slab. So do
    // Intel's, beside 16 totals of that width.
    case MATMUL_SLAB_TERMS:
        return is_wide && !traits->is_hopper ? 4 : 8;
    case MATMUL_SMALL_SLAB_TERMS:
        return is_wide && traits->wave_size <= 16 ? 4 : 8;
    case MATMUL_SLABS:
        return traits->is_hopper && is_inexact(type) ? 2 : 1;
    case MATMUL_SUM_ITEMS:
        return traits->wave_size;
    default:
        return 320; // They stay in the second-level cache.
    }
}

static bool fits(int type, const device_traits *traits)
{
    const int64_t width = describe_type(accumulator_type(type))->width;
    if (traits->shape == SHAPE_CPU) return true;
    if (tuned(&matmul_tuning, MATMUL_TOTALS, type, traits) == 8 &&
        (traits->group_size < 256 || width > 8))
        return false;
    const kernel_sizes sizes =
        size_kernel(matmul_signature(OWN_KERNELS, type), MATMUL_TILED, traits);
    const int64_t slab_bytes = 2 * width * sizes.depth * (sizes.side[TARGET] + 4);
    return tuned(&matmul_tuning, MATMUL_SLABS, type, traits) * slab_bytes <= traits->local_bytes;
}

static int same_type(int type)
{
    return type;
}

const family_tuning matmul_tuning = {
    .type_of = same_type,
    .sizes =
        {
            [MATMUL_TOTALS] = {"totals", SHAPE_GPU, {4, 8}},
            [MATMUL_SLAB_TERMS] = {"slab_terms", SHAPE_GPU, {4, 8, 16}},
            [MATMUL_SMALL_SLAB_TERMS] = {"small_slab_terms", SHAPE_GPU, {4, 8, 16}},
            [MATMUL_SLABS] = {"slabs", SHAPE_GPU, {1, 2}},
            [MATMUL_SUM_ITEMS] = {"sum_items", SHAPE_GPU, {16, 32, 64}},
            [MATMUL_SLABS_KIB] = {"slabs_kib", SHAPE_CPU, {80, 160, 320, 640}},
        },
    .usual = usual,
    .fits = fits,
};
