// Copies rows that are contiguous in the target. Each work-item fills one aligned vector of a row,
// or the part of it that the row covers.
//
// Takes from C:
//   GROUP       work-items in a group
//   WIDTH       bytes in an element, defined only if the program does not convert
//   source_t    an element of the source
//   target_t    an element of the target
// From common/move.cl:
//   PER_VECTOR  elements in a vector

KERNEL_OF(GROUP)
copy_rows(global target_t *restrict target, global const source_t *restrict source,
          flat_parameters p)
{
    count_t index = GROUP_INDEX * GROUP + (count_t)get_local_id(0);
    if (index >= (count_t)p.all.count) return;
    target = START_AT(target_t, target, p.offset[TARGET]);
    source = START_AT(source_t, source, p.offset[SOURCE]);

    count_t vector = index;
    if (p.all.rank > 1) {
        vector = take_digit(&index, p.axes[0].length);
        const offsets row = locate(p.axes, without_first_axis(p.all), index);
        target += row.of[TARGET];
        source += row.of[SOURCE];
    }

    const index_t length = (index_t)p.row_length, step = (index_t)p.row_step;
    const index_t skew = (index_t)((size_t)target / WIDTH) & ((index_t)p.row_grain - 1);
    const index_t first = (index_t)vector * PER_VECTOR - skew;
    if (first >= 0 && first + PER_VECTOR <= length) {
        *(global uint4 *)(target + first) = load_vector(source + first * step, step);
        return;
    }

    source_t value[PER_VECTOR];
    UNROLLED (k, PER_VECTOR) {
        if ((count_t)(first + k) < (count_t)length) value[k] = source[(first + k) * step];
    }
    UNROLLED (k, PER_VECTOR) {
        if ((count_t)(first + k) < (count_t)length) target[first + k] = value[k];
    }
}
