// How pads and turns are cut up. These tests need no device.
#include "families/arrange/rows.h"
#include "families/arrange/tiles.h"
#include "support/devices/paper.h"
#include "support/harness.h"

static launch_plan plan_margins(ndcl_shape from, ndcl_shape to)
{
    const ndcl_array source = paper_array(NDCL_U8, from), target = paper_array(NDCL_U8, to);
    launch_plan plan;
    plan_pad(&plan, &(pad_request){0}, &target, &source, &paper_gpus[0].traits);
    return plan;
}

TEST(a_row_of_a_pad_takes_in_the_channels_and_a_batch_is_one_axis)
{
    launch_plan plan = plan_margins(NDCL_SHAPE(5, 7, 32, 32, 3), NDCL_SHAPE(5, 7, 40, 40, 3));
    const pad_parameters *p = PARAMETERS(pad_parameters, &plan);
    assert_true(p->rows.length == 120 && p->channels.value == 3 && p->rows.rank == 2);
    assert_false(plan.program.wide);
    assert_true(plan_margins(NDCL_SHAPE(1), NDCL_SHAPE(INT64_C(1) << 31)).program.wide);
}

TEST(every_tile_fits_local_memory_and_starts_on_a_word_if_it_moves_words)
{
    for (int gpu = 0; gpu < PAPER_GPUS; gpu++) {
        for (int n = 0; n < 300 * 140; n++) {
            const int side = n % 300 + 1, channels = n / 300 + 1;
            const ndcl_array images = paper_array(NDCL_U8, NDCL_SHAPE(2, side, side, channels));
            launch_plan plan;
            plan_orient(&plan, &(orient_request){{&images, &images}, 1, 2},
                        &paper_gpus[gpu].traits);
            const kernel_sizes sizes =
                size_kernel(plan.program, plan.kernel, &paper_gpus[gpu].traits);
            const orient_parameters *p = PARAMETERS(orient_parameters, &plan);
            const int row = p->image[ACROSS].side[TARGET] * p->image[CHANNEL].side[TARGET];
            const int pack = p->in_words ? 4 : 1;
            if (row % pack || p->pitch < row ||
                p->pitch * p->image[DOWN].side[TARGET] > sizes.volume ||
                (side == 224 && channels <= 4 && !p->in_words))
                fail_case("%s, side %d with %d channels", paper_gpus[gpu].name, side, channels);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_of_a_pad_takes_in_the_channels_and_a_batch_is_one_axis),
        cmocka_unit_test(every_tile_fits_local_memory_and_starts_on_a_word_if_it_moves_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
