// The kernel by which values follow their keys on a CPU.
//
// Takes from C:
//   NAME
// From sort/follow.cl:
//   FOLLOW_ARGUMENTS, BY_VALUE_WIDTH, find_value

KERNEL_OF(1) NAME(FOLLOW_ARGUMENTS, follow_parameters p)
{
    const long first = get_global_id(0) * p.share;
    long left = min(p.share, p.all.count - first);
    if (left <= 0) return;

    cursor rows;
    for (long column = seek(&rows, p.axes, p.all, first); left > 0; column = 0) {
        const long count = min(left, p.axes[0].length.value - column);
        offsets at = rows.row;
        move_along(&at, p.axes[0].stride, column);
#define MOVE(type)                                                                                 \
    for (long i = 0; i < count; i++, move_along(&at, p.axes[0].stride, 1))                         \
    ((global type *)sorted)[p.offset[TARGET] + at.of[TARGET]] =                                    \
        ((global const type *)values)[find_value(indices, &p, at)]
        BY_VALUE_WIDTH(p, MOVE)
        left -= count;
        next_row(&rows, p.axes, p.all);
    }
}
