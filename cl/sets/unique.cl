// Finding the heads among sorted elements, and making the results of `unique` from them.
//
// Takes from C:
//   GROUP      work-items in a group
// From sets/each_gpu.cl or each_cpu.cl:
//   FOR_EACH   a loop over independent indices
// From sort/keys.cl:
//   element_t  an element's bits
// From mask/marks.cl:
//   mark_word  32 marks, and the number before them

INLINE bool is_head(global const element_t *sorted, count_t i, key_order order, bool distinct_nans)
{
    const element_t own = sorted[i], previous = sorted[i - (i > 0)];
    // NaN comes last, so only NaN follows it.
    const bool differs = has_nan(previous, order)
                             ? distinct_nans
                             : !key_equal(to_key(own, order), to_key(previous, order));
    return differs | (i == 0);
}

KERNEL_OF(GROUP)
sets_find_heads(global const element_t *restrict sorted, global const void *origins,
                global uchar *restrict heads, global void *unused_values,
                global void *unused_counts, global void *unused_firsts, unique_parameters p)
{
    FOR_EACH(i, p.count, p.share, heads[i] = is_head(sorted, i, p.order, p.distinct_nans));
}

INLINE long origin_of(global const void *origins, bool are_long, count_t i)
{
    return are_long ? ((global const long *)origins)[i] : ((global const int *)origins)[i];
}

// `places` lists the heads.
KERNEL_OF(GROUP)
sets_collect(global const element_t *restrict sorted, global const void *restrict origins,
             global const long *restrict places, global element_t *restrict values,
             global long *restrict counts, global long *restrict firsts, unique_parameters p)
{
    FOR_EACH(head, p.count, p.share, {
        const long place = places[head];
        values[head] = sorted[place];
        if (p.with_counts)
            counts[head] = (head + 1 < p.count ? places[head + 1] : p.length) - place;
        if (p.with_firsts) firsts[head] = origin_of(origins, p.long_origins, place);
    });
}

// The heads are marked.
KERNEL_OF(GROUP)
sets_invert(global const void *unused_sorted, global const void *restrict origins,
            global const mark_word *restrict words, global const ulong *restrict starts,
            global long *restrict inverse, global void *unused, unique_parameters p)
{
    FOR_EACH(i, p.count, p.share,
             inverse[origin_of(origins, p.long_origins, i)] = rank_of(words, starts, i + 1) - 1);
}
