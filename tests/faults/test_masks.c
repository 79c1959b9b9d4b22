// Faults in the operations that wait for their result's length, and in searches.
#include "faults/injector.h"
#include "faults/scene.h"

#include <ndcl_index.h>
#include <ndcl_sort.h>

static void take_put_and_list(void)
{
    ndcl_array a = {0}, b = {0}, indices = {0};
    const ndcl_array mask = ndcl_host((bool[]){1, 0, 1}, NDCL_BOOL, NDCL_SHAPE(3));
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    ATTEMPT(ndcl_take_mask(stream, &b, a, mask, 1));
    ATTEMPT(ndcl_put_mask(stream, a, mask, ndcl_transpose(b), 1));
    ATTEMPT(ndcl_nonzero(stream, &indices, mask));
    assert_int_equal(indices.shape[1], 2);
    expect_floats(&a, VALUES(1, 2, 4, 3, 5, 6));
    expect_ok(ndcl_release(&b) || ndcl_release(&indices));
    expect_no_array_left();
}

static void find_distinct_and_search(void)
{
    ndcl_array distinct = {0}, counts = {0}, inverse = {0}, places = {0}, found = {0}, kept = {0};
    const ndcl_array values = ndcl_host((float[]){9, 2, 9, 4}, NDCL_F32, NDCL_SHAPE(4));
    const ndcl_unique_options options = {sizeof options, .counts = &counts, .inverse = &inverse};
    ATTEMPT(ndcl_unique(stream, &distinct, values, &options));
    ATTEMPT(ndcl_searchsorted(stream, ndcl_new(&places), distinct, MATRIX, NULL));
    ATTEMPT(ndcl_isin(stream, ndcl_new(&found), MATRIX, distinct));
    ATTEMPT(ndcl_take_mask(stream, &kept, MATRIX, found, 0));
    expect_floats(&distinct, VALUES(2, 4, 9));
    expect_floats(&kept, VALUES(2, 4));
    expect_ok(ndcl_release(&counts) || ndcl_release(&inverse) || ndcl_release(&places) ||
              ndcl_release(&found));
    expect_no_array_left();
}

TEST(masks_and_sets_survive_any_fault)
{
    open_scene();
    sweep(take_put_and_list);
    sweep(find_distinct_and_search);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(masks_and_sets_survive_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
