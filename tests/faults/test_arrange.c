// Faults in pads, stacks, repeats and turns.
#include "faults/injector.h"
#include "faults/scene.h"

static void arrange(void)
{
    const ndcl_array counts = ndcl_host((int64_t[]){2, 0}, NDCL_I64, NDCL_SHAPE(2));
    ndcl_array a = {0}, b = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_pad(stream, ndcl_new(&b), a, NDCL_AXES(1), (int64_t[]){1, 0}, NULL));
    expect_floats(&b, VALUES(0, 1, 2, 3, 0, 4, 5, 6));
    ATTEMPT(ndcl_repeat(stream, ndcl_new(&b), a, counts, 0));
    expect_floats(&b, VALUES(1, 2, 3, 1, 2, 3));
    ATTEMPT(ndcl_stack(stream, ndcl_new(&b), 1, &a, 1));
    ATTEMPT(ndcl_orient_each(stream, b, b, (ndcl_array){0}, counts, 1, 2));
    expect_floats(&b, VALUES(3, 2, 1, 4, 5, 6));
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

TEST(arranging_survives_any_fault)
{
    open_scene();
    sweep(arrange);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(arranging_survives_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
