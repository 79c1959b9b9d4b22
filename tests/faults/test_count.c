// Faults in histograms and bincount.
#include "faults/injector.h"
#include "faults/scene.h"

#include <ndcl_sort.h>

static void count_and_weigh(void)
{
    const ndcl_array labels = ndcl_host((int64_t[]){2, 0, 2, 1, 0, 2}, NDCL_I64, NDCL_SHAPE(2, 3));
    ndcl_array r = {0};
    ATTEMPT(ndcl_histogram(stream, ndcl_new_as(&r, NDCL_F32), MATRIX, 2, 0, 5, (ndcl_array){0}));
    expect_floats(&r, VALUES(2, 3));
    ATTEMPT(ndcl_bincount(stream, ndcl_new_as(&r, NDCL_F32), labels, 0, MATRIX));
    expect_floats(&r, VALUES(7, 4, 10));
    expect_no_array_left();
}

TEST(counting_survives_any_fault)
{
    open_scene();
    sweep(count_and_weigh);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(counting_survives_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
