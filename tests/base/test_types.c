#include "base/types.h"
#include "support/dice.h"
#include "support/harness.h"

#include <stdio.h>
#include <string.h>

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

enum { TYPE_COUNT = LAST_TYPE - FIRST_TYPE + 1 };

// numpy.promote_types(row, column), in the same order.
static const char *const promotions[TYPE_COUNT] = {
    "bool i8   i16  i32  i64  u8   u16  u32  u64  f16  f32  f64  c64  c128",
    "i8   i8   i16  i32  i64  i16  i32  i64  f64  f16  f32  f64  c64  c128",
    "i16  i16  i16  i32  i64  i16  i32  i64  f64  f32  f32  f64  c64  c128",
    "i32  i32  i32  i32  i64  i32  i32  i64  f64  f64  f64  f64  c128 c128",
    "i64  i64  i64  i64  i64  i64  i64  i64  f64  f64  f64  f64  c128 c128",
    "u8   i16  i16  i32  i64  u8   u16  u32  u64  f16  f32  f64  c64  c128",
    "u16  i32  i32  i32  i64  u16  u16  u32  u64  f32  f32  f64  c64  c128",
    "u32  i64  i64  i64  i64  u32  u32  u32  u64  f64  f64  f64  c128 c128",
    "u64  f64  f64  f64  f64  u64  u64  u64  u64  f64  f64  f64  c128 c128",
    "f16  f16  f32  f64  f64  f16  f32  f64  f64  f16  f32  f64  c64  c128",
    "f32  f32  f32  f64  f64  f32  f32  f64  f64  f32  f32  f64  c64  c128",
    "f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  f64  c128 c128",
    "c64  c64  c64  c128 c128 c64  c64  c128 c128 c64  c64  c128 c64  c128",
    "c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128 c128",
};

static void expect_promotion(int a, int b, const char *found)
{
    char name[5];
    sscanf(&promotions[a - FIRST_TYPE][(ptrdiff_t)5 * (b - FIRST_TYPE)], "%4s", name);
    if (strcmp(found, name) != 0)
        fail_case("%s and %s give %s, not %s", type_table[a].name, type_table[b].name, found, name);
}

TEST(promotion_is_numpys_whatever_the_order_of_the_rows)
{
    type_info rows[TYPE_COUNT];
    memcpy(rows, &type_table[FIRST_TYPE], sizeof rows);
    for (int seed = 0; seed < 50; seed++) {
        begin_case(seed);
        for (int i = 0; i < TYPE_COUNT; i++) {
            const int64_t other = roll(i, TYPE_COUNT - 1);
            const type_info row = rows[i];
            rows[i] = rows[other];
            rows[other] = row;
        }
        for (int a = FIRST_TYPE; a <= LAST_TYPE; a++) {
            for (int b = FIRST_TYPE; b <= LAST_TYPE; b++) {
                expect_promotion(a, b, type_table[promote_types(a, b)].name);
                expect_promotion(
                    a, b, promote_among(rows, TYPE_COUNT, &type_table[a], &type_table[b])->name);
            }
        }
    }
}

TEST(a_new_row_promotes_by_its_precision_and_range)
{
    type_info rows[TYPE_COUNT + 1] = {{"bf16", 2, CLASS_FLOAT, .digits = 8, .max_exponent = 128}};
    memcpy(rows + 1, &type_table[FIRST_TYPE], TYPE_COUNT * sizeof *rows);
    static const char *const expected[] = {"bf16", "bf16", "f32", "f64", "f64", "bf16", "f32",
                                           "f64",  "f64",  "f32", "f32", "f64", "c64",  "c128"};
    for (int i = 0; i < TYPE_COUNT; i++)
        assert_string_equal(promote_among(rows, LENGTH_OF(rows), rows, &rows[i + 1])->name,
                            expected[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_has_its_value_name_and_size),
        cmocka_unit_test(an_unknown_type_has_no_name_or_size),
        cmocka_unit_test(same_kind_casts_are_those_of_numpy),
        cmocka_unit_test(promotion_is_numpys_whatever_the_order_of_the_rows),
        cmocka_unit_test(a_new_row_promotes_by_its_precision_and_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
