#include "base/sized.h"
#include "support/harness.h"

// Three releases of one struct. The library's is the second.
typedef struct {
    size_t size;
    int64_t first;
} older;

typedef struct {
    size_t size;
    int64_t first, second;
} current;

typedef struct {
    size_t size;
    int64_t first, second, third;
} newer;

TEST(fields_that_the_caller_lacks_read_as_zero)
{
    current ours = {1, 1, 1};
    expect_ok(read_sized("options", &ours, sizeof ours, &(older){sizeof(older), 7}));
    assert_int_equal(ours.first, 7);
    assert_int_equal(ours.second, 0);
    expect_ok(read_sized("options", &ours, sizeof ours, NULL));
    assert_int_equal(ours.first, 0);
}

TEST(a_newer_caller_is_refused_only_if_it_sets_a_newer_field)
{
    current ours;
    expect_ok(read_sized("options", &ours, sizeof ours, &(newer){sizeof(newer), 7, 8, 0}));
    assert_int_equal(ours.second, 8);
    expect_error(read_sized("options", &ours, sizeof ours, &(newer){sizeof(newer), 7, 8, 9}),
                 NDCL_ERROR_UNSUPPORTED, "options");
}

TEST(a_size_that_was_never_set_is_refused)
{
    current ours = {0}, theirs = {0};
    expect_error(read_sized("options", &ours, sizeof ours, &theirs), NDCL_ERROR_ARGUMENT,
                 "options.size");
    theirs.size = SIZE_MAX;
    expect_error(write_sized("info", &theirs, &ours, sizeof ours), NDCL_ERROR_ARGUMENT,
                 "info.size");
    expect_error(write_sized("info", NULL, &ours, sizeof ours), NDCL_ERROR_ARGUMENT, "info");
}

TEST(a_result_fills_exactly_the_callers_size)
{
    const current ours = {sizeof ours, 7, 8};
    newer theirs = {sizeof(older), -1, -1, -1};
    expect_ok(write_sized("info", &theirs, &ours, sizeof ours));
    assert_memory_equal(&theirs, (&(newer){sizeof(older), 7, -1, -1}), sizeof theirs);
    theirs.size = sizeof theirs;
    expect_ok(write_sized("info", &theirs, &ours, sizeof ours));
    assert_memory_equal(&theirs, (&(newer){sizeof theirs, 7, 8, 0}), sizeof theirs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_that_the_caller_lacks_read_as_zero),
        cmocka_unit_test(a_newer_caller_is_refused_only_if_it_sets_a_newer_field),
        cmocka_unit_test(a_size_that_was_never_set_is_refused),
        cmocka_unit_test(a_result_fills_exactly_the_callers_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
