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
    const walk_axis *inner = &p.axes[0];
    const long first = get_global_id(0) * p.share;
    cursor at;
    long column = seek(&at, p.axes, p.all, first);
    for (long left = min(p.share, p.all.count - first); left > 0; left -= DEPTH) {
        const int count = min(left, (long)DEPTH);
        element_t batch[DEPTH];
        long places[DEPTH];
        IN_BATCH (d, count) {
            batch[d] =
                values[p.offset[SOURCE] + at.row.of[SOURCE] + column * inner->stride[SOURCE]];
            places[d] = p.offset[TARGET] + at.row.of[TARGET] + column * inner->stride[TARGET];
            if (++column < inner->length.value) continue;
            column = 0;
            next_row(&at, p.axes, p.all);
        }
        result_t answers[DEPTH];
        search_for(answers, batch, count, table, tree, 0, &p);
        IN_BATCH (d, count)
            result[places[d]] = answers[d];
    }
}
