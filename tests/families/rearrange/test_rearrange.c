#include "families/rearrange/rectangle.h"
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <inttypes.h>
#include <stdlib.h>

static view_step roll_step(int64_t rank)
{
    const ndcl_axes order = roll_order(rank);
    if (one_in(3)) return (view_step){STEP_FLIP, .axes = roll_axes(rank)};
    if (rank < 2 || one_in(2)) return (view_step){STEP_PERMUTE, .axes = order};
    return (view_step){STEP_ROT90, NDCL_AXES(order.axis[0], order.axis[1]),
                       .turns = (int)roll(1, 3)};
}

static void check_rearranged(kernel_variant variant, ndcl_type type, ndcl_shape shape, int count,
                             const view_step *steps)
{
    ndcl_stream *stream = variant_stream(variant);
    specimen target = plain_specimen(stream, type, shape);
    specimen source = {target.memory, model_again(&target.view)};
    for (int i = 0; i < count; i++)
        take_step(&source.view, steps[i]);

    ndcl_array array = target.view.array;
    expect_ok(ndcl_rearrange(stream, &array, source.view.array));
    expect_shape(array, source.view.shape);
    model_copy(&target, &source);
    expect_contents(&target.memory, SAME_BITS);
    free_model(&source.view);
    free_specimen(&target);
}

TEST(any_permuted_or_flipped_view_takes_its_arrays_place)
{
    for (int seed = 0; seed < case_count(200); seed++) {
        begin_case(seed);
        const ndcl_shape shape = roll_shape();
        const view_step steps[] = {roll_step(shape.rank), roll_step(shape.rank)};
        check_rearranged(one_in(2) ? GPU_KERNELS : CPU_KERNELS, one_in(4) ? NDCL_U8 : NDCL_F32,
                         shape, 2, steps);
    }
}

TEST(rectangles_of_each_kind_are_turned)
{
    const ndcl_shape shapes[] = {NDCL_SHAPE(1, 601, 1009, 1), NDCL_SHAPE(1, 3, 100003, 1),
                                 NDCL_SHAPE(1, 30011, 17, 1), NDCL_SHAPE(5, 211, 97, 3),
                                 NDCL_SHAPE(700, 20, 30, 1),  NDCL_SHAPE(2, 3, 5, 20001)};
    need_elements(1 << 20);
    for (EACH_VARIANT(variant)) {
        for (int i = 0; i < LENGTH_OF(shapes) && is_tested(variant, ON_BOTH); i++) {
            begin_case(i);
            check_rearranged(variant, NDCL_F32, shapes[i], 1,
                             &(view_step){STEP_ROT90, NDCL_AXES(1, 2), .turns = 1});
        }
    }
}

static int64_t place_of(const move *step, const move_side *side, int64_t index)
{
    int64_t place = side->offset;
    for (int axis = 0; axis < MOVE_RANK; index /= step->length[axis++])
        place += index % step->length[axis] * side->stride[axis];
    return place;
}

static void follow_on_host(const rectangle_plan *plan)
{
    static move_list moves;
    const int64_t count = plan->rows * plan->columns;
    int32_t *memory[] = {counting_integers((int32_t)count), allocate_items(plan->scratch, 4)};
    int32_t *read = allocate_items(count, sizeof *read);
    list_moves(&moves, plan);
    for (const move *step = moves.at; step < moves.at + moves.count; step++) {
        const int64_t moved = step->length[0] * step->length[1] * step->length[2] * step->length[3];
        for (int64_t i = 0; i < moved; i++)
            read[i] = memory[step->from.in_scratch][place_of(step, &step->from, i)];
        for (int64_t i = 0; i < moved; i++) {
            const int64_t place = place_of(step, &step->to, i);
            assert_in_range(place, 0, (step->to.in_scratch ? plan->scratch : count) - 1);
            memory[step->to.in_scratch][place] = read[i];
        }
    }
    for (int64_t i = 0; i < count; i++) {
        if (memory[0][i] != i % plan->rows * plan->columns + i / plan->rows)
            fail_case("element %" PRId64 " is wrong", i);
    }
    free(memory[0]);
    free(memory[1]);
    free(read);
}

TEST(the_moves_transpose_with_whatever_room_there_is)
{
    int by_method[BY_CHUNKS + 1] = {0};
    for (int seed = 0; seed < 600; seed++) {
        begin_case(seed);
        const int64_t thin = one_in(2) ? roll(2, 9) : roll(2, 70), wide = roll(thin, 8000 / thin);
        const int64_t room = thin * wide / roll(1, 40);
        const rectangle_plan plan =
            one_in(2) ? plan_rectangle(thin, wide, room) : plan_rectangle(wide, thin, room);
        tell(" %" PRId64 " by %" PRId64 " in %" PRId64, plan.rows, plan.columns, plan.parts);
        follow_on_host(&plan);
        by_method[plan.method]++;
    }
    assert_true(by_method[BY_BANDS] > 50 && by_method[BY_CHUNKS] > 50);
}

TEST(scratch_is_a_thirty_second_of_a_large_rectangle)
{
    for (int seed = 0; seed < 100000; seed++) {
        begin_case(seed);
        const int64_t rows = roll(2, INT64_C(1) << roll(1, 16)),
                      columns = roll(2, 1 << roll(1, 26));
        const int64_t room = rows * columns / 36,
                      found = plan_rectangle(rows, columns, room).scratch;
        if (found > room && found > 1 << 19)
            fail_case("%" PRId64 " by %" PRId64 " takes %" PRId64, rows, columns, found);
    }
}

TEST(an_array_that_fills_its_limit_is_transposed)
{
    const ndcl_shape shapes[] = {NDCL_SHAPE(1201, 2003), NDCL_SHAPE(1000003, 3)};
    need_elements(1 << 22);
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    for (int i = 0; i < LENGTH_OF(shapes); i++) {
        ndcl_device *device = variant_device(NATIVE_KERNELS);
        ndcl_array a = array_counting(stream, NDCL_I32, shapes[i], 0);
        const uint64_t in_use = memory_of(device).in_use;
        expect_ok(ndcl_set_memory_limit(device, in_use + in_use / 64));
        expect_error(ndcl_rearrange(stream, &a, ndcl_transpose(a)), NDCL_ERROR_DEVICE_MEMORY,
                     "limit");
        expect_shape(a, shapes[i]);
        expect_ok(ndcl_set_memory_limit(device, in_use + in_use / 32));
        expect_ok(ndcl_rearrange(stream, &a, ndcl_transpose(a)));
        expect_ok(ndcl_set_memory_limit(device, 0));
        const double step = (double)shapes[i].length[1];
        expect_values(stream, ndcl_slice(ndcl_select(a, 0, 2), 0, 0, 3, 1),
                      VALUES(2, 2 + step, 2 + 2 * step));
        expect_ok(ndcl_release(&a));
    }
}

TEST(a_view_of_other_elements_is_refused)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_I32, NDCL_SHAPE(2, 3), 0);
    ndcl_array b = array_counting(stream, NDCL_I32, NDCL_SHAPE(2, 3), 0);
    ndcl_array row = ndcl_select(a, 0, 0), columns = ndcl_slice(a, 1, 0, 2, 1), floats = a;
    floats.type = NDCL_F32;
    const ndcl_array others[] = {b, row, ndcl_broadcast(row, NDCL_SHAPE(2, 3))};
    for (int i = 0; i < LENGTH_OF(others); i++)
        expect_error(ndcl_rearrange(stream, &a, others[i]), NDCL_ERROR_ARGUMENT, "each element");
    expect_error(ndcl_rearrange(stream, &row, ndcl_select(a, 0, 1)), NDCL_ERROR_ARGUMENT,
                 "no other");
    expect_error(ndcl_rearrange(stream, &columns, columns), NDCL_ERROR_ARGUMENT, "array has gaps");
    expect_error(ndcl_rearrange(stream, &a, floats), NDCL_ERROR_TYPE, "view is f32");
    expect_error(ndcl_rearrange(stream, &a, ndcl_rot90(a, 1, 0, 2)), NDCL_ERROR_AXIS, "axis 2");
    expect_error(ndcl_rearrange(stream, NULL, a), NDCL_ERROR_ARGUMENT, "array is null");
    expect_values(stream, a, VALUES(0, 1, 2, 3, 4, 5));
    expect_ok(ndcl_release(&a) || ndcl_release(&b));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_permuted_or_flipped_view_takes_its_arrays_place),
        cmocka_unit_test(rectangles_of_each_kind_are_turned),
        cmocka_unit_test(the_moves_transpose_with_whatever_room_there_is),
        cmocka_unit_test(scratch_is_a_thirty_second_of_a_large_rectangle),
        cmocka_unit_test(an_array_that_fills_its_limit_is_transposed),
        cmocka_unit_test(a_view_of_other_elements_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
