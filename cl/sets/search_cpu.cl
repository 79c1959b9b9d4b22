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
    const long start = get_global_id(0) * p.share, end = min(start + p.share, p.all.count);
    for (long first = start; first < end; first += DEPTH)
        search_for(result, values, table, tree, 0, &p, first, 1);
}
