// Faults inside scopes. A scope that meets one fails as a whole, so it is repeated as a whole.
#include "faults/injector.h"
#include "faults/scene.h"

#include <ndcl_scope.h>
#include <string.h>

// The message must name the call that met the fault, or whose work did.
static ndcl_status check_named(ndcl_status status)
{
    static const char *const calls[] = {
        "ndcl_begin_scope: ", "ndcl_upload: ", "ndcl_apply: ", "ndcl_reduce: ",    "ndcl_copy: ",
        "ndcl_reverse: ",     "ndcl_call: ",   "ndcl_wait: ",  "ndcl_end_scope: ", "halve: "};
    bool is_named = !status;
    for (int i = 0; i < LENGTH_OF(calls); i++)
        is_named |= strstr(ndcl_last_error(), calls[i]) != NULL;
    if (!is_named) fail_case("the message names no call: %s", ndcl_last_error());
    return status;
}

static const ndcl_kernel *halve;

static ndcl_status run_scope(ndcl_array *shares, ndcl_array *row)
{
    ndcl_stream *scope, *inner;
    const ndcl_status begun = ndcl_begin_scope(stream, &scope, NULL);
    if (begun) return check_named(begun);
    const ndcl_array a = ndcl_uploaded(scope, MATRIX);
    ndcl_begin_scope(scope, &inner, NULL);
    ndcl_array square = ndcl_multiply(inner, a, MATRIX);
    ndcl_end_scope(inner, NDCL_KEEP(&square));

    ndcl_apply(scope, square, NDCL_ADD, NDCL_ARGS(square, a), NULL);
    const ndcl_array totals = ndcl_reduced(scope, NDCL_SUM, square, NDCL_AXES(0), NULL);
    ndcl_copy(scope, a, ndcl_called(scope, halve, NDCL_ARGS(square)));
    ndcl_reverse(scope, a, NDCL_AXES(1));
    ndcl_wait(scope);
    *shares = ndcl_add(scope, a, totals);
    *row = ndcl_select(*shares, 0, 1);
    return check_named(ndcl_end_scope(scope, NDCL_KEEP(shares, row)));
}

static void fuse_and_reduce(void)
{
    ndcl_array shares = {0}, row = {0};
    ATTEMPT(run_scope(&shares, &row));
    expect_floats(&shares, VALUES(28, 39, 55, 43, 51, 64));
    expect_floats(&row, VALUES(43, 51, 64));
    expect_no_array_left();
}

// Here the scope's own structures are made and its programs loaded, each time anew.
static void fuse_on_a_new_device(void)
{
    ATTEMPT(ndcl_open(NULL, &device));
    stream = ndcl_default_stream(device);
    fuse_and_reduce();
    ndcl_close(device);
}

TEST(scopes_survive_any_fault)
{
    expect_ok(ndcl_define_map(&halve, "halve(out T y, in T a)", "y = a / 2;", NULL));
    sweep(fuse_on_a_new_device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(scopes_survive_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
