#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

enum { MOST_SOURCES = 4 };

TEST(any_views_are_joined_into_any_view)
{
    for (int seed = 0; seed < case_count(200); seed++) {
        begin_case(seed);
        ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
        const ndcl_shape shape = roll_shape();
        if (shape.rank == 0) continue;

        const int axis = roll_axis(shape.rank), count = (int)roll(1, MOST_SOURCES);
        specimen target = roll_specimen(stream, NDCL_F32, shape, WRITABLE), sources[MOST_SOURCES];
        ndcl_array views[MOST_SOURCES];
        for (int64_t i = 0, start = 0; i < count; i++) {
            const int64_t stop =
                i == count - 1 ? shape.length[axis] : roll(start, shape.length[axis]);
            view_step slice = {STEP_SLICE,     .axis = axis, .first = start, .stride = 1,
                               .start = start, .stop = stop, .shape = shape};
            slice.shape.length[axis] = stop - start;
            sources[i] = roll_specimen(stream, NDCL_F32, slice.shape, MAY_REPEAT);
            views[i] = sources[i].view.array;

            specimen part = {target.memory, model_again(&target.view)};
            take_step(&part.view, slice);
            model_copy(&part, &sources[i]);
            free_model(&part.view);
            start = stop;
        }
        const int spelling = one_in(2) ? axis : axis - (int)shape.rank;
        expect_ok(ndcl_concatenate(stream, target.view.array, count, views, spelling));
        expect_contents(&target.memory, SAME_BITS);

        for (int i = 0; i < count; i++)
            free_specimen(&sources[i]);
        free_specimen(&target);
    }
}

TEST(any_number_of_sources_may_be_parts_of_the_destination)
{
    enum { COUNT = 100 };
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    const uint64_t in_use = memory_of(variant_device(NATIVE_KERNELS)).in_use;
    ndcl_array a = array_counting(stream, NDCL_I32, NDCL_SHAPE(COUNT), 0), parts[COUNT];
    double expected[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const int from = i * 7 % COUNT;
        parts[i] = ndcl_slice(a, 0, from, from + 1, 1);
        expected[i] = from;
    }
    expect_ok(ndcl_concatenate(stream, a, COUNT, parts, 0));
    expect_values(stream, a, (value_list){COUNT, expected});
    expect_ok(ndcl_release(&a));
    assert_int_equal(memory_of(variant_device(NATIVE_KERNELS)).in_use, in_use);
}

TEST(the_result_has_numpys_common_type)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array sources[] = {array_of(stream, NDCL_U8, NDCL_SHAPE(1), VALUES(255)),
                            array_of(stream, NDCL_I8, NDCL_SHAPE(2), VALUES(-1, -128)),
                            array_of(stream, NDCL_F16, NDCL_SHAPE(1), VALUES(0.5))};
    ndcl_array joined = {0};
    expect_ok(ndcl_concatenate(stream, ndcl_new(&joined), 3, sources, 0));
    assert_int_equal(joined.type, NDCL_F16);
    expect_values(stream, joined, VALUES(255, -1, -128, 0.5));

    expect_error(ndcl_concatenate(stream, ndcl_new_as(&joined, NDCL_U8), 2, sources, 0),
                 NDCL_ERROR_TYPE, "the result is i16");
    expect_ok(ndcl_release(&joined));
    for (int i = 0; i < LENGTH_OF(sources); i++)
        expect_ok(ndcl_release(&sources[i]));
}

TEST(a_refusal_names_the_source_and_writes_nothing)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array target = array_filled(stream, NDCL_F64, NDCL_SHAPE(2, 2), 7);
    const ndcl_array row = array_filled(stream, NDCL_F64, NDCL_SHAPE(1, 2), 1);
    ndcl_array sources[] = {row, ndcl_transpose(row)};

    expect_error(ndcl_concatenate(stream, target, 2, sources, 0), NDCL_ERROR_SHAPE,
                 "sources[1] has shape (2, 1) and sources[0] (1, 2), but only axis 0 may differ");
    expect_error(ndcl_concatenate(stream, target, 2, sources, 2), NDCL_ERROR_AXIS, "axis 2");
    expect_error(ndcl_concatenate(stream, target, 1, sources, 0), NDCL_ERROR_SHAPE, "(1, 2)");
    expect_error(ndcl_concatenate(stream, target, 0, sources, 0), NDCL_ERROR_ARGUMENT,
                 "count is 0");
    expect_error(ndcl_concatenate(stream, target, 2, NULL, 0), NDCL_ERROR_ARGUMENT, "is null");
    sources[1] = (ndcl_array){0};
    expect_error(ndcl_concatenate(stream, target, 2, sources, 0), NDCL_ERROR_ARGUMENT,
                 "sources[1]");

    device_behind(device)->physical.traits.has_fp64 = false;
    sources[1] = array_filled(stream, NDCL_F32, NDCL_SHAPE(1, 2), 1);
    expect_error(ndcl_concatenate(stream, target, 2, sources, 0), NDCL_ERROR_UNSUPPORTED, "f64");
    expect_values(stream, target, VALUES(7));
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_views_are_joined_into_any_view),
        cmocka_unit_test(any_number_of_sources_may_be_parts_of_the_destination),
        cmocka_unit_test(the_result_has_numpys_common_type),
        cmocka_unit_test(a_refusal_names_the_source_and_writes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
