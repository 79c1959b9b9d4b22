// Raw kernels, and the checking of bounds.
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <ndcl_kernel.h>

static const ndcl_kernel_options checked = {sizeof checked, .check_bounds = 1};

static const ndcl_kernel *raw(const char *declaration, const char *body, ndcl_shape group,
                              const ndcl_kernel_options *options)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_raw(&kernel, declaration, body, group, options));
    return kernel;
}

static ndcl_stream *native(void)
{
    return variant_stream(NATIVE_KERNELS);
}

static const ndcl_kernel *copier(void)
{
    return raw("copier(out T to[:, :, :], in T from[:, :, :])",
               "const long i = get_global_id(0), j = get_global_id(1), k = get_global_id(2);\n"
               "if (i < get_grid_size(0) && j < shape(to, 1) && k < get_grid_size(2))\n"
               "    at3(to, i, j, k) = at3(from, i, j, k);",
               NDCL_SHAPE(4, 2, 3), NULL);
}

SAMPLE_TEST(a_grid_is_rounded_up_to_groups_and_arrays_have_any_strides)
{
    for (EACH_VARIANT(variant)) {
        for (int i = 0; i < case_count(40) && is_tested(variant, ON_CPU | IN_SAMPLE); i++) {
            begin_case(i);
            ndcl_stream *s = variant_stream(variant);
            // The first has more work-items along an axis than 16 bits can count.
            const ndcl_shape shape =
                i ? NDCL_SHAPE(roll(0, 9), roll(0, 9), roll(0, 9)) : NDCL_SHAPE(1, 6, 70000);
            specimen to = roll_specimen(s, NDCL_U16, shape, WRITABLE);
            specimen from = roll_specimen(s, NDCL_U16, shape, MAY_REPEAT);
            const uint64_t launches = count_launches(variant);
            expect_ok(ndcl_call_raw(s, copier(), NDCL_ARGS(to.view.array, from.view.array), shape));
            assert_int_equal(count_launches(variant) - launches, to.view.count > 0);
            model_copy(&to, &from);
            expect_contents(&to.memory, SAME_BITS);
            free_specimen(&to);
            free_specimen(&from);
        }
    }
}

TEST(any_group_shares_local_memory_across_barriers)
{
    const ndcl_kernel *sums = raw("out T totals[:], out T mirrored[:], in T x[:]",
                                  "local T held[8];\n"
                                  "const int lane = get_local_id(0), i = get_global_id(0);\n"
                                  "held[lane] = i < len(x) ? at(x, i) : 0;\n"
                                  "barrier(CLK_LOCAL_MEM_FENCE);\n"
                                  "if (i < len(x)) at(mirrored, i) = held[7 - lane];\n"
                                  "for (int span = 4; span > 0; span /= 2) {\n"
                                  "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                  "    if (lane < span) held[lane] += held[lane + span];\n"
                                  "}\n"
                                  "barrier(CLK_LOCAL_MEM_FENCE);\n"
                                  "if (lane != 3) return;\n"
                                  "at(totals, get_group_id(0)) += held[0];",
                                  NDCL_SHAPE(8), NULL);
    ndcl_stream *s = native();
    ndcl_array x = array_counting(s, NDCL_F32, NDCL_SHAPE(11), 1);
    ndcl_array totals = array_filled(s, NDCL_F32, NDCL_SHAPE(2), 100);
    ndcl_array mirrored = array_filled(s, NDCL_F32, NDCL_SHAPE(12), -1);
    expect_ok(ndcl_call_raw(s, sums, NDCL_ARGS(totals, mirrored, x), NDCL_SHAPE(11)));
    expect_values(s, totals, VALUES(136, 130));
    expect_values(s, mirrored, VALUES(8, 7, 6, 5, 4, 3, 2, 1, 0, 0, 0, -1));
    expect_ok(ndcl_release(&x));
    expect_ok(ndcl_release(&totals));
    expect_ok(ndcl_release(&mirrored));
}

// Both lie in the kernel's arguments, which Mesa 22.3 cannot index.
TEST(a_body_may_look_up_any_host_element_and_any_side_of_its_grid)
{
    ndcl_stream *s = native();
    const ndcl_kernel *kernel = raw("out i32 y[:], in i32 table[:]",
                                    "const int i = get_global_id(0);\n"
                                    "at(y, i) = at(table, 2 - i) + get_grid_size(i);",
                                    NDCL_SHAPE(3), NULL);
    const ndcl_array table = ndcl_host((int32_t[]){10, 20, 30}, NDCL_I32, NDCL_SHAPE(3));
    ndcl_array y = array_filled(s, NDCL_I32, NDCL_SHAPE(3), 0);
    expect_ok(ndcl_call_raw(s, kernel, NDCL_ARGS(y, table), NDCL_SHAPE(3)));
    expect_values(s, y, VALUES(33, 21, 11));
    expect_ok(ndcl_release(&y));
}

TEST(work_items_may_part_ways_after_the_last_barrier)
{
    const ndcl_kernel *kernel = raw("inout i32 z[:]",
                                    "local int held[8];\n"
                                    "const int lane = get_local_id(0), i = get_global_id(0);\n"
                                    "held[lane] = i + 1;\n"
                                    "barrier(CLK_LOCAL_MEM_FENCE);\n"
                                    "if (i >= len(z)) return;\n"
                                    "for (int k = 0; k < lane; k++) at(z, i) += held[k];",
                                    NDCL_SHAPE(8), NULL);
    ndcl_stream *s = native();
    ndcl_array z = array_filled(s, NDCL_I32, NDCL_SHAPE(13), 0);
    expect_ok(ndcl_call_raw(s, kernel, NDCL_ARGS(ndcl_slice(z, 0, 0, 11, 1)), NDCL_SHAPE(11)));
    expect_values(s, z, VALUES(0, 1, 3, 6, 10, 15, 21, 28, 0, 9, 19, 0, 0));
    expect_ok(ndcl_release(&z));
}

// With the zeroed arguments of an idle launch, this body would never end.
TEST(the_body_runs_only_when_it_is_called)
{
    ndcl_stream *s = native();
    const ndcl_kernel *count = raw("inout i32 n[:], i32 step",
                                   "volatile global int *own = &at(n, 0);\n"
                                   "do *own += step; while (*own < 10 || !step);",
                                   NDCL_SHAPE(1), NULL);
    ndcl_array n = array_filled(s, NDCL_I32, NDCL_SHAPE(1), 0);
    expect_ok(ndcl_call_raw(s, count, NDCL_ARGS(n, ndcl_integer(0)), NDCL_SHAPE(0)));
    expect_ok(ndcl_call_raw(s, count, NDCL_ARGS(n, ndcl_integer(4)), NDCL_SHAPE(1)));
    expect_values(s, n, VALUES(12));
    expect_ok(ndcl_release(&n));
}

TEST(a_grid_or_group_that_cannot_run_is_refused)
{
    ndcl_stream *s = native();
    ndcl_array a = array_filled(s, NDCL_U16, NDCL_SHAPE(1, 1, 1), 5);
    expect_error(ndcl_call_raw(s, copier(), NDCL_ARGS(a, a), NDCL_SHAPE(4)), NDCL_ERROR_SHAPE,
                 "copier: the grid has rank 1, but the group is (4, 2, 3)");
    expect_error(ndcl_call_raw(s, copier(), NDCL_ARGS(a, a), NDCL_SHAPE(1, -1, 1)),
                 NDCL_ERROR_SHAPE, "axis 1 must be from 0 to 4294967294");
    expect_error(ndcl_call_raw(s, copier(), NDCL_ARGS(a, a), NDCL_SHAPE(1 << 30, 1 << 30, 1 << 30)),
                 NDCL_ERROR_SHAPE, "more than 2147483647 groups");

    const char *declaration = "inout T a[:, :, :]";
    expect_error(ndcl_call_raw(s, raw(declaration, "", NDCL_SHAPE(1024, 1024), NULL), NDCL_ARGS(a),
                               NDCL_SHAPE(1, 1)),
                 NDCL_ERROR_UNSUPPORTED, "the group is 1024 x 1024 x 1, but");

    // Some compilers refuse this themselves.
    const ndcl_kernel *greedy = raw(declaration,
                                    "volatile local T held[1 << 26];\n"
                                    "held[at3(a, 0, 0, 0)] = 1;\nat3(a, 0, 0, 0) = held[7];",
                                    NDCL_SHAPE(1), NULL);
    const ndcl_status status = ndcl_call_raw(s, greedy, NDCL_ARGS(a), NDCL_SHAPE(1));
    if (status != NDCL_ERROR_COMPILE) expect_error(status, NDCL_ERROR_UNSUPPORTED, "local memory");
    expect_values(s, a, VALUES(5));
    expect_ok(ndcl_release(&a));
}

TEST(a_checked_kernel_reports_its_first_stray_index_and_touches_nothing_else)
{
    const ndcl_kernel *move =
        raw("move(inout T to[:, :], in T from[:], i64 i, i64 j, i64 k)",
            "const T read = at(from, k);\nat2(to, i, j) += read;", NDCL_SHAPE(1), &checked);
    static const struct {
        int64_t i, j, k;
        const char *message;
    } cases[] = {
        {0, 2, 0,
         "move: index 2 is out of bounds for axis 1 of argument 1 (to), which has shape (2, 2)"},
        {-1, 0, 0, "index -1 is out of bounds for axis 0 of argument 1 (to)"},
        {INT64_C(1) << 32, 0, 0, "index 4294967296 is out of bounds for axis 0"},
        {0, 0, 3, "index 3 is out of bounds for axis 0 of argument 2 (from), which has shape (3,)"},
        {9, 9, INT64_MIN, "index -9223372036854775808 is out of bounds for axis 0 of argument 2"},
        {1, 0, 2, NULL},
    };
    ndcl_stream *s = native();
    ndcl_array whole = array_filled(s, NDCL_F32, NDCL_SHAPE(3, 3), 1);
    const ndcl_array to = ndcl_slice(ndcl_slice(whole, 0, 1, 3, 1), 1, 0, 2, 1);
    const ndcl_array from = ndcl_host((float[]){10, 20, 30, 40}, NDCL_F32, NDCL_SHAPE(3));
    for (int n = 0; n < LENGTH_OF(cases); n++) {
        expect_values(s, whole, VALUES(1));
        const ndcl_status status =
            ndcl_call_raw(s, move,
                          NDCL_ARGS(to, from, ndcl_integer(cases[n].i), ndcl_integer(cases[n].j),
                                    ndcl_integer(cases[n].k)),
                          NDCL_SHAPE(1));
        expect_error(status, cases[n].message ? NDCL_ERROR_SHAPE : NDCL_OK,
                     cases[n].message ? cases[n].message : "");
    }
    expect_values(s, whole, VALUES(1, 1, 1, 1, 1, 1, 31, 1, 1));
    expect_ok(ndcl_release(&whole));
}

static void check_lookup(ndcl_stream *s)
{
    const ndcl_kernel *lookup;
    expect_ok(ndcl_define_map(&lookup, "out T z, in T table[:], in i32 i", "z = at(table, i);",
                              &checked));
    ndcl_array table = array_counting(s, NDCL_F32, NDCL_SHAPE(1000), 0), z = {0};
    ndcl_array indices = array_counting(s, NDCL_I32, NDCL_SHAPE(1001), 0);
    expect_error(ndcl_call(s, lookup, NDCL_ARGS(ndcl_new(&z), table, indices)), NDCL_ERROR_SHAPE,
                 "index 1000 is out of bounds for axis 0 of argument 2 (table)");
    expect_error(ndcl_call(s, lookup,
                           NDCL_ARGS(ndcl_new(&z), ndcl_slice(table, 0, 0, 0, 1), ndcl_integer(0))),
                 NDCL_ERROR_SHAPE, "index 0 is out of bounds");
    assert_int_equal(z.kind, NDCL_KIND_UNSET);
    expect_ok(ndcl_call(s, lookup,
                        NDCL_ARGS(ndcl_new(&z), ndcl_flip(table, NDCL_ALL_AXES),
                                  ndcl_slice(indices, 0, 0, 1000, 499))));
    expect_values(s, z, VALUES(999, 500, 1));
    expect_ok(ndcl_release(&table));
    expect_ok(ndcl_release(&indices));
    expect_ok(ndcl_release(&z));
}

TEST(a_map_can_be_checked_too)
{
    for (EACH_VARIANT(variant)) {
        if (is_tested(variant, ON_CPU)) check_lookup(variant_stream(variant));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_is_rounded_up_to_groups_and_arrays_have_any_strides),
        cmocka_unit_test(any_group_shares_local_memory_across_barriers),
        cmocka_unit_test(a_body_may_look_up_any_host_element_and_any_side_of_its_grid),
        cmocka_unit_test(work_items_may_part_ways_after_the_last_barrier),
        cmocka_unit_test(the_body_runs_only_when_it_is_called),
        cmocka_unit_test(a_grid_or_group_that_cannot_run_is_refused),
        cmocka_unit_test(a_checked_kernel_reports_its_first_stray_index_and_touches_nothing_else),
        cmocka_unit_test(a_map_can_be_checked_too),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
