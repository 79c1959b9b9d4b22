// Faults in sorts: of short lines, of long columns, which are sorted in parts, and by key.
#include "faults/injector.h"
#include "faults/scene.h"

#include <ndcl_sort.h>

enum { LONG = 33000 };

static const ndcl_sort_options descending = {sizeof descending, .descending = 1};

static void sort_by_key(void)
{
    ndcl_array keys = {0}, values = {0};
    ATTEMPT(ndcl_sort_by_key(stream, ndcl_new(&keys), ndcl_new(&values), MATRIX,
                             ndcl_flip(MATRIX, NDCL_AXES(0)), 1, &descending));
    expect_floats(&keys, VALUES(3, 2, 1, 6, 5, 4));
    expect_floats(&values, VALUES(6, 5, 4, 3, 2, 1));
    expect_no_array_left();
}

static void sort_long_columns(void)
{
    static const float columns[LONG][2] = {[5] = {1, 4}, [LONG - 1] = {2, 3}};
    ndcl_array sorted = {0}, top = {0};
    ATTEMPT(ndcl_sort(stream, ndcl_new(&sorted), ndcl_host(columns, NDCL_F32, NDCL_SHAPE(LONG, 2)),
                      0, &descending));
    ATTEMPT(ndcl_copy(stream, ndcl_new(&top), ndcl_slice(sorted, 0, 0, 3, 1)));
    expect_floats(&top, VALUES(2, 4, 1, 3, 0, 0));
    expect_ok(ndcl_release(&sorted));
    expect_no_array_left();
}

TEST(sorts_survive_any_fault)
{
    open_scene();
    sweep(sort_by_key);
    sweep(sort_long_columns);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(sorts_survive_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
