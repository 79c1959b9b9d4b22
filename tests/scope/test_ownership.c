// What a scope owns and keeps, and how it fails.
#include "support/scopes.h"

#include <ndcl_sort.h>
#include <string.h>

TEST(a_scope_releases_all_but_what_it_keeps)
{
    const uint64_t before = memory_of(fixture_device).in_use;
    ndcl_stream *scope = begin(s);
    const ndcl_array lost =
        ndcl_uploaded(scope, ndcl_host((float[]){4, 5}, NDCL_F32, NDCL_SHAPE(2)));
    ndcl_array y = quadruple(scope, lost), early = quadruple(scope, x), unset = {0};
    expect_ok(ndcl_release(&early));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y, &unset, &x, &y)));

    assert_int_equal(memory_of(fixture_device).in_use, 2 * before);
    expect_error(ndcl_print(s, stdout, lost), NDCL_ERROR_HANDLE, "was released");
    expect_error(ndcl_wait(scope), NDCL_ERROR_HANDLE, "a scope that ended");
    expect_error(ndcl_end_scope(scope, NDCL_KEEP_NONE), NDCL_ERROR_HANDLE, "scope has ended");
    expect_error(ndcl_end_scope(s, NDCL_KEEP_NONE), NDCL_ERROR_HANDLE, "is no scope");
    expect_result(s, &y, VALUES(16, 20));
}

TEST(kept_views_become_owners_of_their_own)
{
    ndcl_stream *scope = begin(s);
    const ndcl_array y = quadruple(scope, x);
    ndcl_array head = ndcl_slice(y, 0, 0, 1, 1), tail = ndcl_slice(y, 0, 1, 3, 1);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&head, &tail)));
    expect_result(s, &head, VALUES(4));
    expect_result(s, &tail, VALUES(8, 12));
}

TEST(an_array_that_is_retained_outlives_its_scope)
{
    ndcl_array y;
    ndcl_stream *scope = begin(s);
    expect_ok(ndcl_retain(&y, quadruple(scope, x)));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
    expect_result(s, &y, VALUES(4, 8, 12));
}

TEST(an_inner_scope_passes_what_it_keeps_to_the_outer)
{
    ndcl_stream *outer = begin(s), *inner = begin(outer);
    ndcl_array tripled = ndcl_multiply(inner, x, ndcl_real(3));
    expect_ok(ndcl_end_scope(inner, NDCL_KEEP(&tripled)));
    ndcl_array y = ndcl_add(outer, tripled, x);
    ndcl_stream *forgotten = begin(begin(outer));
    quadruple(forgotten, y);
    expect_ok(ndcl_end_scope(outer, NDCL_KEEP(&y)));

    assert_int_equal(launches_of(s), 1);
    expect_error(ndcl_release(&tripled), NDCL_ERROR_HANDLE, "already released");
    expect_error(ndcl_wait(forgotten), NDCL_ERROR_HANDLE, "ended");
    expect_result(s, &y, VALUES(4, 8, 12));
}

TEST(a_loop_that_adopts_its_state_holds_one_array)
{
    ndcl_array u = floats(s, NDCL_SHAPE(2));
    const uint64_t before = memory_of(fixture_device).in_use;
    for (int step = 0; step < 5; step++) {
        ndcl_stream *scope = begin(s);
        u = quadruple(scope, ndcl_adopted(scope, u));
        expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&u)));
        assert_int_equal(memory_of(fixture_device).in_use, before);
    }
    expect_result(s, &u, VALUES(1024, 2048));

    ndcl_stream *scope = begin(s);
    ndcl_adopted(scope, ndcl_flip(x, NDCL_AXES(0)));
    expect_error(ndcl_end_scope(scope, NDCL_KEEP_NONE), NDCL_ERROR_ARGUMENT, "this is a view");
}

TEST(the_first_error_sticks_and_earlier_writes_stand)
{
    ndcl_stream *scope = begin(s);
    ndcl_array y = quadruple(scope, x), sorted = {0};
    expect_ok(ndcl_copy(scope, x, y));
    const ndcl_array wrong = ndcl_reduced(scope, NDCL_SUM, y, NDCL_AXES(4), NULL);
    assert_int_equal(wrong.kind, NDCL_KIND_UNSET);
    expect_error(ndcl_fill(scope, x, ndcl_real(0)), NDCL_ERROR_AXIS, "skipped");
    expect_error(ndcl_sort(scope, ndcl_new(&sorted), x, 0, NULL), NDCL_ERROR_AXIS, "axis 4");
    expect_error(ndcl_wait(scope), NDCL_ERROR_AXIS, "axis 4");
    ndcl_stream *inner = s;
    expect_error(ndcl_begin_scope(scope, &inner, NULL), NDCL_ERROR_AXIS, "axis 4");
    assert_int_equal(ndcl_wait(inner), NDCL_ERROR_AXIS);

    const char *message = "ndcl_reduce: axis 4 is out of range for shape (3,)";
    assert_string_equal(ndcl_stream_error(scope), message);
    assert_int_equal(ndcl_end_scope(scope, NDCL_KEEP(&y, &x)), NDCL_ERROR_AXIS);
    assert_string_equal(ndcl_last_error(), message);
    assert_int_equal(y.kind, NDCL_KIND_UNSET);
    expect_values(s, x, VALUES(4, 8, 12));
}

TEST(an_inner_failure_reaches_the_outer_scope)
{
    ndcl_stream *outer = begin(s), *inner = begin(outer);
    ndcl_add(inner, x, ndcl_slice(x, 0, 0, 2, 1));
    expect_error(ndcl_end_scope(inner, NDCL_KEEP_NONE), NDCL_ERROR_SHAPE, "does not broadcast");
    expect_error(ndcl_end_scope(outer, NDCL_KEEP_NONE), NDCL_ERROR_SHAPE, "ndcl_apply: add:");
}

TEST(wrong_arguments_are_named)
{
    ndcl_stream *scope = s;
    const ndcl_scope_options options = {sizeof options, .reserved = 1};
    expect_error(ndcl_begin_scope(s, NULL, NULL), NDCL_ERROR_ARGUMENT, "scope is null");
    expect_error(ndcl_begin_scope(s, &scope, &options), NDCL_ERROR_UNSUPPORTED, "options");
    assert_null(scope);
    expect_error(ndcl_end_scope(scope, NDCL_KEEP_NONE), NDCL_ERROR_ARGUMENT, "scope is null");
    expect_error(ndcl_end_scope(begin(s), -1, NULL), NDCL_ERROR_ARGUMENT, "count is -1");
    expect_error(ndcl_end_scope(begin(s), 1, NULL), NDCL_ERROR_ARGUMENT, "kept is null");
    ndcl_array bad = ndcl_flip(x, NDCL_AXES(3));
    expect_error(ndcl_end_scope(begin(s), NDCL_KEEP(&x, NULL)), NDCL_ERROR_ARGUMENT, "kept[1]");
    expect_error(ndcl_end_scope(begin(s), NDCL_KEEP(&bad)), NDCL_ERROR_AXIS, "kept[0]");

    assert_int_equal(ndcl_add(s, x, x).kind, NDCL_KIND_UNSET);
    assert_non_null(strstr(ndcl_last_error(), "is no scope"));
    scope = begin(s);
    ndcl_called(scope, NULL, NDCL_MAX_PARAMETERS, &x);
    expect_error(ndcl_end_scope(scope, NDCL_KEEP_NONE), NDCL_ERROR_ARGUMENT, "count is 16");
}

TEST(a_deferred_failure_names_its_call)
{
    ndcl_stream *scope = begin(s);
    ndcl_array retained, y = quadruple(scope, ndcl_broadcast(x, NDCL_SHAPE(1 << 20, 3)));
    expect_ok(ndcl_retain(&retained, y));
    expect_ok(ndcl_set_memory_limit(fixture_device, 1 << 20));
    expect_error(ndcl_end_scope(scope, NDCL_KEEP(&y)), NDCL_ERROR_DEVICE_MEMORY,
                 "call 2 of the scope, ndcl_apply: cannot allocate");
    expect_error(ndcl_print(s, stdout, retained), NDCL_ERROR_HANDLE, "was never computed");
    expect_ok(ndcl_release(&retained));
}

TEST(destroying_a_stream_ends_its_scopes)
{
    ndcl_stream *other;
    expect_ok(ndcl_create_stream(fixture_device, &other));
    ndcl_stream *scope = begin(other);
    expect_ok(ndcl_copy(scope, x, quadruple(begin(scope), x)));
    ndcl_destroy_stream(other);
    expect_error(ndcl_end_scope(scope, NDCL_KEEP_NONE), NDCL_ERROR_HANDLE, "has ended");
    expect_values(s, x, VALUES(4, 8, 12));

    ndcl_device *second = open_with((ndcl_open_options){0});
    scope = begin(ndcl_default_stream(second));
    quadruple(scope, floats(scope, NDCL_SHAPE(2)));
    ndcl_close(second);
    expect_error(ndcl_wait(scope), NDCL_ERROR_HANDLE, "its device was closed");
}

TEST(an_unfused_scope_runs_each_call_at_once)
{
    ndcl_stream *scope;
    expect_ok(ndcl_begin_scope(s, &scope,
                               &(ndcl_scope_options){sizeof(ndcl_scope_options), .unfused = 1}));
    ndcl_stream *inner = begin(scope);
    ndcl_array y = quadruple(inner, x);
    assert_int_equal(launches_of(s), 2);
    expect_ok(ndcl_end_scope(inner, NDCL_KEEP(&y)));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    expect_result(s, &y, VALUES(4, 8, 12));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_device(a_scope_releases_all_but_what_it_keeps),
        with_device(kept_views_become_owners_of_their_own),
        with_device(an_array_that_is_retained_outlives_its_scope),
        with_device(an_inner_scope_passes_what_it_keeps_to_the_outer),
        with_device(a_loop_that_adopts_its_state_holds_one_array),
        with_device(the_first_error_sticks_and_earlier_writes_stand),
        with_device(an_inner_failure_reaches_the_outer_scope),
        with_device(wrong_arguments_are_named),
        with_device(a_deferred_failure_names_its_call),
        with_device(destroying_a_stream_ends_its_scopes),
        with_device(an_unfused_scope_runs_each_call_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
