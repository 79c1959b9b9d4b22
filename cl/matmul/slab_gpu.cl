// Template: how the factors of a tile reach local memory, in slabs of DEPTH terms.
//
// Takes from C:
//   NAME       the kernel's name
//   GROUP      work-items in a group
//   DEPTH      terms in a slab
//   TILE_SIDE  the side of a square tile of the result
//   input_t    an element of a factor or of the target
//   number     the type that is computed in

#ifndef LOADS

#define LOADS (TILE_SIDE * DEPTH / GROUP)

// One work-item's part in fetching a factor. Neighbours run along the axis with the shorter stride.
typedef struct {
    global const input_t *slab;
    long slab_step;
    int conjugates;
    int side, term;           // Of its first element in a slab,
    int side_step, term_step; // and from each to the next.
    index_t at, step, sides_left;
} fetcher;

INLINE bool is_inside(const fetcher *f, int k, index_t terms_left)
{
    return (k * f->side_step < f->sides_left) & (f->term + k * f->term_step < terms_left);
}

// Past the edges a factor is zero.
INLINE input_t fetch(const fetcher *f, int k, index_t terms_left)
{
    return is_inside(f, k, terms_left) ? f->slab[f->at + k * f->step] : (input_t)0;
}

#endif

// The padding spreads a column over the banks, and keeps fours aligned.
typedef struct {
    number left[DEPTH][TILE_SIDE + 4], right[DEPTH][TILE_SIDE + 4];
} OF_KERNEL(slab);

typedef struct {
    fetcher left, right;
    index_t terms_left; // From the start of the slab that is fetched next.
    input_t next_left[LOADS], next_right[LOADS];
} OF_KERNEL(feed);

INLINE fetcher OF_KERNEL(begin_fetch)(global const input_t *slab, const product_parameters *p,
                                      int column, index_t first_side)
{
    const walk_axis *axis = &p->axes[column == LEFT ? ROW_AXIS : COLUMN_AXIS];
    const long term_stride = p->term_stride[column];
    const index_t side_stride = (index_t)axis->stride[column];
    const int item = (int)get_local_id(0);
    const bool along_terms = abs(term_stride) < abs(axis->stride[column]);
    fetcher f = {slab, DEPTH * term_stride,
                 column == LEFT ? p->conjugates_left : p->conjugates_right};
    f.side = along_terms ? item / DEPTH : item % TILE_SIDE;
    f.term = along_terms ? item % DEPTH : item / TILE_SIDE;
    f.side_step = along_terms ? GROUP / DEPTH : 0;
    f.term_step = along_terms ? 0 : GROUP / TILE_SIDE;
    f.at = (first_side + f.side) * side_stride + f.term * (index_t)term_stride;
    f.step = f.side_step * side_stride + f.term_step * (index_t)term_stride;
    f.sides_left = (index_t)axis->length.value - first_side - f.side;
    return f;
}

INLINE void OF_KERNEL(fetch_slab)(OF_KERNEL(feed) * in)
{
    UNROLLED (k, LOADS) {
        in->next_left[k] = fetch(&in->left, k, in->terms_left);
        in->next_right[k] = fetch(&in->right, k, in->terms_left);
    }
    in->terms_left -= DEPTH;
    in->left.slab = START_AT(input_t, in->left.slab, in->left.slab_step);
    in->right.slab = START_AT(input_t, in->right.slab, in->right.slab_step);
}

INLINE void OF_KERNEL(store_slab)(local OF_KERNEL(slab) * to, const OF_KERNEL(feed) * in)
{
    const fetcher *a = &in->left, *b = &in->right;
    UNROLLED (k, LOADS) {
        to->left[a->term + k * a->term_step][a->side + k * a->side_step] =
            to_factor(in->next_left[k], a->conjugates);
        to->right[b->term + k * b->term_step][b->side + k * b->side_step] =
            to_factor(in->next_right[k], b->conjugates);
    }
}
