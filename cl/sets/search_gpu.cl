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

    const count_t start = GROUP_INDEX * (count_t)p.share;
    const count_t end = min(start + (count_t)p.share, (count_t)p.all.count);
#pragma unroll 1
    for (count_t first = start + get_local_id(0); first < end; first += GROUP * DEPTH)
        search_for(result, values, table, tree, near_tree, &p, first, GROUP);
}
