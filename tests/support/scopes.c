#include "support/scopes.h"

#include "support/devices/inside.h"

ndcl_device *fixture_device;
ndcl_stream *s;
ndcl_array x;

int open_fixture(void **state)
{
    (void)state;
    fixture_device = open_with((ndcl_open_options){0});
    s = ndcl_default_stream(fixture_device);
    x = floats(s, NDCL_SHAPE(3));
    return 0;
}

int close_fixture(void **state)
{
    (void)state;
    expect_ok(ndcl_release(&x));
    const bool has_leak = memory_of(fixture_device).in_use > 0;
    ndcl_close(fixture_device);
    return has_leak;
}

ndcl_stream *begin(ndcl_stream *stream)
{
    ndcl_stream *scope;
    expect_ok(ndcl_begin_scope(stream, &scope, NULL));
    return scope;
}

ndcl_array quadruple(ndcl_stream *scope, ndcl_array input)
{
    return ndcl_add(scope, ndcl_multiply(scope, input, ndcl_real(3)), input);
}

ndcl_array floats(ndcl_stream *stream, ndcl_shape shape)
{
    return array_counting(stream, NDCL_F32, shape, 1);
}

uint64_t launches_of(ndcl_stream *stream)
{
    return counters_of(device_of(stream)).launches;
}

void expect_result(ndcl_stream *stream, ndcl_array *array, value_list values)
{
    expect_values(stream, *array, values);
    expect_ok(ndcl_release(array));
}
