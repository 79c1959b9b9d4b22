// Template: sums a tile in a square of work-items. Their rows and columns come in fours, each of
// which is one read of local memory.
//
// Takes from C:
//   DEPTH              terms in a slab
//   OUTPUTS            rows, and columns, of a work-item's totals
//   TILE_SIDE          the side of a square tile of the result
//   USES_TENSOR_CORES  1 if tensor cores sum this kernel's tiles
//   number             the type that is computed in

#if !USES_TENSOR_CORES

enum { FOR_TILE(slab_count) = 1 };

INLINE int FOR_TILE(column)(uint item, int j)
{
    enum { ITEMS = TILE_SIDE / OUTPUTS };
    return (j / 4 * ITEMS + item % ITEMS) * 4 + j % 4;
}

INLINE int FOR_TILE(row)(uint item, int i)
{
    return FOR_TILE(column)(item / (TILE_SIDE / OUTPUTS), i);
}

INLINE void FOR_TILE(sum)(number total[OUTPUTS][OUTPUTS], local FOR_TILE(slab) * slab,
                          FOR_TILE(feed) * in, uint item)
{
    FOR_TILE(fetch_slab)(in);
    do {
        FOR_TILE(store_slab)(slab, in);
        barrier(CLK_LOCAL_MEM_FENCE);
        // The next slab is on its way while this one is multiplied.
        FOR_TILE(fetch_slab)(in);
        UNROLLED (term, DEPTH) {
            number down[OUTPUTS], across[OUTPUTS];
            UNROLLED (k, OUTPUTS) {
                down[k] = slab->left[term][FOR_TILE(row)(item, k)];
                across[k] = slab->right[term][FOR_TILE(column)(item, k)];
            }
            UNROLLED (i, OUTPUTS) {
                UNROLLED (j, OUTPUTS)
                    total[i][j] = add_product(total[i][j], down[i], across[j]);
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (in->terms_left > -DEPTH);
}

#endif
