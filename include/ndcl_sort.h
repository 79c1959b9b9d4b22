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

/* ---- Sets and searches -------------------------------------------------------------------- */

/*
 * Elements are ordered as ndcl_sort orders them, with NaN last. Inputs may be host arrays.
 * docs/sets.md is the manual.
 */

/** Each pointer that is set receives a new array of i64. */
typedef struct ndcl_unique_options {
    size_t size;
    ndcl_array *counts;        /**< How often each distinct element occurs. */
    ndcl_array *first_indices; /**< Where it first occurs, as an index in row-major order. */
    ndcl_array *inverse;       /**< Each element's index in the result. It has the source's shape. */
    int32_t distinct_nans;     /**< Nonzero keeps every NaN. Otherwise all count as one element. */
    int32_t reserved;          /**< Zero. */
} ndcl_unique_options;

/**
 * Makes a new array of one axis, with the source's distinct elements in ascending order. The call
 * waits once, for their number.
 */
NDCL_API ndcl_status ndcl_unique(ndcl_stream *stream, ndcl_array *result, ndcl_array source,
                                 const ndcl_unique_options *options);

typedef struct ndcl_searchsorted_options {
    size_t size;
    int32_t right;    /**< Nonzero counts the elements that equal a value too. */
    int32_t reserved; /**< Zero. */
} ndcl_searchsorted_options;

/**
 * For each value, the number of elements of `sorted` that are below it, which is the index where
 * it could be inserted. `sorted` has one axis, in ascending order. `values` is a scalar or has any
 * shape, and the result is i64 of that shape.
 */
NDCL_API ndcl_status ndcl_searchsorted(ndcl_stream *stream, ndcl_array destination,
                                       ndcl_array sorted, ndcl_array values,
                                       const ndcl_searchsorted_options *options);

/**
 * Whether each element of the source equals any of `members`, which may have any shape and order.
 * NaN equals nothing. The result is bool, of the source's shape.
 */
NDCL_API ndcl_status ndcl_isin(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               ndcl_array members);

#ifdef __cplusplus
}
#endif

#endif
