// Sums a tile of f64 in Hopper's tensor cores, which round as a fused multiply-add does. Four
// neighbouring work-items share a row of a block, and each holds one of four terms.
//
// Takes from C:
//   DEPTH              terms in a slab
//   OUTPUTS            rows, and columns, of a work-item's totals
//   USES_TENSOR_CORES  1 if tensor cores sum this kernel's tiles
// From matmul/slab_gpu.cl:
//   fetcher            a work-item's part in fetching a factor
//   LOADS              elements of a slab that a work-item fetches from each factor

#if USES_TENSOR_CORES

enum { FOR_TILE(slab_count) = 2 };

// A work-item's part of half a slab.
typedef struct {
    double down[8], across[4];
} fragments;

INLINE void read_fragments(fragments *to, local const FOR_TILE(slab) * slab, uint item, int first)
{
    const int term = first + item % 4;
    UNROLLED (i, 8)
        to->down[i] = slab->left[term][FOR_TILE(row)(item, i)];
    UNROLLED (j, 4)
        to->across[j] = slab->right[term][item / 32 % 4 * 32 + j * 8 + item / 4 % 8];
}

INLINE void add_fragments(double total[OUTPUTS][OUTPUTS], const fragments *of)
{
    UNROLLED (block, 16) {
        const int i = block / 4 * 2, j = block % 4 * 2;
        asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
                     " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(total[i][j]), "+d"(total[i][j + 1]), "+d"(total[i + 1][j]),
                       "+d"(total[i + 1][j + 1])
                     : "d"(of->down[i]), "d"(of->down[i + 1]), "d"(of->across[j / 2]));
    }
}

// A slab is multiplied in less time than memory takes to answer. Four neighbours read one sector in
// each of their four loads, so one request from each covers a slab.
INLINE void warm_cache(const fetcher *f, uint item, index_t terms_left)
{
    enum { SLABS_AHEAD = 4 };
    const int k = item % LOADS;
    if (is_inside(f, k, terms_left - SLABS_AHEAD * DEPTH))
        asm volatile("prefetch.global.L2 [%0];" ::"l"(f->slab + SLABS_AHEAD * f->slab_step +
                                                      (f->at + k * f->step)));
}

// Only one group fits a multiprocessor, so nothing else would hide its waits. A slab's second half
// is therefore held over the barrier, and multiplied while the next slabs are read and fetched.
INLINE void FOR_TILE(sum)(double total[OUTPUTS][OUTPUTS], local FOR_TILE(slab) * slabs,
                          FOR_TILE(feed) * in, uint item)
{
    FOR_TILE(fetch_slab)(in);
    FOR_TILE(store_slab)(&slabs[0], in);
    FOR_TILE(fetch_slab)(in);
    fragments early, late = {0};
    int now = 0;
#pragma unroll 1
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        read_fragments(&early, &slabs[now], item, 0);
        add_fragments(total, &late);
        FOR_TILE(store_slab)(&slabs[!now], in);
        FOR_TILE(fetch_slab)(in);
        warm_cache(&in->left, item, in->terms_left);
        warm_cache(&in->right, item, in->terms_left);
        read_fragments(&late, &slabs[now], item, 4);
        add_fragments(total, &early);
        now = !now;
    } while (in->terms_left > -2 * DEPTH);
    add_fragments(total, &late);
}

#endif
