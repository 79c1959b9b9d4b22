// What the tests of scopes share. They run on the default device's own kernels.
#pragma once

#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <ndcl_scope.h>

// While such a test runs, these are set, and x holds 1, 2 and 3. It fails if it leaks an array.
#define with_device(test) cmocka_unit_test_setup_teardown(test, open_fixture, close_fixture)
int open_fixture(void **state);
int close_fixture(void **state);
extern ndcl_device *fixture_device;
extern ndcl_stream *s;
extern ndcl_array x;

ndcl_stream *begin(ndcl_stream *stream);

// `input * 3 + input`, which most tests use so that they share one program.
ndcl_array quadruple(ndcl_stream *scope, ndcl_array input);

// 1, 2 and so on, as f32.
ndcl_array floats(ndcl_stream *stream, ndcl_shape shape);

uint64_t launches_of(ndcl_stream *stream);

// Releases the array too.
void expect_result(ndcl_stream *stream, ndcl_array *array, value_list values);
