// A work-item searches for its share of the values.
//
// Takes from C:
//   DEPTH      values that it searches for at once
// From sets/search.cl:
//   result_t   an element of the result
// From sets/tree.cl:
//   node_t     the keys of a node
// From sort/keys.cl:
//   element_t  an element's bits

KERNEL_OF(1)
sets_search(global result_t *result, global const element_t *values, global const element_t *table,
            global const node_t *tree, global void *unused, global void *unused_too,
            search_parameters p)
{
    const walk_axis inner = p.axes[0];
    const long first = get_global_id(0) * p.share;
    cursor at;
    long column = seek(&at, p.axes, p.all, first);
    for (long left = min(p.share, p.all.count - first); left > 0; left -= DEPTH) {
        const int count = min(left, (long)DEPTH);
        element_t batch[DEPTH];
        long places[DEPTH];
        for (int filled = 0; filled < count;) {
            const int piece = min((long)(count - filled), inner.length.value - column);
            offsets start = add_offsets(at.row, (offsets){{p.offset[TARGET], p.offset[SOURCE]}});
            move_along(&start, inner.stride, column);
            IN_BATCH (k, piece) {
                batch[filled + k] = values[start.of[SOURCE] + k * inner.stride[SOURCE]];
                places[filled + k] = start.of[TARGET] + k * inner.stride[TARGET];
            }
            filled += piece;
            if ((column += piece) < inner.length.value) continue;
            column = 0;
            next_row(&at, p.axes, p.all);
        }

        result_t answers[DEPTH];
        search_for(answers, batch, count, table, tree, 0, &p);
        SCATTERED (d, count)
            result[places[d]] = answers[d];
    }
}
