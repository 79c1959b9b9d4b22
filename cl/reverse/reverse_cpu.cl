// Swaps each row (TARGET) with its mirror image (SOURCE). The walk covers half the array. It also
// covers a middle slab whole, where the lower of a pair swaps both.
//
// Takes from C:
//   WIDTH             bytes in an element
//   source_t          an element of the source
// From common/move.cl:
//   PER_VECTOR        elements in a vector
// From common/run_cpu.cl:
//   VECTORS_PER_LINE  vectors in a cache line
//   PER_LINE          elements in a cache line
//   VECTOR_AT         the vector at any address in an array

// Returns the elements swapped.
INLINE long swap_lines(global source_t *low, global source_t *high, int direction, long count,
                       const offsets *ahead)
{
    const long lines = count / PER_LINE;
#pragma unroll 1
    for (long line = 0; line < lines; line++, low += PER_LINE, high += direction * PER_LINE) {
        PREFETCH(low + ahead->of[TARGET]);
        PREFETCH(high + ahead->of[SOURCE]);
        UNROLLED (k, VECTORS_PER_LINE) {
            global source_t *a = low + k * PER_VECTOR;
            global source_t *b =
                direction > 0 ? high + k * PER_VECTOR : high + 1 - (k + 1) * PER_VECTOR;
            const uint4 at_a = VECTOR_AT(a), at_b = VECTOR_AT(b);
            VECTOR_AT(a) = direction > 0 ? at_b : reversed(at_b);
            VECTOR_AT(b) = direction > 0 ? at_a : reversed(at_a);
        }
    }
    return lines * PER_LINE;
}

INLINE void swap_runs(global source_t *low, long step, global source_t *high, long high_step,
                      long count, const offsets *ahead)
{
    if (low >= high) return;
    // Two runs that head for each other stop where they meet.
    if (high_step < 0 && high - low < 2 * step * count) count = ((high - low) / step + 1) / 2;

    long i = 0;
    if (step == 1)
        i = high_step > 0 ? swap_lines(low, high, 1, count, ahead)
                          : swap_lines(low, high, -1, count, ahead);
#pragma unroll 1
    for (; i < count; i++) {
        const source_t held = low[i * step];
        low[i * step] = high[i * high_step];
        high[i * high_step] = held;
    }
}

KERNEL_OF(1) reverse_rows(global source_t *array, flat_parameters p)
{
    const long first = get_group_id(0) * p.share;
    const long length = p.axes[0].length.value;
    const long step = p.axes[0].stride[TARGET], high_step = p.axes[0].stride[SOURCE];

    const offsets ahead = look_ahead(p.axes, p.all, WIDTH);

    cursor at;
    long column = seek(&at, p.axes, p.all, first);
    for (long left = min(p.share, p.all.count - first); left > 0; column = 0) {
        const long count = min(left, length - column);
        swap_runs(array + p.offset[TARGET] + at.row.of[TARGET] + column * step, step,
                  array + p.offset[SOURCE] + at.row.of[SOURCE] + column * high_step, high_step,
                  count, &ahead);
        left -= count;
        next_row(&at, p.axes, p.all);
    }
}
