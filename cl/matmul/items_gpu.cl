// Template: sums a tile in a rectangle of work-items. Their rows and columns come in fours, each of
// which is one read of local memory.
//
// Takes from C:
//   DEPTH              terms in a slab
//   OUTPUTS            columns of a work-item's totals
//   ITEM_ROWS          rows of a work-item's totals
//   SLABS              slabs that local memory holds
//   TILE_SIDE          the side of a square tile of the result
//   USES_TENSOR_CORES  1 if tensor cores sum this kernel's tiles
//   number             the type that is computed in

#if !USES_TENSOR_CORES

// With two, one barrier serves each slab. That matters where only one group fits a unit.
enum { OF_KERNEL(slab_count) = SLABS };

INLINE int OF_KERNEL(column)(uint item, int j)
{
    enum { ITEMS = TILE_SIDE / OUTPUTS };
    return (j / 4 * ITEMS + item % ITEMS) * 4 + j % 4;
}

INLINE int OF_KERNEL(row)(uint item, int i)
{
    return (i / 4 * (TILE_SIDE / ITEM_ROWS) + item / (TILE_SIDE / OUTPUTS)) * 4 + i % 4;
}

INLINE void OF_KERNEL(sum)(number total[ITEM_ROWS][OUTPUTS], local OF_KERNEL(slab) * slabs,
                           OF_KERNEL(feed) * in, uint item)
{
    OF_KERNEL(fetch_slab)(in);
    int now = 0;
    do {
        local OF_KERNEL(slab) *slab = &slabs[now];
        now = (now + 1) % SLABS;
        OF_KERNEL(store_slab)(slab, in);
        barrier(CLK_LOCAL_MEM_FENCE);
        // The next slab is on its way while this one is multiplied.
        OF_KERNEL(fetch_slab)(in);
        UNROLLED (term, DEPTH) {
            number down[ITEM_ROWS], across[OUTPUTS];
            UNROLLED (i, ITEM_ROWS)
                down[i] = slab->left[term][OF_KERNEL(row)(item, i)];
            UNROLLED (j, OUTPUTS)
                across[j] = slab->right[term][OF_KERNEL(column)(item, j)];
            UNROLLED (i, ITEM_ROWS) {
                UNROLLED (j, OUTPUTS)
                    total[i][j] = add_product(total[i][j], down[i], across[j]);
            }
        }
        if (SLABS == 1) barrier(CLK_LOCAL_MEM_FENCE);
    } while (in->terms_left > -DEPTH);
}

#endif
