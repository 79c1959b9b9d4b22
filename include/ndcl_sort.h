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

/* ---- Selecting by rank -------------------------------------------------------------------- */

/* docs/selection.md is the manual. None of these waits for the device. */

typedef struct ndcl_top_options {
    size_t size;
    int32_t smallest; /**< Nonzero takes the smallest elements instead of the largest. */
    int32_t reserved; /**< Zero. */
} ndcl_top_options;

/**
 * The `k` largest elements of each line along `axis`, the largest first, and their indices as i64.
 * Of equal elements the first comes first, and NaN is larger than any number. Either output may be
 * an unset array, `(ndcl_array){0}`, if it is not wanted.
 */
NDCL_API ndcl_status ndcl_top_k(ndcl_stream *stream, ndcl_array values, ndcl_array indices,
                                ndcl_array source, int64_t k, int axis,
                                const ndcl_top_options *options);

/** What a quantile is when it lies between two elements. */
typedef enum ndcl_quantile_method {
    NDCL_QUANTILE_LINEAR = 0,   /**< On the straight line between them. */
    NDCL_QUANTILE_LOWER = 1,    /**< The lower of them. */
    NDCL_QUANTILE_HIGHER = 2,   /**< The higher. */
    NDCL_QUANTILE_MIDPOINT = 3, /**< Halfway between them. */
    NDCL_QUANTILE_NEAREST = 4   /**< The nearer, or in a tie the one of even rank. */
} ndcl_quantile_method;

typedef struct ndcl_quantile_options {
    size_t size;
    int32_t keep_axes; /**< Nonzero keeps the reduced axes in the result, with length 1. */
    int32_t skip_nan;  /**< Nonzero leaves NaN out. Otherwise one NaN makes the result NaN. */
    int32_t method;    /**< An ndcl_quantile_method. Zero for a median. */
    int32_t reserved;  /**< Zero. */
} ndcl_quantile_options;

/** The middle element over `axes`, or the mean of the middle two. Integers and bools give f64. */
NDCL_API ndcl_status ndcl_median(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                 ndcl_axes axes, const ndcl_quantile_options *options);

/**
 * The value below which the share `q` of the elements over `axes` lie, for `q` from 0 to 1. `q` is
 * a scalar, or a host array of one axis, which then leads the result's axes.
 */
NDCL_API ndcl_status ndcl_quantile(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                   ndcl_array q, ndcl_axes axes,
                                   const ndcl_quantile_options *options);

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
    ndcl_array *inverse;   /**< Each element's index in the result. It has the source's shape. */
    int32_t distinct_nans; /**< Nonzero keeps every NaN. Otherwise all count as one element. */
    int32_t reserved;      /**< Zero. */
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

/* ---- Counting ----------------------------------------------------------------------------- */

/*
 * docs/counting.md is the manual. The source is a device or host array of any shape. `weights` is
 * one of the same shape, whose elements are summed in place of counting, or else an unset array,
 * `(ndcl_array){0}`. Counts are i64. Sums of weights have the same bits in any order.
 */

/**
 * Counts the values in each of `bins` equal bins from `low` to `high`, with NumPy's edges. A bin
 * holds its lower edge, and the last holds `high` too. NaN and values outside are left out. Sums
 * have the type of the weights.
 */
NDCL_API ndcl_status ndcl_histogram(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                    int64_t bins, double low, double high, ndcl_array weights);

/**
 * The same for the bins between `edges`, which have one axis and must not decrease. If edges on the
 * device do, the stream's next wait or download fails.
 */
NDCL_API ndcl_status ndcl_histogram_with_edges(ndcl_stream *stream, ndcl_array destination,
                                               ndcl_array source, ndcl_array edges,
                                               ndcl_array weights);

/**
 * Counts how often each integer from 0 on occurs. Sums are f64. A new destination is as long as the
 * largest value needs, or `min_length` if that is more, and the call waits to find out. A given one
 * keeps its length, and a value outside it makes the stream's next wait or download fail.
 */
NDCL_API ndcl_status ndcl_bincount(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                   int64_t min_length, ndcl_array weights);

#ifdef __cplusplus
}
#endif

#endif
