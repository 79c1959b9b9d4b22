// What a GPU's sweeps share: who takes which points of a tile, and the powers of a root.

// A work-item moves points `first`, `first + ways` and so on of one line.
typedef struct {
    int line; // In the tile.
    int first;
    int points; // None if there is no such line.
    offsets at;
} seat;

// Neighbouring work-items are neighbours in memory.
INLINE seat take_seat(const fft_parameters *p, bool is_across, int tile_lines, int ways)
{
    count_t slow = get_local_id(0);
    const int fast = (int)take_digit(&slow, is_across ? p->tile_lines : p->ways);
    seat own;
    own.line = is_across ? fast : (int)slow;
    own.first = is_across ? (int)slow : fast;
    const count_t line = GROUP_INDEX * tile_lines + own.line;
    const bool is_busy =
        (own.line < tile_lines) & (own.first < ways) & (line < (count_t)p->lines.count);
    count_t points = p->length + ways - 1 - own.first;
    take_digit(&points, p->ways);
    own.points = is_busy ? (int)points : 0;
    own.at = locate(p->axes, p->lines, inside(p->lines, line, 1));
    own.at.of[THIRD] += (index_t)p->offset[THIRD];
    return own;
}

// The indices of a work-item's points. Those in memory are from number `skip` up to `count`.
typedef struct {
    index_t first, step;
    int skip, count;
} index_range;

// How many of its first `most` points have indices below `end`. Most often that is all, or none.
INLINE int count_below(const index_range *indices, index_t end, int most)
{
    const index_t distance = end - indices->first;
    if (distance > (most - 1) * indices->step) return most;
    return distance > 0 ? (count_t)(distance - 1) / (count_t)indices->step + 1 : 0;
}

INLINE index_range find_indices(const fft_end *end, const seat *own, int ways)
{
    index_range indices;
    indices.first = own->at.of[THIRD] + own->first * (index_t)end->index_step;
    indices.step = ways * (index_t)end->index_step;
    indices.skip = end->first ? count_below(&indices, (index_t)end->first, own->points) : 0;
    indices.count = count_below(&indices, (index_t)end->end, own->points);
    return indices;
}

// Some powers of a root. Each product loses a little, so the others come from several.
typedef struct {
    pair first, fourth;
} powers;

INLINE pair power_below_4(pair w, int k)
{
    const pair square = multiply(w, w);
    return k == 1 ? w : k == 2 ? square : multiply(square, w);
}

// `k` is a constant from 1 to 15, so the compiler shares the products between calls.
INLINE pair power_of(const powers *w, int k)
{
    if (k < 4) return power_below_4(w->first, k);
    const pair high = power_below_4(w->fourth, k / 4);
    return k % 4 ? multiply(high, power_below_4(w->first, k % 4)) : high;
}

INLINE powers look_up_powers(global const pair *roots, int steps, int radix)
{
    powers w;
    w.first = roots[steps];
    w.fourth = radix > 4 ? roots[4 * steps] : 0;
    return w;
}
