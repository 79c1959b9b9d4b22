// Copies any layout, row by row in the target's order.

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
        copy_run(target + at.row.of[TARGET] + column * to_step, to_step,
                 source + at.row.of[SOURCE] + column * from_step, from_step, count, p.streaming);
        left -= count;
        next_row(&at, p.axes, p.all);
    }
}
