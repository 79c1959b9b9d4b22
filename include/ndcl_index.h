/*
 * Reading and writing elements by arrays of indices. docs/indexing.md is the manual.
 *
 *     ndcl_array rows = {0};
 *     ndcl_status status = ndcl_take(s, ndcl_new(&rows), table, indices, 0, NULL);
 */
#ifndef NDCL_INDEX_H
#define NDCL_INDEX_H

#include <ndcl_kernel.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Arrays of indices -------------------------------------------------------------------- */

/*
 * Indices are a device array, a host array or a scalar, of any integer type. Negative ones count
 * from the end. Any operands may overlap, and `options` may be null.
 */

/** What becomes of an index that is out of range. It never touches memory. */
typedef enum ndcl_index_mode {
    /**
     * The stream's next wait or download fails with NDCL_ERROR_SHAPE, and names the index. A call
     * that reads gives zero for it. A call that writes leaves the whole array as it was.
     */
    NDCL_INDEX_REPORT = 0,
    /** It becomes the first or the last. As in NumPy, every negative index becomes the first. */
    NDCL_INDEX_CLIP = 1,
    /** It is taken modulo the axis's length. */
    NDCL_INDEX_WRAP = 2
} ndcl_index_mode;

typedef struct ndcl_index_options {
    size_t size;
    int32_t mode;     /**< An ndcl_index_mode. */
    int32_t reserved; /**< Zero. */
} ndcl_index_options;

/** NumPy's `take`. The result has the source's shape, with the indices' shape in place of `axis`.
 */
NDCL_API ndcl_status ndcl_take(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                               ndcl_array indices, int axis, const ndcl_index_options *options);

/**
 * Writes the elements that ndcl_take would read, as `array[indices] = values` does for axis 0.
 * `values` is a device array, a host array or a scalar, and broadcasts. Where an index repeats, the
 * last in row-major order wins.
 */
NDCL_API ndcl_status ndcl_put(ndcl_stream *stream, ndcl_array array, ndcl_array indices,
                              ndcl_array values, int axis, const ndcl_index_options *options);

/**
 * NumPy's `take_along_axis`: each line along `axis` has indices of its own, such as argsort gives.
 * `indices` has the source's rank, and their other axes broadcast.
 */
NDCL_API ndcl_status ndcl_take_along_axis(ndcl_stream *stream, ndcl_array destination,
                                          ndcl_array source, ndcl_array indices, int axis,
                                          const ndcl_index_options *options);

/** Writes the elements that ndcl_take_along_axis would read, by the rules of ndcl_put. */
NDCL_API ndcl_status ndcl_put_along_axis(ndcl_stream *stream, ndcl_array array, ndcl_array indices,
                                         ndcl_array values, int axis,
                                         const ndcl_index_options *options);

/**
 * NumPy's `source[i, j]`, with an array of indices for each of `axes`, in that order. The arrays
 * broadcast together. Their shape replaces those axes if they are neighbours, and otherwise comes
 * first in the result's. NDCL_ARGS(i, j) spells `count` and `indices`.
 */
NDCL_API ndcl_status ndcl_gather(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                                 int count, const ndcl_array *indices, ndcl_axes axes,
                                 const ndcl_index_options *options);

/** Writes the elements that ndcl_gather would read, by the rules of ndcl_put. */
NDCL_API ndcl_status ndcl_scatter(ndcl_stream *stream, ndcl_array array, int count,
                                  const ndcl_array *indices, ndcl_array values, ndcl_axes axes,
                                  const ndcl_index_options *options);

/**
 * NumPy's `add.at`, `minimum.at` and `maximum.at`, for NDCL_SUM, NDCL_MIN and NDCL_MAX. It is like
 * ndcl_scatter, but each value is combined with the element, however often its index repeats. The
 * same call on the same device gives the same bits.
 */
NDCL_API ndcl_status ndcl_reduce_at(ndcl_stream *stream, ndcl_array array, ndcl_reduction reduction,
                                    int count, const ndcl_array *indices, ndcl_array values,
                                    ndcl_axes axes, const ndcl_index_options *options);

/* ---- Masks -------------------------------------------------------------------------------- */

/*
 * A mask is an array of bool that selects the places where it is true. It covers as many of
 * another array's axes as it has, from `axis` on, and must have their lengths. So an `axis` of 0
 * gives NumPy's a[mask], and 1 gives a[:, mask]. docs/masks.md is the manual.
 *
 * Inputs may be host arrays. A result whose length depends on the data is always a new array, and
 * the call waits once for that length.
 */

/**
 * source[mask]: what the mask selects, in row-major order. In the result, one axis takes the place
 * of those that the mask covers.
 */
NDCL_API ndcl_status ndcl_take_mask(ndcl_stream *stream, ndcl_array *result, ndcl_array source,
                                    ndcl_array mask, int axis);

/**
 * array[mask] = values. `values` is a scalar, or broadcasts to the shape that ndcl_take_mask would
 * give. If it has several values along the mask's axis, the call waits to check their number.
 */
NDCL_API ndcl_status ndcl_put_mask(ndcl_stream *stream, ndcl_array array, ndcl_array mask,
                                   ndcl_array values, int axis);

/**
 * The indices of the elements that are not zero, of any type, in row-major order. The result is
 * i64 of shape (rank, count), so its rows are the arrays of NumPy's tuple.
 */
NDCL_API ndcl_status ndcl_nonzero(ndcl_stream *stream, ndcl_array *result, ndcl_array source);

/** The same with a row for each element, in shape (count, rank). */
NDCL_API ndcl_status ndcl_argwhere(ndcl_stream *stream, ndcl_array *result, ndcl_array source);

#ifdef __cplusplus
}
#endif

#endif
