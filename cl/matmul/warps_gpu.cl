// Template: where a work-item's totals lie in a tile that tensor cores sum. Each of the eight warps
// takes 64 rows and 32 columns, as blocks of 16 by 8. PTX fixes the places within a block.
//
// Takes from C:
//   USES_TENSOR_CORES  1 if tensor cores sum this kernel's tiles
// From matmul/slab_gpu.cl:
//   FOR_TILE           names something of this kernel

#if USES_TENSOR_CORES

INLINE int FOR_TILE(row)(uint item, int i)
{
    return item / 128 * 64 + i * 8 + item / 4 % 8;
}

INLINE int FOR_TILE(column)(uint item, int j)
{
    return item / 32 % 4 * 32 + j / 2 * 8 + item % 4 * 2 + j % 2;
}

#endif
