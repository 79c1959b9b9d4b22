// Swaps contiguous rows of any length and alignment with their mirror images, in aligned vectors.
// The vectors of two such rows are not aligned alike, so a few work-items of one work-group share a
// segment of each, and none of them writes until all have read.
//
// Takes from C:
//   GROUP       work-items in a group
//   WIDTH       bytes in an element
//   source_t    an element of the source
// From common/move.cl:
//   PER_VECTOR  elements in a vector

// A work-item's share of a segment's new contents: an aligned vector, and an element of each ragged
// end.
typedef struct {
    int at[3]; // Where each goes, or a negative number.
    uint4 vector;
    source_t end[2];
} share;

INLINE share find_share(global const source_t *to, int length, int item)
{
    // The words of an unaligned load must not reach into another work-group's segment.
    const int margin = 4 / WIDTH - 1;
    const int head = min(margin + (int)(-(size_t)(to + margin) % VECTOR_BYTES / WIDTH), length);
    const int tail = head + (max(length - head - margin, 0) & -PER_VECTOR);
    const int start = head + item * PER_VECTOR;
    return (share){{item < head ? item : -1, tail + item < length ? tail + item : -1,
                    start < tail ? start : -1}};
}

INLINE void read_ends(share *own, global const source_t *from, int step)
{
    UNROLLED (k, 2) {
        if (own->at[k] >= 0) own->end[k] = from[own->at[k] * step];
    }
}

INLINE void read_vector(share *own, global const source_t *from, int step)
{
    if (own->at[2] >= 0) own->vector = load_vector(from + own->at[2] * step, step);
}

INLINE void write_share(global source_t *to, const share *own)
{
    if (own->at[2] >= 0) *(global uint4 *)(to + own->at[2]) = own->vector;
    UNROLLED (k, 2) {
        if (own->at[k] >= 0) to[own->at[k]] = own->end[k];
    }
}

// The first axis counts a row's segments, each of which has `row_grain` work-items, a power of two.
KERNEL_OF(GROUP) reverse_ragged_rows(global source_t *array, flat_parameters p)
{
    const int items = max((int)p.row_grain, 1), step = p.row_step < 0 ? -1 : 1;
    const int item_bits = popcount(items - 1);
    const int longest = items * PER_VECTOR;
    count_t index = GROUP_INDEX * (GROUP >> item_bits) + ((uint)get_local_id(0) >> item_bits);
    const bool exists = index < (count_t)p.all.count;
    const index_t start = take_digit(&index, p.axes[0].length) * longest;
    const offsets row = locate(p.axes, without_first_axis(p.all), exists ? index : 0);

    global source_t *low = array + p.offset[TARGET] + row.of[TARGET] + start;
    global source_t *high = array + p.offset[SOURCE] + row.of[SOURCE] + start * step;
    // Of a middle slab, only the lower rows swap. A row that is its own image swaps its halves.
    const long apart = step > 0 ? high - low : (high - low + 1) / 2;
    const int length = exists ? (int)clamp(min(apart, p.row_length - start), 0L, (long)longest) : 0;

    const int item = get_local_id(0) & (items - 1), last = (length - 1) * (step < 0);
    share to_low = find_share(low, length, item), to_high = find_share(high - last, length, item);
    read_ends(&to_low, high, step);
    read_ends(&to_high, low + last, step);
    read_vector(&to_low, high, step);
    read_vector(&to_high, low + last, step);
    barrier(CLK_GLOBAL_MEM_FENCE);
    write_share(low, &to_low);
    write_share(high - last, &to_high);
}
