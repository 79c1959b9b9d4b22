// What is fused, and what it costs in launches, memory and compiles.
#include "support/devices/variants.h"
#include "support/scopes.h"

#include <string.h>

static void expect_launches(uint64_t count)
{
    static uint64_t before;
    static ndcl_device *counted;
    if (counted != fixture_device) before = 0;
    counted = fixture_device;
    assert_int_equal(launches_of(s) - before, count);
    before += count;
}

TEST(a_chain_is_one_launch_with_no_temporary)
{
    const uint64_t one_array = memory_of(fixture_device).in_use;
    ndcl_stream *scope = begin(s);
    ndcl_applied(scope, NDCL_EXP, NDCL_ARGS(x));
    ndcl_reduced(scope, NDCL_MAX, x, NDCL_ALL_AXES, NULL);
    ndcl_array y = quadruple(scope, x);
    expect_launches(0);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    expect_launches(1);
    assert_int_equal(memory_of(fixture_device).peak_in_use, 2 * one_array);
    expect_result(s, &y, VALUES(4, 8, 12));
}

TEST(a_chain_of_one_call_uses_that_calls_program)
{
    ndcl_array y = {0};
    expect_ok(ndcl_apply(s, ndcl_new(&y), NDCL_ADD, NDCL_ARGS(x, x), NULL));
    const ndcl_counters before = counters_of(fixture_device);
    ndcl_stream *scope = begin(s);
    expect_ok(ndcl_copy(scope, y, ndcl_add(scope, ndcl_copied(scope, y, NDCL_NO_TYPE), x)));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
    const ndcl_counters after = counters_of(fixture_device);
    assert_int_equal(after.compiled + after.loaded, before.compiled + before.loaded);
    expect_launches(2);
    expect_result(s, &y, VALUES(3, 6, 9));
}

TEST(updates_in_place_are_one_launch)
{
    ndcl_array u = floats(s, NDCL_SHAPE(3));
    const uint64_t before = memory_of(fixture_device).peak_in_use;
    ndcl_stream *scope = begin(s);
    for (int weight = 1; weight <= 4; weight++)
        ndcl_apply(scope, u, NDCL_ADD, NDCL_ARGS(u, ndcl_multiply(scope, x, ndcl_real(weight))),
                   NULL);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
    expect_launches(1);
    assert_int_equal(memory_of(fixture_device).peak_in_use, before);
    expect_result(s, &u, VALUES(11, 22, 33));
}

// Each product is just above a power of two, by less than a float holds.
TEST(each_intermediate_is_rounded_to_its_type)
{
    ndcl_array near = array_filled(s, NDCL_F32, NDCL_SHAPE(300), 1 + 0x1p-12);
    ndcl_stream *scope = begin(s);
    const ndcl_array square = ndcl_multiply(scope, near, near);
    ndcl_array rest = ndcl_subtract(scope, square, ndcl_real(1 + 0x1p-11));
    ndcl_array coarse = ndcl_copied(scope, ndcl_copied(scope, square, NDCL_F16), NDCL_F32);
    ndcl_array wrapped = ndcl_add(scope, ndcl_copied(scope, near, NDCL_U8), ndcl_integer(255));
    wrapped = ndcl_copied(scope, wrapped, NDCL_F32);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&rest, &coarse, &wrapped)));
    expect_launches(1);
    expect_result(s, &rest, VALUES(0));
    expect_result(s, &coarse, VALUES(1));
    expect_result(s, &wrapped, VALUES(0));
    expect_ok(ndcl_release(&near));
}

TEST(a_chain_goes_through_any_view_with_one_program)
{
    ndcl_array grid = floats(s, NDCL_SHAPE(2, 3));
    const ndcl_array inputs[] = {grid, ndcl_broadcast(x, NDCL_SHAPE(2, 3)), ndcl_transpose(grid)};
    const value_list results[] = {VALUES(13, 10, 7), VALUES(4, 10, 7), VALUES(16, 7, 13)};
    uint64_t programs = 0;
    for (int i = 0; i < 3; i++) {
        ndcl_stream *scope = begin(s);
        const ndcl_array flat =
            ndcl_reshape(ndcl_multiply(scope, inputs[i], ndcl_real(3)), NDCL_SHAPE(6));
        ndcl_array y = ndcl_add(scope, ndcl_slice(flat, 0, 3, 0, -1), ndcl_real(1));
        expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
        // No strides describe the last two, so their inputs are copied first.
        expect_launches(i ? 2 : 1);
        expect_result(s, &y, results[i]);
        const ndcl_counters now = counters_of(fixture_device);
        if (i == 2) assert_int_equal(now.compiled + now.loaded, programs);
        programs = now.compiled + now.loaded;
    }
    expect_ok(ndcl_release(&grid));
}

static ndcl_array twice_plus(ndcl_stream *scope, ndcl_array a, ndcl_array b)
{
    return ndcl_add(scope, ndcl_multiply(scope, a, ndcl_real(2)), b);
}

// Rows in line or not, as many as fill a work-item's share or not, and in place or not.
TEST(any_plane_is_fused_by_the_kernels_of_a_gpu)
{
    ndcl_stream *stream = variant_stream(GPU_KERNELS);
    for (int kind = 0; kind < 16; kind++) {
        const int64_t rows = 24 + (kind & 1) * 3, columns = 32 + (kind & 2) / 2,
                      width = columns + 4;
        const bool is_in_place = kind & 4, is_by_row = kind & 8;
        ndcl_array grid = floats(stream, NDCL_SHAPE(rows, width));
        ndcl_array line = floats(stream, is_by_row ? NDCL_SHAPE(rows, 1) : NDCL_SHAPE(columns));
        const ndcl_array part = ndcl_slice(grid, 1, 4, width, 1);
        ndcl_stream *scope = begin(stream);
        ndcl_array y = twice_plus(scope, part, line);
        if (is_in_place) ndcl_copy(scope, y = part, twice_plus(scope, part, line));
        expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));

        double expected[27 * 33];
        for (int64_t i = 0; i < rows * columns; i++) {
            const int64_t row = i / columns, column = i % columns;
            expected[i] = (double)(2 * (row * width + column + 5) + 1 + (is_by_row ? row : column));
        }
        expect_values(stream, y, (value_list){rows * columns, expected});
        if (!is_in_place) expect_ok(ndcl_release(&y));
        expect_ok(ndcl_release(&grid) || ndcl_release(&line));
    }
}

// Each element's share of its row, plus its neighbour's.
static void run_mixture(int64_t rows, int64_t columns, double scalar)
{
    ndcl_array input = array_filled(s, NDCL_F32, NDCL_SHAPE(rows, columns), 1);
    const ndcl_reduce_options keep = {sizeof keep, .keep_axes = 1};
    ndcl_stream *scope = begin(s);
    const ndcl_array e = ndcl_multiply(scope, input, ndcl_real(scalar));
    const ndcl_array share =
        ndcl_divide(scope, e, ndcl_reduced(scope, NDCL_SUM, e, NDCL_AXES(1), &keep));
    ndcl_array y =
        ndcl_add(scope, ndcl_slice(share, 1, 1, NDCL_OMIT, 1), ndcl_slice(share, 1, 0, -1, 1));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    expect_shape(y, NDCL_SHAPE(rows, columns - 1));
    expect_result(s, &y, rows ? VALUES(2.0 / (double)columns) : (value_list){0});
    expect_ok(ndcl_release(&input));
}

TEST(other_lengths_and_values_compile_nothing)
{
    run_mixture(2, 2, 1);
    const ndcl_counters before = counters_of(fixture_device);
    run_mixture(1, 4, 0.5);
    run_mixture(0, 8, 2);
    run_mixture(33, 128, 4);
    run_mixture(3, most_elements() < 1 << 16 ? 1024 : 1 << 15, 1);
    const ndcl_counters after = counters_of(fixture_device);
    assert_int_equal(after.compiled + after.loaded, before.compiled + before.loaded);
}

TEST(a_search_or_a_reduction_ends_any_chain)
{
    const ndcl_kernel *first_over;
    expect_ok(
        ndcl_define_search(&first_over, "over(out i64 at, in T a, T limit)", "a > limit", NULL));
    ndcl_array found = {0}, own = {0};
    ndcl_stream *scope = begin(s);
    const ndcl_array y = quadruple(scope, ndcl_flip(x, NDCL_AXES(0)));
    ndcl_array least = ndcl_reduced(scope, NDCL_ARGMIN, y, NDCL_AXES(0), NULL);
    ndcl_find(scope, ndcl_new(&found), y, NDCL_GE, ndcl_real(8), NDCL_AXES(0),
              &(ndcl_find_options){sizeof(ndcl_find_options), .last = 1});
    ndcl_call_search(scope, first_over, NDCL_ARGS(ndcl_new(&own), y, ndcl_real(12)), NDCL_AXES(0),
                     NULL);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&least, &found, &own)));
    expect_launches(3);
    expect_result(s, &least, VALUES(2));
    expect_result(s, &found, VALUES(1));
    expect_result(s, &own, VALUES(-1));
}

TEST(users_maps_fuse_whatever_names_they_use)
{
    const ndcl_kernel *poly, *twice, *thrice;
    const ndcl_kernel_options two = {sizeof two,
                                     .preamble = "#define c 2\nT add(T a) { return a * c; }"};
    const ndcl_kernel_options three = {sizeof three, .preamble = "T add(T a) { return a * 3; }"};
    expect_ok(ndcl_define_map(&poly, "poly(out T y, in T a, in T c[:], index i)",
                              "y = i; for (int n = 0; n < len(c); n++) y = y * a + at(c, n);",
                              NULL));
    expect_ok(ndcl_define_map(&twice, "twice(out T y, in T a)", "y = add(a);", &two));
    expect_ok(ndcl_define_map(&thrice, "thrice(out T y, in T a)", "y = add(a);", &three));

    float terms[] = {1, 5};
    ndcl_stream *scope = begin(s);
    ndcl_array y = ndcl_called(scope, thrice, NDCL_ARGS(x));
    y = ndcl_called(scope, twice, NDCL_ARGS(ndcl_called(scope, twice, NDCL_ARGS(y))));
    y = ndcl_called(scope, poly,
                    NDCL_ARGS(ndcl_add(scope, y, x), ndcl_host(terms, NDCL_F32, NDCL_SHAPE(2))));
    terms[0] = 0;
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    expect_launches(2); // A chain has one preamble.
    expect_result(s, &y, VALUES(18, 707, 3086));
}

TEST(a_bodys_directives_are_seen_once)
{
    const ndcl_kernel *guarded;
    expect_ok(ndcl_define_map(&guarded, "guarded(out T y, in T a)",
                              "#ifndef ONCE\n#define ONCE\ny = a + 1;\n#endif\n", NULL));
    ndcl_stream *scope = begin(s);
    ndcl_array y =
        ndcl_called(scope, guarded, NDCL_ARGS(ndcl_called(scope, guarded, NDCL_ARGS(x))));
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&y)));
    expect_result(s, &y, VALUES(3, 4, 5));
}

TEST(results_that_share_only_a_broadcast_input_stay_apart)
{
    ndcl_array grid = floats(s, NDCL_SHAPE(3, 2)), other = floats(s, NDCL_SHAPE(3, 2));
    ndcl_stream *scope = begin(s);
    const ndcl_array column = ndcl_expand_dims(ndcl_add(scope, x, x), NDCL_AXES(1));
    ndcl_array a = ndcl_add(scope, column, grid), b = ndcl_add(scope, column, other);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&a, &b)));
    expect_launches(2);
    expect_result(s, &a, VALUES(3, 4, 7, 8, 11, 12));
    expect_result(s, &b, VALUES(3, 4, 7, 8, 11, 12));
    expect_ok(ndcl_release(&grid) || ndcl_release(&other));
}

TEST(a_loop_that_looks_at_each_round_needs_the_programs_of_two)
{
    ndcl_stream *scope = begin(s);
    ndcl_array u = x;
    uint64_t programs = 0;
    for (int round = 0; round < 6; round++) {
        float total;
        u = ndcl_add(scope, u, x);
        expect_ok(ndcl_item(scope, &total, NDCL_F32,
                            ndcl_reduced(scope, NDCL_SUM, u, NDCL_ALL_AXES, NULL), NULL));
        assert_int_equal((int)total, 6 * (round + 2));
        const ndcl_counters now = counters_of(fixture_device);
        if (round > 1) assert_int_equal(now.compiled + now.loaded, programs);
        programs = now.compiled + now.loaded;
    }
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP_NONE));
}

TEST(a_map_that_does_not_compile_is_named)
{
    const ndcl_kernel *broken;
    expect_ok(ndcl_define_map(&broken, "broken(out T y, in T a)", "y = a +;", NULL));
    ndcl_stream *scope = begin(s);
    ndcl_array y = ndcl_add(scope, ndcl_called(scope, broken, NDCL_ARGS(x)), x);
    expect_error(ndcl_end_scope(scope, NDCL_KEEP(&y)), NDCL_ERROR_COMPILE,
                 "call 1 of the scope, ndcl_call");
    assert_non_null(strstr(ndcl_last_error(), "y = a +;"));
}

TEST(a_long_loop_is_cut_into_a_few_kinds_of_chain)
{
    enum { STEPS = 3000 };
    ndcl_stream *scope = begin(s);
    ndcl_array u = x;
    for (int step = 0; step < STEPS; step++)
        u = ndcl_add(scope, u, ndcl_multiply(scope, x, ndcl_real(step % 3)));
    assert_true(launches_of(s) > 0);
    expect_ok(ndcl_end_scope(scope, NDCL_KEEP(&u)));
    const ndcl_counters counters = counters_of(fixture_device);
    assert_in_range(counters.launches, 1, STEPS / 8);
    assert_in_range(counters.compiled + counters.loaded, 1, 5);
    expect_result(s, &u, VALUES(STEPS + 1, 2 * (STEPS + 1), 3 * (STEPS + 1)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        with_device(a_chain_is_one_launch_with_no_temporary),
        with_device(a_chain_of_one_call_uses_that_calls_program),
        with_device(updates_in_place_are_one_launch),
        with_device(each_intermediate_is_rounded_to_its_type),
        with_device(a_chain_goes_through_any_view_with_one_program),
        cmocka_unit_test(any_plane_is_fused_by_the_kernels_of_a_gpu),
        with_device(other_lengths_and_values_compile_nothing),
        with_device(a_search_or_a_reduction_ends_any_chain),
        with_device(users_maps_fuse_whatever_names_they_use),
        with_device(a_bodys_directives_are_seen_once),
        with_device(results_that_share_only_a_broadcast_input_stay_apart),
        with_device(a_loop_that_looks_at_each_round_needs_the_programs_of_two),
        with_device(a_map_that_does_not_compile_is_named),
        with_device(a_long_loop_is_cut_into_a_few_kinds_of_chain),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
