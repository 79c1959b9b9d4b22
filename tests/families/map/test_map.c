// Maps over every kind of layout, against a host loop.
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/arrays/numbers.h"
#include "support/devices/opening.h"
#include "support/devices/small_cache.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <ndcl_math.h>
#include <stdlib.h>
#include <string.h>

static void *element_of(const specimen *array, int64_t i)
{
    return (char *)array->memory.expected +
           (size_t)array->view.place[i] * ndcl_type_size(array->memory.type);
}

// It only moves elements of T, so one model serves every type.
static void check_swap(ndcl_stream *stream, ndcl_type type, ndcl_type chooser)
{
    const ndcl_kernel *swap;
    expect_ok(ndcl_define_map(&swap, "out T old, inout T w, in T x, index i, in U y, u8 period",
                              "old = w; if ((i + (y & 7)) % period == 0) w = x;", NULL));
    const ndcl_shape shape = roll_shape();
    const bool is_usual = one_in(3); // New outputs, and inputs that are broadcast.
    specimen old = is_usual ? plain_specimen(stream, type, shape)
                            : any_specimen(stream, type, shape, WRITABLE);
    specimen w = is_usual ? plain_specimen(stream, type, shape)
                          : any_specimen(stream, type, shape, WRITABLE);
    specimen x = is_usual ? broadcast_specimen(stream, type, shape)
                          : any_specimen(stream, type, shape, MAY_REPEAT);
    specimen y = is_usual ? broadcast_specimen(stream, chooser, shape)
                          : any_specimen(stream, chooser, shape, MAY_REPEAT);
    const bool x_is_scalar = one_in(8);
    const int64_t period = roll(2, 5);
    const ndcl_array given = x_is_scalar ? ndcl_scalar(type, x.memory.expected) : x.view.array;
    expect_ok(ndcl_call(
        stream, swap,
        NDCL_ARGS(old.view.array, w.view.array, given, y.view.array, ndcl_integer(period))));

    const size_t width = ndcl_type_size(type);
    for (int64_t i = 0; i < w.view.count; i++) {
        memcpy(element_of(&old, i), element_of(&w, i), width);
        if ((i + (*(unsigned char *)element_of(&y, i) & 7)) % period == 0)
            memcpy(element_of(&w, i), x_is_scalar ? x.memory.expected : element_of(&x, i), width);
    }
    specimen *const all[] = {&old, &w, &x, &y};
    for (int n = 0; n < LENGTH_OF(all); n++) {
        expect_contents(&all[n]->memory, holds_integers(type) ? SAME_BITS : SAME_VALUES);
        free_specimen(all[n]);
    }
}

SAMPLE_TEST(a_map_pairs_elements_by_index_through_any_views)
{
    static const struct {
        ndcl_type type, chooser;
        int variants;
    } programs[] = {
        {NDCL_F32, NDCL_U32, ON_BOTH | IN_SAMPLE},
        {NDCL_U8, NDCL_I8, ON_BOTH},
        {NDCL_C64, NDCL_U8, ON_WIDE},
        {NDCL_F16, NDCL_U16, ON_CPU},
        {NDCL_BOOL, NDCL_I64, 0},
        {NDCL_C128, NDCL_U8, 0},
    };
    for (EACH_VARIANT(variant)) {
        for (int i = 0; i < case_count(100) * LENGTH_OF(programs); i++) {
            const int chosen = i % LENGTH_OF(programs);
            if (!is_tested(variant, programs[chosen].variants)) continue;
            if (!computes_in(variant, programs[chosen].type)) continue;
            begin_case((int)variant * 1000 + i);
            check_swap(variant_stream(variant), programs[chosen].type, programs[chosen].chooser);
        }
    }
}

// So many operands leave room for only a few axes in a launch.
static void check_many(ndcl_stream *stream)
{
    enum { INPUTS = NDCL_MAX_PARAMETERS - 1 };
    const ndcl_kernel *total;
    expect_ok(ndcl_define_map(&total,
                              "out T z, in T a, in T b, in T c, in T d, in T e, in T f, in T g, "
                              "in T h, in T i, in T j, in T k, in T l, in T m, in T n, in T o",
                              "z = a + b + c + d + e + f + g + h + i + j + k + l + m + n + o;",
                              NULL));
    const ndcl_shape shape = NDCL_SHAPE(roll(1, 3), 2, roll(1, 30), 3, roll(1, 30));
    specimen all[1 + INPUTS];
    ndcl_array arguments[1 + INPUTS];
    for (int n = 0; n <= INPUTS; n++) {
        all[n] = roll_specimen(stream, NDCL_U64, shape, n ? MAY_REPEAT : WRITABLE);
        arguments[n] = all[n].view.array;
    }
    expect_ok(ndcl_call(stream, total, 1 + INPUTS, arguments));

    for (int64_t i = 0; i < all[0].view.count; i++) {
        uint64_t sum = 0;
        for (int n = 1; n <= INPUTS; n++)
            sum += *(uint64_t *)element_of(&all[n], i);
        *(uint64_t *)element_of(&all[0], i) = sum;
    }
    expect_contents(&all[0].memory, SAME_BITS);
    for (int n = 0; n <= INPUTS; n++)
        free_specimen(&all[n]);
}

TEST(the_most_arguments_may_each_have_a_layout_of_their_own)
{
    for (EACH_VARIANT(variant)) {
        for (int i = 0; i < 5 && is_tested(variant, ON_CPU); i++) {
            begin_case(i);
            check_many(variant_stream(variant));
        }
    }
}

// A CPU has a copy of the body for each short length.
TEST(a_loop_over_a_whole_array_runs_for_each_of_its_elements)
{
    const ndcl_kernel *horner;
    expect_ok(ndcl_define_map(&horner, "out T z, in T x, in T c[:]",
                              "for (long n = 0; n < len(c); n++) z = z * x + at(c, n);", NULL));
    static const float factors[] = {1, -2, 3, 0, 1, 2, -1, 3, 1, -3};
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    const ndcl_array x = array_filled(stream, NDCL_F32, NDCL_SHAPE(1001), 2);
    const ndcl_array on_host = ndcl_host(factors, NDCL_F32, NDCL_SHAPE(LENGTH_OF(factors)));
    ndcl_array on_device = {0}, z = {0};
    expect_ok(ndcl_upload(stream, ndcl_new(&on_device), on_host));
    double right = 0;
    for (int length = 1; length < LENGTH_OF(factors); length++) {
        right = 2 * right + factors[length];
        for (int place = 0; place < 2; place++) {
            const ndcl_array c = ndcl_slice(place ? on_device : on_host, 0, 1, 1 + length, 1);
            expect_ok(ndcl_call(stream, horner, NDCL_ARGS(ndcl_new(&z), x, c)));
            expect_values(stream, z, VALUES(right));
            expect_ok(ndcl_release(&z));
        }
    }
}

// A CPU copies such an input into the output's order first.
TEST(a_transposed_input_larger_than_the_cache_is_paired_by_index)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    for (int i = 0; i < case_count(40); i++) {
        begin_case(i);
        check_swap(stream, NDCL_F32, NDCL_U32);
    }
}

TEST(without_room_for_that_copy_a_map_succeeds_and_leaves_no_message)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_device *device = variant_device(CPU_KERNELS);
    const ndcl_array x = array_filled(stream, NDCL_F32, NDCL_SHAPE(64, 64), 2);
    const ndcl_array y = array_filled(stream, NDCL_F32, NDCL_SHAPE(64, 64), 1);
    expect_error(ndcl_wait(NULL), NDCL_ERROR_ARGUMENT, "stream is null");
    expect_ok(ndcl_set_memory_limit(device, memory_of(device).in_use));
    expect_ok(ndcl_apply(stream, y, NDCL_ADD, NDCL_ARGS(y, ndcl_transpose(x)), NULL));
    assert_string_equal(ndcl_last_error(), "ndcl_wait: stream is null");
    expect_ok(ndcl_set_memory_limit(device, 0));
    expect_values(stream, y, VALUES(3));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_pairs_elements_by_index_through_any_views),
        cmocka_unit_test(the_most_arguments_may_each_have_a_layout_of_their_own),
        with_small_cache(a_transposed_input_larger_than_the_cache_is_paired_by_index),
        with_small_cache(without_room_for_that_copy_a_map_succeeds_and_leaves_no_message),
        cmocka_unit_test(a_loop_over_a_whole_array_runs_for_each_of_its_elements),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
