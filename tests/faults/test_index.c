// Faults in takes, puts and sums at indices, and in reading their report.
#include "faults/injector.h"
#include "faults/scene.h"

#include <ndcl_index.h>

static void take_put_and_add(void)
{
    // A stream makes its report once, so each run needs a new one.
    ndcl_stream *s;
    ndcl_array a = {0}, b = {0};
    const ndcl_array indices = ndcl_host((int32_t[]){1, 0}, NDCL_I32, NDCL_SHAPE(2));
    ATTEMPT(ndcl_create_stream(device, &s));
    ATTEMPT(ndcl_upload(s, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_take(s, ndcl_new(&b), a, indices, 0, NULL));
    ATTEMPT(ndcl_put(s, a, indices, ndcl_real(0), 1, NULL));
    ATTEMPT(ndcl_reduce_at(s, b, NDCL_SUM, 1, &indices, a, NDCL_AXES(0), NULL));
    ATTEMPT(ndcl_wait(s));
    ndcl_destroy_stream(s);
    expect_floats(&b, VALUES(4, 5, 12, 1, 2, 6));
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

TEST(indexing_survives_any_fault)
{
    open_scene();
    sweep(take_put_and_add);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(indexing_survives_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
