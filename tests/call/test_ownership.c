#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/harness.h"

static ndcl_stream *stream;

static int open_stream(void **state)
{
    (void)state;
    stream = ndcl_default_stream(variant_device(NATIVE_KERNELS));
    return 0;
}

static ndcl_array new_row(ndcl_stream *on)
{
    return array_counting(on, NDCL_F32, NDCL_SHAPE(3), 0);
}

// The message names the argument. test_refusals.c tries the other operations.
static void expect_refused_handle(ndcl_array bad)
{
    float data[3] = {0};
    const ndcl_array host = ndcl_host(data, NDCL_F32, NDCL_SHAPE(3));
    ndcl_array good = new_row(stream);
    expect_error(ndcl_upload(stream, bad, host), NDCL_ERROR_HANDLE, "destination");
    expect_error(ndcl_download(stream, host, bad), NDCL_ERROR_HANDLE, "source");
    expect_error(ndcl_copy(stream, bad, good), NDCL_ERROR_HANDLE, "destination");
    expect_error(ndcl_copy(stream, good, bad), NDCL_ERROR_HANDLE, "source");
    expect_error(ndcl_reverse(stream, bad, NDCL_AXES(0)), NDCL_ERROR_HANDLE, "array");
    expect_error(ndcl_reduce(stream, bad, NDCL_SUM, good, NDCL_NO_AXES, NULL), NDCL_ERROR_HANDLE,
                 "destination");
    expect_error(ndcl_reduce(stream, good, NDCL_SUM, bad, NDCL_NO_AXES, NULL), NDCL_ERROR_HANDLE,
                 "source");
    expect_values(stream, good, VALUES(0, 1, 2));
    expect_ok(ndcl_release(&good));
}

TEST(release_unsets_the_owner_and_ignores_an_unset_array)
{
    ndcl_array a = new_row(stream);
    assert_true(a.flags & NDCL_FLAG_OWNER);
    expect_ok(ndcl_release(&a));
    assert_int_equal(a.kind, NDCL_KIND_UNSET);
    expect_ok(ndcl_release(&a));
}

TEST(no_view_can_be_released_even_if_it_changes_nothing)
{
    ndcl_array a = new_row(stream);
    ndcl_array views[] = {ndcl_flip(a, NDCL_NO_AXES),
                          ndcl_permute(a, NDCL_AXES(0)),
                          ndcl_transpose(a),
                          ndcl_slice(a, 0, 0, 3, 1),
                          ndcl_select(a, 0, 0),
                          ndcl_broadcast(a, NDCL_SHAPE(3)),
                          ndcl_reshape(a, NDCL_SHAPE(3))};
    for (int i = 0; i < LENGTH_OF(views); i++)
        expect_error(ndcl_release(&views[i]), NDCL_ERROR_ARGUMENT, "view");
    expect_values(stream, a, VALUES(0, 1, 2));
    expect_ok(ndcl_release(&a));
}

TEST(a_second_release_is_an_error_and_spares_later_arrays)
{
    ndcl_array a = new_row(stream), copy_of_a = a;
    expect_ok(ndcl_release(&a));
    ndcl_array successor = new_row(stream);
    expect_error(ndcl_release(&copy_of_a), NDCL_ERROR_HANDLE, "released");
    expect_values(stream, successor, VALUES(0, 1, 2));
    expect_ok(ndcl_release(&successor));
}

TEST(views_of_a_released_array_are_stale)
{
    ndcl_array a = new_row(stream), owner = {0};
    const ndcl_array view = ndcl_flip(a, NDCL_AXES(0));
    expect_ok(ndcl_release(&a));
    expect_refused_handle(view);
    expect_error(ndcl_retain(&owner, view), NDCL_ERROR_HANDLE, "released");
}

TEST(a_retained_view_shares_the_buffer_and_outlives_the_first_owner)
{
    ndcl_array a = new_row(stream), backwards = {0};
    const ndcl_array view = ndcl_flip(a, NDCL_AXES(0));
    expect_ok(ndcl_retain(&backwards, view));
    expect_ok(
        ndcl_upload(stream, ndcl_select(a, 0, 0), ndcl_host(&(float){7}, NDCL_F32, NDCL_RANK_0)));
    expect_ok(ndcl_release(&a));
    expect_refused_handle(view);
    expect_values(stream, backwards, VALUES(2, 1, 7));
    expect_ok(ndcl_release(&backwards));
}

TEST(releasing_a_source_does_not_disturb_queued_work)
{
    const ndcl_shape shape = NDCL_SHAPE(1024, 1024);
    ndcl_array a = array_filled(stream, NDCL_F32, shape, 7);
    for (int i = 0; i < 20; i++) {
        ndcl_array source = a;
        expect_ok(ndcl_copy(stream, ndcl_new(&a), ndcl_transpose(source)));
        expect_ok(ndcl_release(&source));
    }
    ndcl_array successor = array_filled(stream, NDCL_F32, shape, 8);
    expect_values(stream, a, VALUES(7));
    expect_ok(ndcl_release(&successor));
    expect_ok(ndcl_release(&a));
}

TEST(arrays_belong_to_one_device_and_go_stale_when_it_closes)
{
    ndcl_device *other = NULL;
    expect_ok(ndcl_open(NULL, &other));
    ndcl_array foreign = new_row(ndcl_default_stream(other));
    expect_refused_handle(foreign);
    ndcl_close(other);
    expect_refused_handle(foreign);
    expect_error(ndcl_release(&foreign), NDCL_ERROR_HANDLE, "closed");
}

TEST(thousands_of_arrays_keep_their_own_handles)
{
    static ndcl_array arrays[3000];
    for (int i = 0; i < LENGTH_OF(arrays); i++)
        arrays[i] = array_filled(stream, NDCL_I32, NDCL_RANK_0, i);
    for (int i = 0; i < LENGTH_OF(arrays); i++) {
        expect_values(stream, arrays[i], VALUES(i));
        expect_ok(ndcl_release(&arrays[i]));
    }
}

TEST(an_array_outlives_the_stream_that_made_it)
{
    ndcl_stream *second = NULL;
    expect_ok(ndcl_create_stream(variant_device(NATIVE_KERNELS), &second));
    ndcl_array a = new_row(second);
    expect_ok(ndcl_reverse(second, a, NDCL_AXES(0)));
    ndcl_destroy_stream(second);
    ndcl_destroy_stream(NULL);
    ndcl_destroy_stream(stream);
    expect_values(stream, a, VALUES(2, 1, 0));
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(release_unsets_the_owner_and_ignores_an_unset_array),
        cmocka_unit_test(no_view_can_be_released_even_if_it_changes_nothing),
        cmocka_unit_test(a_second_release_is_an_error_and_spares_later_arrays),
        cmocka_unit_test(views_of_a_released_array_are_stale),
        cmocka_unit_test(a_retained_view_shares_the_buffer_and_outlives_the_first_owner),
        cmocka_unit_test(releasing_a_source_does_not_disturb_queued_work),
        cmocka_unit_test(arrays_belong_to_one_device_and_go_stale_when_it_closes),
        cmocka_unit_test(thousands_of_arrays_keep_their_own_handles),
        cmocka_unit_test(an_array_outlives_the_stream_that_made_it),
    };
    return cmocka_run_group_tests(tests, open_stream, close_variants);
}
