#include "faults/scene.h"

ndcl_device *device;
ndcl_stream *stream;
const float counting[] = {1, 2, 3, 4, 5, 6};

void open_scene(void)
{
    device = open_with((ndcl_open_options){0});
    stream = ndcl_default_stream(device);
}

void expect_floats(ndcl_array *array, value_list values)
{
    float found[16] = {0};
    assert_int_equal(ndcl_count(*array), values.count);
    ATTEMPT(ndcl_download(stream, ndcl_host(found, NDCL_F32, ndcl_shape_of(*array)), *array));
    for (int i = 0; i < values.count; i++) {
        if (found[i] != values.items[i]) fail_case("element %d is %g", i, (double)found[i]);
    }
    ATTEMPT(ndcl_release(array));
}

void expect_no_array_left(void)
{
    assert_int_equal(memory_of(device).in_use, 0);
    expect_ok(ndcl_trim_memory(device, 0));
    ATTEMPT(ndcl_wait(stream)); // Until then the stream keeps its marks.
}
