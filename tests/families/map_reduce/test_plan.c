// How a user's reduction is launched, which its results cannot show.
#include "families/map_reduce/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"

enum { SIDE = 4096, X = 1 << 1, Y = 1 << 2 };

TEST(a_gpu_follows_the_largest_input_and_reads_in_packs_all_that_it_can)
{
    static const struct {
        map_operand x, y;
        int axis, kernel;
        uint32_t in_packs;
    } table[] = {
        {{0, {SIDE, 1}}, {0, {SIDE, 1}}, 1, REDUCE_ALONG_PACKS, X | Y},
        {{0, {SIDE, 1}}, {0, {SIDE, 1}}, 0, REDUCE_ACROSS_PACKS, X | Y},
        {{0, {SIDE, 1}}, {0, {0, 1}}, 1, REDUCE_ALONG_PACKS, X | Y},
        {{0, {SIDE, 1}}, {1, {SIDE, 1}}, 1, REDUCE_ALONG_PACKS, X},
        {{0, {SIDE, 1}}, {0, {SIDE + 2, 1}}, 1, REDUCE_ALONG_PACKS, X},
        {{0, {1, 0}}, {0, {SIDE, 1}}, 1, REDUCE_ALONG_PACKS, Y},
    };
    const ndcl_kernel *dot;
    expect_ok(ndcl_define_reduction(&dot, "out T total, in T x, in T y", "total = x * y;", "a + b",
                                    "0", NULL));
    for (int i = 0; i < LENGTH_OF(table); i++) {
        map_reduce_request request = {.axes = only_axis(table[i].axis)};
        request.operands.program = kernel_signature(dot, (int[]){NDCL_F32});
        request.operands.shape = NDCL_SHAPE(SIDE, SIDE);
        request.operands.operands[0].strides[1 - table[i].axis] = 1;
        request.operands.operands[1] = table[i].x;
        request.operands.operands[2] = table[i].y;

        map_reduce_plan plan;
        plan_map_reduce(&plan, &request, 0, 0, &paper_gpus[0].traits);
        const launch_plan *first = &plan.launches.first;
        if (plan.portions != 1 || first->kernel != table[i].kernel ||
            PARAMETERS(reduce_parameters, first)->in_packs != table[i].in_packs)
            fail_case("row %d gets kernel %d with packs %x", i, first->kernel,
                      PARAMETERS(reduce_parameters, first)->in_packs);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_follows_the_largest_input_and_reads_in_packs_all_that_it_can),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
