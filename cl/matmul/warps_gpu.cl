// Template: where a work-item's totals lie in a tile that tensor cores sum. Each warp
// takes 32 columns of 32 or 64 rows, as blocks of 16 by 8. PTX fixes the places within a block.
//
// Takes from C:
//   ITEM_ROWS          rows of a work-item's totals
//   TILE_SIDE          the side of a square tile of the result
//   USES_TENSOR_CORES  1 if tensor cores sum this kernel's tiles

#if USES_TENSOR_CORES

INLINE int OF_KERNEL(row)(uint item, int i)
{
    return item / TILE_SIDE * ITEM_ROWS * 8 + i * 8 + item / 4 % 8;
}

INLINE int OF_KERNEL(column)(uint item, int j)
{
    return item % TILE_SIDE / 32 * 32 + j / 2 * 8 + item % 4 * 2 + j % 2;
}

#endif
