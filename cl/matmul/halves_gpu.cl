// Sums a tile of f16 in NVIDIA's tensor cores, into totals of f32. Each factor lies in aligned
// lines, along its terms or along its side. Slabs are copied to local memory as they lie, one
// ahead, and `ldmatrix` deals them to the work-items, transposed if need be.
//
// Takes from C:
//   GROUP      work-items in a group
//   DEPTH      terms in a slab
//   OUTPUTS    columns of a work-item's totals
//   ITEM_ROWS  rows of a work-item's totals
//   TILE_SIDE  the side of a square tile of the result
//   input_t    an element of a factor or of the target

// A third slab would pass the 48 KiB that a kernel may have.
enum { OF_KERNEL(slab_count) = 2, PER_COPY = VECTOR_BYTES / sizeof(input_t), BLOCK_SIDE = 16 };
enum { COPIES = TILE_SIDE * DEPTH / PER_COPY / GROUP };

// The padding puts the eight lines that `ldmatrix` reads together in different banks.
#define LINE_LENGTH(along_terms) ((along_terms) ? DEPTH : TILE_SIDE)
#define LINE_PITCH(along_terms) (LINE_LENGTH(along_terms) + PER_COPY)

typedef struct {
    input_t left[TILE_SIDE * LINE_PITCH(true)], right[TILE_SIDE * LINE_PITCH(true)];
} OF_KERNEL(slab);

typedef struct {
    global const input_t *slab;
    index_t line_stride;
    int sides_left;
    bool along_terms;
} lined_factor;

typedef struct {
    lined_factor left, right;
    index_t terms_left; // From the start of the slab that is fetched next.
} OF_KERNEL(feed);

INLINE lined_factor OF_KERNEL(begin_fetch)(global const input_t *slab, const product_parameters *p,
                                           int column, index_t first_side)
{
    const walk_axis *axis = &p->axes[column == LEFT ? ROW_AXIS : COLUMN_AXIS];
    const bool along_terms = p->term_stride[column] == 1;
    return (lined_factor){slab + first_side * (index_t)axis->stride[column],
                          (index_t)(along_terms ? axis->stride[column] : p->term_stride[column]),
                          (int)min((index_t)axis->length.value - first_side, (index_t)TILE_SIDE),
                          along_terms};
}

// Each copy fills what it does not read with zeros, which is what a factor is past its edges.
INLINE void start_copies(local input_t *to, lined_factor *from, bool along_terms, int terms_left,
                         uint item)
{
    const uint in_line = LINE_LENGTH(along_terms) / PER_COPY, lines = GROUP / in_line;
    const int place = item % in_line * PER_COPY, line = item / in_line;
    const uint address = (uint)(size_t)(to + line * LINE_PITCH(along_terms) + place);
    global const input_t *first = from->slab + (line * from->line_stride + place);
    from->slab += along_terms ? DEPTH : DEPTH * (long)from->line_stride;
#define COPY(k, size, bytes)                                                                       \
    asm volatile("cp.async.cg.shared.global [%0], [%1], " size                                     \
                 ";" ::"r"(address + 2 * k * lines * LINE_PITCH(along_terms)),                     \
                 "l"(first + k * (int)lines * from->line_stride), "r"(bytes)                       \
                 : "memory")
    if (terms_left == DEPTH && from->sides_left == TILE_SIDE) {
        UNROLLED (k, COPIES)
            COPY(k, "16", 0);
        return;
    }
    const int inside =
        clamp((along_terms ? terms_left : from->sides_left) - place, 0, (int)PER_COPY);
    UNROLLED (k, COPIES) {
        const bool has_line = line + k * (int)lines < (along_terms ? from->sides_left : terms_left);
        COPY(k, "16, %2", has_line ? 2 * inside : 0);
    }
}

// The bytes from the start of a slab to that place.
INLINE uint bytes_to(bool along_terms, uint side, uint term)
{
    return 2 * (along_terms ? side * LINE_PITCH(true) + term : term * LINE_PITCH(false) + side);
}

// The address that a work-item gives for the first block from `side` on. A block is four squares of
// 8, and `mma` wants those of the left factor along the side first, and the right's along the
// terms.
INLINE uint address_block(local const input_t *slab, bool along_terms, bool is_left, uint side,
                          uint item)
{
    const uint line = item % 8, early = item / 8 % 2 * 8, late = item / 16 % 2 * 8;
    side += (is_left ? early : late) + (along_terms ? line : 0);
    const uint term = (is_left ? late : early) + (along_terms ? 0 : line);
    return (uint)(size_t)slab + bytes_to(along_terms, side, term);
}

INLINE uint4 read_block(uint first, bool along_terms, int block, int step)
{
    const uint address = first + bytes_to(along_terms, block * BLOCK_SIDE, step * BLOCK_SIDE);
    uint a, b, c, d;
    if (along_terms)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                     : "r"(address)
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
                     : "r"(address)
                     : "memory");
    return (uint4)(a, b, c, d);
}

INLINE void add_block(float *upper, float *lower, uint4 down, uint2 across)
{
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
                 : "r"(down.x), "r"(down.y), "r"(down.z), "r"(down.w), "r"(across.x),
                   "r"(across.y));
}

INLINE void add_slab(float total[ITEM_ROWS][OUTPUTS], local const OF_KERNEL(slab) * slab,
                     int2 along_terms, uint item)
{
    const int row = OF_KERNEL(row)(item / 32 * 32, 0),
              column = OF_KERNEL(column)(item / 32 * 32, 0);
    const uint left = address_block(slab->left, along_terms.x, true, row, item);
    const uint right = address_block(slab->right, along_terms.y, false, column, item);
    UNROLLED (step, DEPTH / BLOCK_SIDE) {
        uint4 across[OUTPUTS / 4];
        UNROLLED (j, OUTPUTS / 4)
            across[j] = read_block(right, along_terms.y, j, step);
        UNROLLED (i, ITEM_ROWS / 2) {
            const uint4 down = read_block(left, along_terms.x, i, step);
            UNROLLED (j, OUTPUTS / 2)
                add_block(&total[2 * i][2 * j], &total[2 * i + 1][2 * j], down,
                          j % 2 ? across[j / 2].hi : across[j / 2].lo);
        }
    }
}

INLINE void start_slab(local OF_KERNEL(slab) * to, OF_KERNEL(feed) * in, int2 along_terms,
                       uint item)
{
    const int terms_left = (int)min(in->terms_left, (index_t)DEPTH);
    start_copies(to->left, &in->left, along_terms.x, terms_left, item);
    start_copies(to->right, &in->right, along_terms.y, terms_left, item);
    in->terms_left -= DEPTH;
}

INLINE void sum_slabs(float total[ITEM_ROWS][OUTPUTS], local OF_KERNEL(slab) * slabs,
                      OF_KERNEL(feed) * in, int2 along_terms, uint item)
{
    start_slab(&slabs[0], in, along_terms, item);
    bool is_last = false;
#pragma unroll 1
    for (int now = 0; !is_last; now = !now) {
        asm volatile("cp.async.wait_all;" ::: "memory");
        barrier(CLK_LOCAL_MEM_FENCE);
        is_last = in->terms_left <= 0;
        if (!is_last) start_slab(&slabs[!now], in, along_terms, item);
        add_slab(total, &slabs[now], along_terms, item);
    }
}

// Each pair of layouts has a loop of its own, in which all addresses are constants apart.
INLINE void OF_KERNEL(sum)(float total[ITEM_ROWS][OUTPUTS], local OF_KERNEL(slab) * slabs,
                           OF_KERNEL(feed) * in, uint item)
{
    if (in->left.along_terms && in->right.along_terms)
        sum_slabs(total, slabs, in, (int2)(1, 1), item);
    else if (in->left.along_terms)
        sum_slabs(total, slabs, in, (int2)(1, 0), item);
    else if (in->right.along_terms)
        sum_slabs(total, slabs, in, (int2)(0, 1), item);
    else
        sum_slabs(total, slabs, in, (int2)(0, 0), item);
}
