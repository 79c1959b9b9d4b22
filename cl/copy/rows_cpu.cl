// Copies any layout, row by row in the target's order.
//
// Takes from C:
//   source_t  an element of the source
//   target_t  an element of the target
//   convert   makes a target_t of a source_t
// From common/run_cpu.cl:
//   bits64    a cache line's bits

// For a source that is broadcast along the row.
INLINE void fill_run(global target_t *to, target_t value, long count, bool streaming)
{
    enum { IN_LINE = LINE_BYTES / sizeof(target_t) };
    union {
        target_t elements[IN_LINE];
        bits64 bits;
    } line;
    for (int i = 0; i < IN_LINE; i++)
        line.elements[i] = value;

    // Only whole cache lines may be streamed.
    long i = 0;
#pragma unroll 1
    for (; i < count && (size_t)(to + i) % LINE_BYTES; i++)
        to[i] = value;
#pragma unroll 1
    for (; i + IN_LINE <= count; i += IN_LINE)
        store_line(to + i, line.bits, streaming);
#pragma unroll 1
    for (; i < count; i++)
        to[i] = value;
}

KERNEL_OF(1)
copy_rows(global target_t *restrict target, global const source_t *restrict source,
          flat_parameters p)
{
    const long first = get_group_id(0) * p.share;
    const long length = p.axes[0].length.value;
    const long to_step = p.axes[0].stride[TARGET], from_step = p.axes[0].stride[SOURCE];
    target += p.offset[TARGET];
    source += p.offset[SOURCE];

    cursor at;
    long column = seek(&at, p.axes, p.all, first);
    for (long left = min(p.share, p.all.count - first); left > 0; column = 0) {
        const long count = min(left, length - column);
        global target_t *to = target + at.row.of[TARGET] + column * to_step;
        global const source_t *from = source + at.row.of[SOURCE] + column * from_step;
        if (to_step == 1 && from_step == 0)
            fill_run(to, convert(*from), count, p.streaming);
        else
            copy_run(to, to_step, from, from_step, count, p.streaming);
        left -= count;
        next_row(&at, p.axes, p.all);
    }
}
