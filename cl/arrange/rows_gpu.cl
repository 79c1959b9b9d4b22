// Writes rows that have margins. Each work-item takes a few aligned vectors of the target, and
// moves at once those that lie in a row's middle or in a constant margin. It lists the others,
// which the group then writes an element for each work-item, so that no wave waits on one slow
// vector.
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group
//   DEPTH       vectors for each
//   source_t    an element
// From common/move.cl:
//   PER_VECTOR  elements in a vector
// From arrange/pad.cl or triangle.cl:
//   row_parameters, find_row, source_column, middle_column, fills_margins, margin_value,
//   skips_middles

// Some columns of a row. The middle is clipped to them, and counted from the first.
typedef struct {
    index_t target, source, first;
    uchar4 count_low_high;
} ragged_piece;

INLINE ragged_piece make_ragged(row_place row, index_t first, index_t length)
{
    const index_t start = max(first, (index_t)0), count = min(first + PER_VECTOR, length) - start;
    const uchar low = clamp(row.low - start, (index_t)0, count),
                high = clamp(row.high - start, (index_t)0, count);
    return (ragged_piece){row.target, row.source, start,
                          (uchar4)((uchar)count, low, high, (uchar)0)};
}

INLINE void write_ragged(global source_t *target, global const source_t *source,
                         const row_parameters *p, local const ragged_piece *piece, uint k)
{
    const uchar4 bounds = piece->count_low_high;
    const bool in_middle = k >= bounds.y && k < bounds.z;
    if (k >= bounds.x || (in_middle && skips_middles(p))) return;

    const index_t column = piece->first + k;
    source_t value = margin_value(p);
    if (in_middle || !fills_margins(p))
        value = source[piece->source + source_column(p, column) * (index_t)p->rows.step[SOURCE]];
    target[piece->target + column * (index_t)p->rows.step[TARGET]] = value;
}

KERNEL_OF(GROUP)
NAME(global source_t *target, global const source_t *source, row_parameters p)
{
    local ragged_piece ragged[DEPTH * GROUP];
    local uint ragged_count;
    const uint item = get_local_id(0);
    if (item == 0) ragged_count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    target = START_AT(source_t, target, p.rows.offset[TARGET]);
    source = START_AT(source_t, source, p.rows.offset[SOURCE]);
    const index_t length = (index_t)p.rows.length, step = (index_t)p.rows.step[SOURCE];
    const bool in_vectors = p.rows.step[TARGET] == 1;
    vector_t margin;
    UNROLLED (k, PER_VECTOR)
        margin.at[k] = margin_value(&p);

    uint4 bits[DEPTH];
    index_t place[DEPTH];
    UNROLLED (d, DEPTH) {
        place[d] = NO_INDEX;
        count_t index = (GROUP_INDEX * DEPTH + d) * GROUP + item;
        if (index >= (count_t)p.rows.jobs) continue;

        const index_t vector = take_digit(&index, p.rows.pieces);
        const row_place row = find_row(&p, index);
        const index_t skew =
            in_vectors ? ((index_t)p.rows.offset[TARGET] + row.target) & (PER_VECTOR - 1) : 0;
        const index_t first = vector * PER_VECTOR - skew, end = first + PER_VECTOR;
        const bool in_middle = first >= row.low && end <= row.high;
        const bool in_margin = first >= 0 && end <= length &&
                               (end <= row.low || first >= row.high || row.low == row.high);
        if (first >= length || (in_middle && skips_middles(&p))) continue;

        if (in_vectors && (in_middle || (in_margin && fills_margins(&p)))) {
            bits[d] =
                in_middle
                    ? load_vector(source + (row.source + middle_column(&p, first) * step), step)
                    : to_bits(&margin);
            place[d] = row.target + first;
        } else {
            ragged[atomic_inc(&ragged_count)] = make_ragged(row, first, length);
        }
    }
    UNROLLED (d, DEPTH) {
        if (place[d] != NO_INDEX) *(global uint4 *)(target + place[d]) = bits[d];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // A piece gets a power of two of work-items, which is fewer in rows shorter than a vector.
    const uint shift = 32 - clz((uint)clamp(length, (index_t)1, (index_t)PER_VECTOR) - 1);
#pragma unroll 1
    for (uint n = item; n < ragged_count << shift; n += GROUP)
        write_ragged(target, source, &p, &ragged[n >> shift], n & ((1U << shift) - 1));
}
