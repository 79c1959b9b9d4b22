// Faults in top-k and in quantiles.
#include "faults/injector.h"
#include "faults/scene.h"

#include <ndcl_sort.h>

// Repeating the matrix makes lines that take the shortcut, a copy and passes.
static void select_by_rank(void)
{
    ndcl_array a = {0}, values = {0}, indices = {0}, median = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    const ndcl_array repeated = ndcl_broadcast(a, NDCL_SHAPE(1500, 2, 3));
    ATTEMPT(ndcl_top_k(stream, ndcl_new(&values), ndcl_new(&indices), repeated, 1, 0, NULL));
    ATTEMPT(ndcl_median(stream, ndcl_new(&median), repeated, NDCL_ALL_AXES, NULL));
    expect_floats(&values, VALUES(1, 2, 3, 4, 5, 6));
    expect_floats(&median, VALUES(3.5));
    expect_ok(ndcl_release(&indices));
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

TEST(selections_survive_any_fault)
{
    open_scene();
    sweep(select_by_rank);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(selections_survive_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
