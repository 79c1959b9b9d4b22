// The sizes of the kernels that multiply matrices.
#include "source/kernels.h"

#include "base/integers.h"
#include "base/types.h"
#include "cl/parameters.h"

// A CPU's two packed blocks and their totals stay in the second-level cache.
enum { MAX_BLOCKS_BYTES = 320 << 10 };

// With a cache line in each, these rows take 12 of the 16 registers that AVX2 has.
enum { STRIP_ROWS = 6 };

// A tile's work-items form a square. Each needs many totals to outweigh its reads of local memory,
// unless a product takes several instructions. Intel's GPUs, whose waves are the narrowest, have
// too few registers for so many.
static kernel_sizes size_for_gpu(int type, int kernel, const device_traits *traits)
{
    const bool is_large = kernel == MATMUL_TILED && traits->group_size >= 256;
    const bool is_cheap =
        type == NDCL_U32 ? !traits->lacks_integer_mad : describe_type(type)->class == CLASS_FLOAT;
    const int across = is_large ? 16 : 8,
              outputs = is_large && is_cheap && traits->wave_size > 16 ? 8 : 4;
    if (kernel == MATMUL_SUMS || kernel == MATMUL_MERGE)
        return (kernel_sizes){.pack = 1, .group = traits->group_size, .depth = 8};
    const bool is_large_f64 = outputs == 8 && type == NDCL_F64;
    const bool uses_tensor_cores = is_large_f64 && traits->is_hopper;
    // Beside 64 totals of f64, AMD's 256 registers hold only half as much of the next slab.
    const int depth = is_large_f64 && !uses_tensor_cores ? 4 : 8;
    return (kernel_sizes){.pack = 1,
                          .group = across * across,
                          .depth = depth,
                          .side = {across * outputs, across * outputs},
                          .outputs = outputs,
                          .uses_tensor_cores = uses_tensor_cores};
}

static kernel_sizes size_for_cpu(int type, int kernel, const device_traits *traits)
{
    const int width = describe_type(type)->width;
    if (kernel == MATMUL_SMALL_TILES) return (kernel_sizes){0};
    if (kernel != MATMUL_TILED) return (kernel_sizes){.pack = 1, .volume = (8 << 10) / width};

    // Three squares of real numbers, whose side is whole strips each way.
    const int real_width = describe_type(real_part_type(type))->width;
    const int line = LINE_BYTES / real_width, unit = line * STRIP_ROWS / 2;
    const int64_t room = smaller(traits->local_bytes, MAX_BLOCKS_BYTES);
    int reals = unit;
    while (INT64_C(3) * (reals + unit) * (reals + unit) * real_width <= room)
        reals += unit;
    const int side = reals * real_width / width;
    return (kernel_sizes){
        .pack = line, .depth = reals, .side = {side, side}, .outputs = STRIP_ROWS};
}

kernel_sizes size_matmul_kernel(signature id, int kernel, const device_traits *traits)
{
    const int type = accumulator_type(id.type);
    if (id.operation != OWN_KERNELS || kernel > MATMUL_MERGE) return (kernel_sizes){0};
    return traits->shape == SHAPE_GPU ? size_for_gpu(type, kernel, traits)
                                      : size_for_cpu(type, kernel, traits);
}
