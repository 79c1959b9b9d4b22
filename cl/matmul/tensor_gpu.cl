// Template: sums a tile of f64 in Hopper's tensor cores, which round as a fused multiply-add does.
// Four neighbouring work-items share a row of a block, and each holds one of four terms.
//
// Takes from C:
//   DEPTH              terms in a slab
//   OUTPUTS            columns of a work-item's totals
//   ITEM_ROWS          rows of a work-item's totals
//   TILE_SIDE          the side of a square tile of the result
//   USES_TENSOR_CORES  1 if tensor cores sum this kernel's tiles
// From matmul/slab_gpu.cl:
//   fetcher            a work-item's part in fetching a factor
//   LOADS              elements of a slab that a work-item fetches from each factor

#if USES_TENSOR_CORES

enum { OF_KERNEL(slab_count) = 2 };

// A work-item's part of half a slab.
typedef struct {
    double down[ITEM_ROWS], across[4];
} OF_KERNEL(fragments);

INLINE void OF_KERNEL(read_fragments)(OF_KERNEL(fragments) * to, local const OF_KERNEL(slab) * slab,
                                      uint item, int first)
{
    const int term = first + item % 4;
    UNROLLED (i, ITEM_ROWS)
        to->down[i] = slab->left[term][OF_KERNEL(row)(item, i)];
    UNROLLED (j, 4)
        to->across[j] = slab->right[term][item % TILE_SIDE / 32 * 32 + j * 8 + item / 4 % 8];
}

INLINE void OF_KERNEL(add_fragments)(double total[ITEM_ROWS][OUTPUTS],
                                     const OF_KERNEL(fragments) * of)
{
    UNROLLED (block, 2 * ITEM_ROWS) {
        const int i = block / 4 * 2, j = block % 4 * 2;
        asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                     " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(total[i][j]), "+d"(total[i][j + 1]), "+d"(total[i + 1][j]),
                       "+d"(total[i + 1][j + 1])
                     : "d"(of->down[i]), "d"(of->down[i + 1]), "d"(of->across[j / 2]));
    }
}

// A slab is multiplied in less time than memory takes to answer. Four neighbours read one sector in
// each of their loads, so they take turns to ask for it.
INLINE void OF_KERNEL(warm_cache)(const fetcher *f, uint item, index_t terms_left, int ahead)
{
    UNROLLED (four, LOADS / 4) {
        const int k = 4 * four + item % 4;
        if (is_inside(f, k, terms_left - ahead * DEPTH))
            asm volatile("prefetch.global.L2 [%0];" ::"l"(f->slab + ahead * f->slab_step +
                                                          (f->at + k * f->step)));
    }
}

// Only one group fits a multiprocessor, so nothing else would hide its waits. A slab's second half
// is therefore held over the barrier, and multiplied while the next slabs are read and fetched.
INLINE void OF_KERNEL(sum)(double total[ITEM_ROWS][OUTPUTS], local OF_KERNEL(slab) * slabs,
                           OF_KERNEL(feed) * in, uint item)
{
    enum { SLABS_AHEAD = 4 };
    OF_KERNEL(fetch_slab)(in);
#pragma unroll 1
    for (int ahead = 0; ahead <= SLABS_AHEAD + 1; ahead++) {
        OF_KERNEL(warm_cache)(&in->left, item, in->terms_left, ahead);
        OF_KERNEL(warm_cache)(&in->right, item, in->terms_left, ahead);
    }
    OF_KERNEL(store_slab)(&slabs[0], in);
    OF_KERNEL(fetch_slab)(in);
    OF_KERNEL(fragments) early, late = {0};
    int now = 0;
#pragma unroll 1
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        OF_KERNEL(read_fragments)(&early, &slabs[now], item, 0);
        OF_KERNEL(add_fragments)(total, &late);
        OF_KERNEL(store_slab)(&slabs[!now], in);
        OF_KERNEL(fetch_slab)(in);
        OF_KERNEL(warm_cache)(&in->left, item, in->terms_left, SLABS_AHEAD);
        OF_KERNEL(warm_cache)(&in->right, item, in->terms_left, SLABS_AHEAD);
        OF_KERNEL(read_fragments)(&late, &slabs[now], item, 4);
        OF_KERNEL(add_fragments)(total, &early);
        now = !now;
    } while (in->terms_left > -2 * DEPTH);
    OF_KERNEL(add_fragments)(total, &late);
}

#endif
