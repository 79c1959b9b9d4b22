#include "base/types.h"
#include "support/harness.h"

TEST(each_type_has_its_value_name_and_size)
{
    static const char *const names[] = {"bool", "i8",  "i16", "i32", "i64", "u8",  "u16",
                                        "u32",  "u64", "f16", "f32", "f64", "c64", "c128"};
    static const size_t sizes[] = {1, 1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 8, 8, 16};
    for (int i = 0; i < LENGTH_OF(names); i++) {
        const ndcl_type type = (ndcl_type)(i + 1);
        assert_string_equal(ndcl_type_name(type), names[i]);
        assert_int_equal(ndcl_type_named(names[i]), type);
        assert_int_equal(ndcl_type_size(type), sizes[i]);
    }
}

TEST(an_unknown_type_has_no_name_or_size)
{
    static const int unknown[] = {NDCL_NO_TYPE, -1, NDCL_C128 + 1, INT32_MAX};
    for (int i = 0; i < LENGTH_OF(unknown); i++) {
        assert_null(ndcl_type_name((ndcl_type)unknown[i]));
        assert_int_equal(ndcl_type_size((ndcl_type)unknown[i]), 0);
    }
    assert_int_equal(ndcl_type_named("f3"), NDCL_NO_TYPE);
    assert_int_equal(ndcl_type_named(""), NDCL_NO_TYPE);
    assert_int_equal(ndcl_type_named(NULL), NDCL_NO_TYPE);
}

// numpy.can_cast(row, column, "same_kind"), with the types in the order of their values.
TEST(same_kind_casts_are_those_of_numpy)
{
    static const char *const allowed[] = {
        "xxxxxxxxxxxxxx", // bool
        ".xxxx....xxxxx", // int8
        ".xxxx....xxxxx", // int16
        ".xxxx....xxxxx", // int32
        ".xxxx....xxxxx", // int64
        ".xxxxxxxxxxxxx", // uint8
        ".xxxxxxxxxxxxx", // uint16
        ".xxxxxxxxxxxxx", // uint32
        ".xxxxxxxxxxxxx", // uint64
        ".........xxxxx", // float16
        ".........xxxxx", // float32
        ".........xxxxx", // float64
        "............xx", // complex64
        "............xx", // complex128
    };
    for (int from = NDCL_BOOL; from <= NDCL_C128; from++)
        for (int to = NDCL_BOOL; to <= NDCL_C128; to++)
            if (casts_within_kind(from, to) != (allowed[from - 1][to - 1] == 'x'))
                fail_case("%s to %s", ndcl_type_name((ndcl_type)from),
                          ndcl_type_name((ndcl_type)to));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_has_its_value_name_and_size),
        cmocka_unit_test(an_unknown_type_has_no_name_or_size),
        cmocka_unit_test(same_kind_casts_are_those_of_numpy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
