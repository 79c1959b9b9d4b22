// The tree that sets/parameters.h describes.
//
// Takes from C:
//   WIDTH      bytes in an element
//   GROUP      work-items in a group
// From sets/each_gpu.cl or each_cpu.cl:
//   FOR_EACH   a loop over independent indices
// From sort/keys.cl:
//   element_t  an element's bits
//   key_t      its key

// A vector of NODE_KEYS keys.
#if WIDTH == 1
typedef uchar4 node_t;
#elif WIDTH == 2
typedef ushort4 node_t;
#elif WIDTH == 4
typedef uint4 node_t;
#elif WIDTH == 8
typedef ulong4 node_t;
#else
typedef ulong8 node_t;
#endif

INLINE uint count_below(node_t node, key_t key)
{
#if WIDTH == 16
    return key_less(node.s01, key) + key_less(node.s23, key) + key_less(node.s45, key) +
           key_less(node.s67, key);
#else
    return (node.s0 < key) + (node.s1 < key) + (node.s2 < key) + (node.s3 < key);
#endif
}

INLINE uint start_of_level(const uint *starts, int level)
{
    LOOK_UP(uint, start, starts, MAX_LEVELS, level);
    return *start;
}

// The table's index of the tree's key number `slot`.
INLINE long place_in_table(uint slot, const uint *starts, int levels)
{
    const uint node = slot / NODE_KEYS;
    long span = 1; // How far apart a level's keys lie in the table.
    int level = levels - 1;
    for (; node < start_of_level(starts, level); level--)
        span *= CHILDREN;
    return ((long)(node - start_of_level(starts, level)) * CHILDREN + slot % NODE_KEYS + 1) * span -
           1;
}

KERNEL_OF(GROUP)
sets_make_tree(global void *unused_result, global const void *unused_values,
               global const element_t *restrict table, global key_t *restrict tree,
               global void *unused, global void *unused_too, search_parameters p)
{
    table += p.table_offset;
    FOR_EACH(slot, (long)p.nodes * NODE_KEYS, p.share, {
        const long place = place_in_table(slot, p.start, p.levels);
        tree[slot] = place < p.length ? to_key(table[place * p.table_stride], p.order) : LAST_KEY;
    })
}
