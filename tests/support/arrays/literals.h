// Small arrays written out in a test.
#pragma once

#include <ndcl.h>

typedef struct {
    int64_t count;
    const double *items;
} value_list;

#define VALUES(...)                                                                                \
    ((value_list){sizeof((double[]){__VA_ARGS__}) / sizeof(double), (double[]){__VA_ARGS__}})

// Each makes a row-major device array, for the caller to release.
ndcl_array array_of(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, value_list values);
ndcl_array array_counting(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, int64_t first);
ndcl_array array_filled(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, double value);

// Writes one element of a matrix. Negative indices count from the end.
void set_element(ndcl_stream *stream, ndcl_array matrix, int64_t row, int64_t column, double value);

// 0, 1, 2 and so on, in host memory that the caller frees.
int32_t *counting_integers(int32_t count);

// The view's elements in row-major order. A single value stands for all of them.
void expect_values(ndcl_stream *stream, ndcl_array view, value_list values);
