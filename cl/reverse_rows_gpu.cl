// Swaps contiguous rows of any length and alignment with their mirror images, in aligned vectors.
// The vectors of two such rows do not line up, so a few lanes of one work-group share a segment of
// each, and none of them writes until all have read.

// One aligned vector of a segment's new contents, or the part of it that the segment covers.
typedef struct {
    global source_t *to;
    int first, end; // The elements of `value` that belong to the segment.
    vector_t value;
} piece;

INLINE piece read_piece(global source_t *to, global const source_t *from, int step, int length,
                        int lane)
{
    const int start = lane * PER_VECTOR - (int)((size_t)to % VECTOR_BYTES / WIDTH);
    piece part = {to + start, max(-start, 0), min(length - start, PER_VECTOR)};
    // The words of an unaligned load must not reach into another work-group's segment.
    const int margin = WIDTH < 4 ? 4 / WIDTH - 1 : 0;
    if (start >= margin && start + PER_VECTOR + margin <= length) {
        part.value.bits = load_vector(from + start * step, step);
        return part;
    }
    UNROLLED (k, PER_VECTOR) {
        if (k >= part.first && k < part.end) part.value.at[k] = from[(start + k) * step];
    }
    return part;
}

INLINE void write_piece(const piece *part)
{
    if (part->end - part->first == PER_VECTOR) {
        *(global uint4 *)part->to = part->value.bits;
        return;
    }
    UNROLLED (k, PER_VECTOR) {
        if (k >= part->first && k < part->end) part->to[k] = part->value.at[k];
    }
}

// The first axis counts a row's segments, each of which has `row_grain` lanes.
KERNEL_OF(GROUP) reverse_ragged_rows(global source_t *array, flat_parameters p)
{
    const int lanes = max((int)p.row_grain, 1), step = (int)p.row_step;
    const int longest = (lanes - 1) * PER_VECTOR;
    count_t index = (count_t)get_group_id(0) * (GROUP / lanes) + (count_t)get_local_id(0) / lanes;
    const bool exists = index < (count_t)p.all.count;
    const index_t start = take_digit(&index, p.axes[0].length) * longest;
    const offsets row = locate(p.axes, without_first_axis(p.all), exists ? index : 0);

    global source_t *low = array + p.offset[TARGET] + row.of[TARGET] + start;
    global source_t *high = array + p.offset[SOURCE] + row.of[SOURCE] + start * step;
    // Of a middle slab, only the lower rows swap. A row that is its own image swaps its halves.
    const long apart = step > 0 ? high - low : (high - low + 1) / 2;
    const int length = exists ? (int)clamp(min(apart, p.row_length - start), 0L, (long)longest) : 0;

    const int lane = get_local_id(0) % lanes, last = (length - 1) * (step < 0);
    const piece to_low = read_piece(low, high, step, length, lane);
    const piece to_high = read_piece(high - last, low + last, step, length, lane);
    barrier(CLK_GLOBAL_MEM_FENCE);
    write_piece(&to_low);
    write_piece(&to_high);
}
