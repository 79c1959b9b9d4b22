// A copy within one buffer acts as if its source were copied first.
#include "families/table.h"
#include "families/turn/plan.h"
#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/moves.h"
#include "support/families/reach.h"
#include "support/harness.h"

static void check_copy_within(guarded_memory memory, modelled_view to, modelled_view from)
{
    expect_ok(ndcl_copy(memory.stream, to.array, from.array));
    model_copy(&(specimen){memory, to}, &(specimen){memory, from});
    expect_contents(&memory, SAME_BITS);
    free_model(&to);
    free_model(&from);
    free_guarded(&memory);
}

static void check_any_views(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = roll_shape();
    const view_recipe to = roll_recipe(shape, WRITABLE), from = roll_recipe(shape, MAY_REPEAT);
    const int64_t a = recipe_capacity(&to), b = recipe_capacity(&from);
    const guarded_memory memory = make_guarded(stream, type, a > b ? a : b);
    const modelled_view target = follow_recipe(&to, memory.whole);
    check_copy_within(memory, target, follow_recipe(&from, memory.whole));
}

TEST(any_two_views_of_one_buffer_may_overlap)
{
    check_random_moves(200, check_any_views);
}

static void check_onto_itself(specimen target, const view_step *steps, int count)
{
    modelled_view source = model_again(&target.view);
    for (int i = 0; i < count; i++)
        take_step(&source, steps[i]);
    check_copy_within(target.memory, target.view, source);
}

static void check_flip(ndcl_stream *stream, ndcl_type type)
{
    const ndcl_shape shape = roll_shape();
    const view_step flip[] = {{STEP_FLIP, .axes = roll_axes(shape.rank)}};
    check_onto_itself(roll_specimen(stream, type, shape, WRITABLE), flip, 1);
}

TEST(a_view_takes_a_flip_of_itself)
{
    check_random_moves(100, check_flip);
}

static uint64_t buffers_taken(ndcl_stream *stream)
{
    const ndcl_memory_stats stats = memory_of(device_of(stream));
    return stats.allocations + stats.reuses;
}

static ndcl_shape roll_squares(ndcl_axes *plane)
{
    const int64_t rank = roll(2, 4), longest = rank == 2 ? 600 : 130;
    const int64_t most = longest * longest <= most_elements() ? longest : 40;
    const int64_t side = one_in(2) ? roll(1, one_in(3) ? 9 : most) : 8 * roll(1, most / 8);
    *plane = one_in(2) ? NDCL_AXES((int)rank - 2, (int)rank - 1) : roll_order(rank);
    ndcl_shape shape = {.rank = rank};
    for (int axis = 0; axis < rank; axis++)
        shape.length[axis] = roll(1, side < 10 && most == longest ? 70 : 3);
    shape.length[plane->axis[0]] = shape.length[plane->axis[1]] = side;
    return shape;
}

// A turn, with or without a flip of either axis, gives every symmetry that exchanges the two.
static void check_turn(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, ndcl_axes plane)
{
    specimen target = one_in(2) ? plain_specimen(stream, type, shape)
                                : roll_specimen(stream, type, shape, WRITABLE);
    modelled_view source = model_again(&target.view);
    take_step(&source, (view_step){STEP_ROT90, .axes = plane, .turns = one_in(2) ? 1 : 3});
    if (one_in(2)) take_step(&source, (view_step){STEP_FLIP, .axes = NDCL_AXES(plane.axis[0])});

    launch_plan plan;
    if (plan_turn(&plan, &target.view.array, &source.array, traits_behind(stream)))
        note_plan(&plan, traits_behind(stream));

    const uint64_t buffers = buffers_taken(stream),
                   launches = counters_of(device_of(stream)).launches;
    expect_ok(ndcl_copy(stream, target.view.array, source.array));
    assert_int_equal(buffers_taken(stream), buffers);
    assert_int_equal(counters_of(device_of(stream)).launches - launches,
                     shape.length[plane.axis[0]] > 1);

    model_copy(&target, &(specimen){target.memory, source});
    expect_contents(&target.memory, SAME_BITS);
    free_model(&source);
    free_specimen(&target);
}

static void check_square(ndcl_stream *stream, ndcl_type type)
{
    ndcl_axes plane;
    const ndcl_shape shape = roll_squares(&plane);
    check_turn(stream, type, shape, plane);
}

SAMPLE_TEST(any_square_is_transposed_and_turned_in_one_launch_with_no_second_buffer)
{
    check_random_moves(400, check_square);
    expect_every_kernel_reached(&turn_family);
    expect_strategy_reached(SHAPE_CPU, "rows");
    expect_strategy_reached(SHAPE_CPU, "elements");
}

static void check_square_images(ndcl_stream *stream, ndcl_type type)
{
    const bool is_deep = one_in(4);
    const int64_t side = is_deep ? roll(2, 20) : roll(1, 24) * (one_in(3) ? 7 : 8);
    const int64_t channels = is_deep ? roll(60, 150) * roll(1, 4) : roll(2, 5);
    check_turn(stream, type, NDCL_SHAPE(roll(1, 2), side, side, channels), NDCL_AXES(1, 2));
}

TEST(images_with_interleaved_channels_turn_in_place)
{
    check_random_moves(100, check_square_images);
}

static void check_square_and_batch(ndcl_stream *stream, ndcl_type type)
{
    ndcl_axes plane;
    const ndcl_shape shape = roll_squares(&plane);
    const view_step steps[] = {{STEP_ROT90, .axes = plane, .turns = 1},
                               {STEP_FLIP, .axes = roll_axes(shape.rank)}};
    check_onto_itself(roll_specimen(stream, type, shape, WRITABLE), steps, 2);
}

TEST(a_turn_may_come_with_a_flip_of_the_batch)
{
    check_random_moves(50, check_square_and_batch);
}

enum { SHORT_LENGTH = 7, MOST_SLICES = 6 * SHORT_LENGTH };

static int list_slices(int64_t count, view_step slices[MOST_SLICES])
{
    int listed = 0;
    for (int64_t stride = -3; stride <= 3; stride++) {
        for (int64_t first = 0; stride && first < SHORT_LENGTH; first++) {
            const int64_t last = first + (count - 1) * stride, stop = last + (stride > 0 ? 1 : -1);
            if (last < 0 || last >= SHORT_LENGTH) continue;
            slices[listed++] = (view_step){STEP_SLICE,
                                           .first = first,
                                           .stride = stride,
                                           .start = first,
                                           .stop = stop < 0 ? NDCL_OMIT : stop,
                                           .shape = NDCL_SHAPE(count)};
        }
    }
    return listed;
}

TEST(every_pair_of_slices_of_a_short_array_may_overlap)
{
    for (int64_t count = 1; count <= SHORT_LENGTH; count++) {
        view_step slices[MOST_SLICES];
        const int listed = list_slices(count, slices);
        for (int pair = 0; pair < listed * listed; pair++) {
            begin_case(pair);
            ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
            specimen target = plain_specimen(stream, NDCL_I32, NDCL_SHAPE(SHORT_LENGTH));
            modelled_view source = model_again(&target.view);
            take_step(&source, slices[pair % listed]);
            tell("\nonto");
            take_step(&target.view, slices[pair / listed]);
            check_copy_within(target.memory, target.view, source);
        }
    }
}

TEST(an_array_takes_its_own_rows_backwards)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_I32, NDCL_SHAPE(2, 2, 3), 0);
    expect_ok(ndcl_copy(stream, a, ndcl_slice(a, 2, NDCL_OMIT, NDCL_OMIT, -1)));
    expect_values(stream, a, VALUES(2, 1, 0, 5, 4, 3, 8, 7, 6, 11, 10, 9));
    expect_ok(ndcl_release(&a));
}

TEST(overlap_is_seen_through_a_second_owner)
{
    ndcl_stream *stream = variant_stream(NATIVE_KERNELS);
    begin_case(0);
    specimen target = plain_specimen(stream, NDCL_I32, NDCL_SHAPE(100000));
    modelled_view source = model_again(&target.view);
    take_step(&source, (view_step){STEP_FLIP, .axes = NDCL_AXES(0)});
    ndcl_array owner = {0};
    expect_ok(ndcl_retain(&owner, source.array));
    source.array = owner;
    check_copy_within(target.memory, target.view, source);
    expect_ok(ndcl_release(&owner));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_two_views_of_one_buffer_may_overlap),
        cmocka_unit_test(a_view_takes_a_flip_of_itself),
        cmocka_unit_test(any_square_is_transposed_and_turned_in_one_launch_with_no_second_buffer),
        cmocka_unit_test(a_turn_may_come_with_a_flip_of_the_batch),
        cmocka_unit_test(every_pair_of_slices_of_a_short_array_may_overlap),
        cmocka_unit_test(an_array_takes_its_own_rows_backwards),
        cmocka_unit_test(overlap_is_seen_through_a_second_owner),
        cmocka_unit_test(images_with_interleaved_channels_turn_in_place),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
