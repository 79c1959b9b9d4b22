/* Looking at arrays. */
#ifndef NDCL_MATH_H
#define NDCL_MATH_H

#include <ndcl.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Looking at arrays -------------------------------------------------------------------- */

/* These wait for the stream's earlier work. */

/**
 * Reads one element into `*value`, which is of `type` and must be able to hold it, as for
 * ndcl_fill. `index` has an entry for each axis, or is null if the array has just one element.
 */
NDCL_API ndcl_status ndcl_item(ndcl_stream *stream, void *value, ndcl_type type, ndcl_array array,
                               const int64_t *index);

/**
 * Writes a device or a host array as NumPy's `print` does. Of more than 1000 elements, only those
 * at the edges are downloaded and shown.
 */
NDCL_API ndcl_status ndcl_print(ndcl_stream *stream, FILE *file, ndcl_array array);

/**
 * The same text without its last newline. As with snprintf, it is cut to fit `capacity` bytes, and
 * `*length` is that of the whole text. `length` may be null, and so may `text` if `capacity` is 0.
 */
NDCL_API ndcl_status ndcl_format(ndcl_stream *stream, char *text, size_t capacity, size_t *length,
                                 ndcl_array array);

#ifdef __cplusplus
}
#endif

#endif
