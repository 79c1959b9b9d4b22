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
//   SCATTERED     the same, for loads from anywhere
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

INLINE element_t element_at(const sorted_table *table, count_t place)
{
    return table->first[(index_t)place * table->stride];
}

// Counts the table's keys below each of `keys`.
INLINE void bisect(count_t *below, const key_t *keys, int count, const sorted_table *table)
{
#pragma unroll 1
    for (count_t left = table->length; left > 0; left /= 2) {
        element_t middle[DEPTH];
        SCATTERED (d, count)
            middle[d] = element_at(table, below[d] + (left - 1) / 2);
        IN_BATCH (d, count)
            below[d] += key_less(to_key(middle[d], table->order), keys[d]) ? left - left / 2 : 0;
    }
}

// The same through some levels of a tree, which may be in any address space.
#define DESCEND(below, keys, count, tree, starts, first_level, end_level)                          \
    _Pragma("unroll 1") for (int level = (first_level); level < (end_level); level++)              \
    {                                                                                              \
        const uint start = start_of_level(starts, level);                                          \
        SCATTERED (d, count)                                                                       \
            below[d] = below[d] * CHILDREN + count_below(((tree) + start)[below[d]], keys[d]);     \
    }

// `keys` are those that were searched for.
INLINE void answer(result_t *answers, const element_t *values, const key_t *keys,
                   const count_t *below, int count, const sorted_table *table, bool right)
{
#if TESTS_MEMBER
    element_t next[DEPTH];
    SCATTERED (d, count)
        next[d] = table->length ? element_at(table, min(below[d], table->length - 1)) : 0;
    IN_BATCH (d, count)
        answers[d] = key_equal(to_key(next[d], table->order), keys[d]) &
                     !has_nan(values[d], table->order) & (table->length > 0);
#else
    IN_BATCH (d, count)
        answers[d] = right && key_equal(keys[d], 0) ? table->length : below[d];
#endif
}

INLINE void search_for(result_t *answers, const element_t *values, int count,
                       global const element_t *elements, global const node_t *tree,
                       local const node_t *near_tree, const search_parameters *p)
{
    const sorted_table table = {elements + p->table_offset, p->table_stride, p->length, p->order};
    const bool right = p->right;
    key_t keys[DEPTH];
    count_t below[DEPTH];
    IN_BATCH (d, count) {
        const key_t key = to_key(values[d], table.order);
        keys[d] = right ? key_above(key) : key;
        below[d] = 0;
    }

    if (p->levels == 0) bisect(below, keys, count, &table);
#if VOLUME
    DESCEND(below, keys, count, near_tree, p->start, 0, p->near_levels)
#endif
    DESCEND(below, keys, count, tree, p->start, p->near_levels, p->levels)
    answer(answers, values, keys, below, count, &table, right);

#if WIDTH == 8
    if (!p->beyond) return;
    const result_t outside = !TESTS_MEMBER && p->beyond > 0 ? table.length : 0;
    IN_BATCH (d, count)
        answers[d] = (long)values[d] < 0 ? outside : answers[d];
#endif
}
