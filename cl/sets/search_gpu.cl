// A group copies the top of the tree to local memory, and searches for its share of the values.
//
// Takes from C:
//   GROUP      work-items in a group
//   DEPTH      values that a work-item searches for at once
//   VOLUME     nodes that local memory holds
// From sets/search.cl:
//   result_t   an element of the result
// From sets/tree.cl:
//   node_t     the keys of a node
// From sort/keys.cl:
//   element_t  an element's bits

KERNEL_OF(GROUP)
sets_search(global result_t *result, global const element_t *values, global const element_t *table,
            global const node_t *tree, global void *unused, global void *unused_too,
            search_parameters p)
{
    local node_t near_tree[VOLUME];
    for (int node = get_local_id(0); node < p.near_nodes; node += GROUP)
        near_tree[node] = tree[node];
    barrier(CLK_LOCAL_MEM_FENCE);

    values += p.offset[SOURCE];
    result += p.offset[TARGET];
    const count_t start = GROUP_INDEX * (count_t)p.share;
    const count_t end = min(start + (count_t)p.share, (count_t)p.all.count);
#pragma unroll 1
    for (count_t first = start + get_local_id(0); first < end; first += GROUP * DEPTH) {
        // Past the end, the last value is repeated.
        count_t index[DEPTH];
        offsets at[DEPTH];
        UNROLLED (d, DEPTH)
            index[d] = inside(p.all, first + d * GROUP, 1);
        locate_each(p.axes, p.all, index, at, DEPTH);

        element_t batch[DEPTH];
        result_t answers[DEPTH];
        UNROLLED (d, DEPTH)
            batch[d] = values[at[d].of[SOURCE]];
        search_for(answers, batch, DEPTH, table, tree, near_tree, &p);
        UNROLLED (d, DEPTH)
            result[at[d].of[TARGET]] = answers[d];
    }
}
