/*
 * Sorting, selecting by rank, sets and counting. docs/sorting.md is the manual of the sorts.
 */
#ifndef NDCL_SORT_H
#define NDCL_SORT_H

#include <ndcl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Sorting ------------------------------------------------------------------------------ */

/** Set `size` to the size of this struct. A null pointer gives the defaults, which are zeros. */
typedef struct ndcl_sort_options {
    size_t size;
    int32_t descending; /**< NaN comes last, and equal elements keep their order, either way. */
    int32_t reserved;   /**< Zero. */
} ndcl_sort_options;

/**
 * Sorts each line along `axis`, as NumPy's stable sort does, and keeps the bits of every element.
 * It sorts in place if the destination is the source.
 */
NDCL_API ndcl_status ndcl_sort(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               int axis, const ndcl_sort_options *options);

/** For each element of the sorted lines, its index along `axis` in the source, as i64. */
NDCL_API ndcl_status ndcl_argsort(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                  int axis, const ndcl_sort_options *options);

/**
 * Sorts the keys, and moves each value as its key moves. The values have the keys' shape and any
 * type. `sorted_keys` may be an unset array, `(ndcl_array){0}`, if they are not wanted.
 */
NDCL_API ndcl_status ndcl_sort_by_key(ndcl_stream *stream, ndcl_array sorted_keys,
                                      ndcl_array sorted_values, ndcl_array keys, ndcl_array values,
                                      int axis, const ndcl_sort_options *options);

#ifdef __cplusplus
}
#endif

#endif
