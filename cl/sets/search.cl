// Searching a sorted table for a batch of values at once, so that their loads overlap. Whatever the
// table holds, no search leaves it.
//
// Takes from C:
//   DEPTH         the most values in a batch
//   VOLUME        nodes that local memory holds
//   WIDTH         bytes in an element
//   TESTS_MEMBER  1 if the result says whether the value is there, and 0 if it says where
// From sets/each_gpu.cl or each_cpu.cl:
//   IN_BATCH      a loop over a batch
// From sets/tree.cl:
//   node_t        the keys of a node
// From sort/keys.cl:
//   element_t     an element's bits
//   key_t         its key

#if TESTS_MEMBER
typedef uchar result_t;
#else
typedef long result_t;
#endif

// What is above the last key wraps around to the first.
INLINE key_t key_above(key_t key)
{
#if WIDTH == 16
    return (key_t)(key.x + 1, key.y + (key.x == ULONG_MAX));
#else
    return key + 1;
#endif
}

typedef struct {
    global const element_t *first;
    index_t stride;
    count_t length;
    key_order order;
} sorted_table;

INLINE key_t key_at(const sorted_table *table, count_t place)
{
    return to_key(table->first[(index_t)place * table->stride], table->order);
}

// Counts the table's keys below each of `keys`.
INLINE void bisect(count_t *below, const key_t *keys, int count, const sorted_table *table)
{
#pragma unroll 1
    for (count_t left = table->length; left > 0; left /= 2) {
        IN_BATCH (d, count) {
            const bool is_above = key_less(key_at(table, below[d] + (left - 1) / 2), keys[d]);
            below[d] += is_above ? left - left / 2 : 0;
        }
    }
}

// The same through some levels of a tree, which may be in any address space.
#define DESCEND(below, keys, count, tree, starts, first_level, end_level)                          \
    _Pragma("unroll 1") for (int level = (first_level); level < (end_level); level++)              \
    {                                                                                              \
        const uint start = start_of_level(starts, level);                                          \
        IN_BATCH (d, count)                                                                        \
            below[d] = below[d] * CHILDREN + count_below((tree)[start + below[d]], keys[d]);       \
    }

INLINE result_t answer(element_t value, count_t below, const sorted_table *table, bool right,
                       int beyond)
{
#if WIDTH == 8
    if (beyond && (long)value < 0) return !TESTS_MEMBER && beyond > 0 ? table->length : 0;
#endif
    const key_t key = to_key(value, table->order);
#if TESTS_MEMBER
    return table->length > 0 && (key_equal(key_at(table, min(below, table->length - 1)), key) &
                                 !has_nan(value, table->order));
#else
    return right && key_equal(key, LAST_KEY) ? table->length : below;
#endif
}

INLINE void search_for(result_t *answers, const element_t *values, int count,
                       global const element_t *elements, global const node_t *tree,
                       local const node_t *near_tree, const search_parameters *p)
{
    const sorted_table table = {elements + p->table_offset, p->table_stride, p->length, p->order};
    key_t keys[DEPTH];
    count_t below[DEPTH];
    IN_BATCH (d, count) {
        keys[d] = to_key(values[d], table.order);
        if (p->right) keys[d] = key_above(keys[d]);
        below[d] = 0;
    }

    if (p->levels == 0) bisect(below, keys, count, &table);
#if VOLUME
    DESCEND(below, keys, count, near_tree, p->start, 0, p->near_levels)
#endif
    DESCEND(below, keys, count, tree, p->start, p->near_levels, p->levels)

    IN_BATCH (d, count)
        answers[d] = answer(values[d], below[d], &table, p->right, p->beyond);
}
