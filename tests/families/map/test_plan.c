// Which strategy each layout of `z = f(x, y)` gets, and which operands move in vectors.
#include "declared/parsing/registry.h"
#include "families/map/plan.h"
#include "families/table.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

enum { Z = 1, X = 2, Y = 4 };

static map_plan plan_for(ndcl_array z, ndcl_array y, const paper_device *device)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_map(&kernel, "out T z, in T x, in T y", "z = x + y;", NULL));
    const ndcl_array views[] = {z, paper_like(z), ndcl_broadcast(y, ndcl_shape_of(z))};
    map_request request = {kernel_signature(kernel, (int[]){z.type}), ndcl_shape_of(z),
                           .unread = Z};
    for (int n = 0; n < LENGTH_OF(views); n++) {
        expect_ok(ndcl_check(views[n]));
        request.operands[n].offset = views[n].offset;
        memcpy(request.operands[n].strides, views[n].strides, sizeof views[n].strides);
    }
    map_plan plan;
    plan_map(&plan, &request, 0, &device->traits);
    assert_int_equal(plan.portions, 1);
    return plan;
}

static ndcl_array floats(int64_t rows, int64_t columns)
{
    return paper_array(NDCL_F32, NDCL_SHAPE(rows, columns));
}

TEST(a_gpu_moves_what_it_can_in_vectors)
{
    const ndcl_array square = floats(1024, 1024), odd = floats(1001, 1001);
    const ndcl_array shifted = ndcl_slice(floats(1024, 1025), 1, 1, NDCL_OMIT, 1);
    const ndcl_array gapped = ndcl_slice(floats(1024, 2048), 1, 0, 1024, 1);
    const struct {
        ndcl_array z, y;
        const char *strategy;
        uint32_t across, down;
    } table[] = {
        {gapped, square, "packs", Z | X | Y, 0},
        {gapped, shifted, "packs", Z | X, 0},
        {shifted, square, "spread", 0, 0},
        {square, ndcl_transpose(square), "tiles", Z | X, Y},
        {ndcl_transpose(square), square, "tiles", Z, X | Y},
        {odd, ndcl_transpose(odd), "tiles", 0, 0},
        {floats(4, 1 << 20), ndcl_transpose(floats(1 << 20, 4)), "channels", Y, 0},
    };
    for (int i = 0; i < PAPER_GPUS * LENGTH_OF(table); i++) {
        const int row = i / PAPER_GPUS;
        const map_plan plan = plan_for(table[row].z, table[row].y, &paper_gpus[i % PAPER_GPUS]);
        assert_string_equal(plan.launch.strategy, table[row].strategy);
        assert_int_equal(PARAMETERS(map_parameters, &plan.launch)->head.side[ACROSS].in_packs,
                         table[row].across);
        assert_int_equal(PARAMETERS(map_parameters, &plan.launch)->head.side[DOWN].in_packs,
                         table[row].down);
        assert_int_equal(plan.better_copied, 0);
    }
}

TEST(a_contiguous_output_moves_in_vectors_whatever_is_broadcast)
{
    const ndcl_array square = floats(1024, 1024), odd = floats(1001, 1001);
    const struct {
        ndcl_array z, y;
        uint32_t in_packs, repeats;
    } table[] = {
        {odd, odd, Z | X | Y, 0},
        {square, floats(1, 1024), Z | X | Y, 0},
        {square, floats(1024, 1), Z | X, Y},
        {odd, floats(1, 1001), Z | X, 0},
        {odd, floats(1001, 1), Z | X, 0},
        {floats(1 << 20, 3), floats(1, 3), Z | X, 0},
    };
    for (int i = 0; i < PAPER_GPUS * LENGTH_OF(table); i++) {
        const int row = i / PAPER_GPUS;
        const map_plan plan = plan_for(table[row].z, table[row].y, &paper_gpus[i % PAPER_GPUS]);
        assert_string_equal(plan.launch.strategy, "flat");
        assert_int_equal(PARAMETERS(flat_header, &plan.launch)->in_packs, table[row].in_packs);
        assert_int_equal(PARAMETERS(flat_header, &plan.launch)->repeats, table[row].repeats);
    }
}

TEST(a_map_too_small_to_fill_a_gpu_has_a_work_item_for_each_element)
{
    const map_plan plan = plan_for(floats(10, 100), floats(10, 100), &paper_gpus[0]);
    assert_string_equal(plan.launch.strategy, "line");
    const kernel_list kernels = list_kernels(plan.launch.program, &paper_gpus[0].traits);
    const int64_t group = (int64_t)kernels.kernel[plan.launch.kernel].group_size;
    assert_in_range(plan.launch.groups * group, 1000, 1000 + group - 1);
}

TEST(the_width_of_indices_follows_the_offsets)
{
    const ndcl_array sparse = ndcl_slice(floats(1 << 16, 1 << 16), 1, 0, 1, 1);
    assert_true(plan_for(paper_like(sparse), sparse, &paper_gpus[0]).launch.program.wide);
    assert_false(plan_for(floats(1 << 16, 1), floats(1, 1), &paper_gpus[0]).launch.program.wide);
}

TEST(only_past_its_cache_does_a_cpu_stream_and_copy_a_transposed_input)
{
    const ndcl_array small = floats(512, 512), large = floats(4096, 4096);
    map_plan plan = plan_for(small, ndcl_transpose(small), &paper_cpu);
    assert_string_equal(plan.launch.strategy, "tiles");
    assert_int_equal(plan.better_copied | PARAMETERS(map_parameters, &plan.launch)->head.streamed,
                     0);
    plan = plan_for(large, ndcl_transpose(large), &paper_cpu);
    assert_int_equal(plan.better_copied, Y);
    assert_int_equal(PARAMETERS(map_parameters, &plan.launch)->head.streamed, Z);
}

static bool is_unrolled(const char *body)
{
    const ndcl_kernel *kernel;
    char *text;
    expect_ok(ndcl_define_map(&kernel, "out T z, in T a[:]", body, NULL));
    expect_ok(
        map_family.assemble(kernel_signature(kernel, (int[]){NDCL_F32}), &paper_cpu.traits, &text));
    const bool has_hint = strstr(text, "#define for ");
    free(text);
    return has_hint;
}

TEST(a_cpu_unrolls_only_a_loop_that_a_short_array_bounds)
{
    assert_true(is_unrolled("for (long i = 0; i < len(a); i++) z += at(a, i);"));
    assert_true(is_unrolled("for(int n=1;n<len(a);++n) z += at(a, n);"));
    assert_false(is_unrolled("for (int i = 0; i < 99999; i++) z += at(a, i % len(a));"));
    assert_false(is_unrolled("for (int i = 0; i < len(a) * 9999; i++) z += 1;"));
    assert_false(is_unrolled("for (int i = -99999; i < len(a); i++) z += 1;"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gpu_moves_what_it_can_in_vectors),
        cmocka_unit_test(a_map_too_small_to_fill_a_gpu_has_a_work_item_for_each_element),
        cmocka_unit_test(the_width_of_indices_follows_the_offsets),
        cmocka_unit_test(only_past_its_cache_does_a_cpu_stream_and_copy_a_transposed_input),
        cmocka_unit_test(a_contiguous_output_moves_in_vectors_whatever_is_broadcast),
        cmocka_unit_test(a_cpu_unrolls_only_a_loop_that_a_short_array_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
