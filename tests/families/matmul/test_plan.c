#include "families/matmul/clblast/plan.h"
#include "families/matmul/plan.h"
#include "support/devices/paper.h"
#include "support/harness.h"

static const device_traits *const gpu = &paper_gpus[0].traits, *const cpu = &paper_cpu.traits;

#define F32(...) paper_array(NDCL_F32, NDCL_SHAPE(__VA_ARGS__))

static product_form form_of(ndcl_array c, ndcl_array a, ndcl_array b)
{
    product_form job;
    lay_out_product(&job, &(product_request){.operands = {&c, &a, &b}});
    return job;
}

static bool is_expressed(product_form job, const device_traits *traits)
{
    blas_call call;
    return plan_blas(&call, &job, traits);
}

static const char *strategy_for(product_form job, const device_traits *traits)
{
    static const char *const routines[] = {[BLAS_GEMM] = "gemm", "gemv", "dot"};
    blas_call call;
    matmul_plan plan;
    if (plan_blas(&call, &job, traits) && suits_blas(&call, traits))
        return routines[call.program.operation];
    plan_matmul(&plan, &job, traits);
    return plan.partial_bytes ? plan.merge.strategy : plan.multiply.strategy;
}

TEST(transposed_and_sliced_views_reach_clblast_as_they_are)
{
    const ndcl_array a = ndcl_transpose(ndcl_slice(F32(30, 100), 1, 7, 27, 1));
    const ndcl_array b = ndcl_slice(F32(60, 40), 0, 0, 60, 2);
    const product_form job = form_of(F32(20, 40), a, b);
    blas_call call;
    assert_true(plan_blas(&call, &job, gpu));
    assert_true(call.rows == 20 && call.terms == 30 && call.columns == 40);
    assert_true(call.of[LEFT].is_column_major && call.of[LEFT].offset == 7);
    assert_true(call.of[LEFT].step == 100 && call.of[RIGHT].step == 80);
    assert_false(call.of[RIGHT].is_column_major);

    assert_true(is_expressed(form_of(ndcl_transpose(F32(40, 20)), a, b), gpu));
    assert_true(is_expressed(
        form_of(F32(20, 40), ndcl_flip(a, NDCL_AXES(1)), ndcl_flip(b, NDCL_AXES(0))), gpu));
    assert_false(is_expressed(form_of(F32(20, 40), ndcl_flip(a, NDCL_AXES(1)), b), gpu));
}

TEST(a_stack_that_meets_one_matrix_is_one_product)
{
    const product_form job = form_of(F32(5, 6, 20, 40), F32(5, 6, 20, 30), F32(30, 40));
    assert_true(job.batch.count == 1 && job.rows.length == 600);
    assert_int_equal(form_of(F32(5, 20, 40), F32(20, 30), F32(5, 30, 40)).batch.count, 5);
}

TEST(clblast_gets_nothing_that_its_int_indices_cannot_reach)
{
    const ndcl_array square = F32(64, 64), stack = F32(1 << 20, 64, 64);
    assert_true(is_expressed(form_of(square, ndcl_select(stack, 0, 1 << 18), square), gpu));
    assert_false(is_expressed(form_of(square, ndcl_select(stack, 0, 1 << 19), square), gpu));
    assert_false(is_expressed(form_of(stack, stack, stack), gpu));

    // Each fits, but its copies of all three would share a buffer.
    const ndcl_array large = F32(30001, 30001);
    assert_false(is_expressed(form_of(large, large, large), gpu));

    matmul_plan plan;
    const product_form job = form_of(stack, stack, stack);
    plan_matmul(&plan, &job, gpu);
    assert_true(plan.multiply.program.wide);
}

TEST(on_a_cpu_clblast_gets_no_side_that_pocl_would_compile_again_for)
{
    const product_form tall = form_of(F32(70000, 64), F32(70000, 64), F32(64, 64));
    assert_true(is_expressed(tall, gpu));
    assert_false(is_expressed(tall, cpu));
}

TEST(each_shape_gets_the_kernel_that_suits_it)
{
    const ndcl_array large = F32(4096, 4096), medium = F32(1024, 1024), small = F32(100, 100);
    const ndcl_array tiny = F32(1 << 20, 4, 4), line = F32(1 << 26);
    const ndcl_array one = paper_array(NDCL_F32, NDCL_RANK_0);
    const struct {
        product_form job;
        const char *on_gpu, *on_cpu;
    } cases[] = {
        {form_of(large, large, large), "gemm", "tiles"},
        {form_of(medium, medium, medium), "merge", "tiles"},
        {form_of(small, small, small), "small tiles", "tiles"},
        {form_of(F32(64, 64), F32(64, 1 << 20), F32(1 << 20, 64)), "merge", "merge"},
        {form_of(tiny, tiny, tiny), "sums", "sums"},
        {form_of(F32(1 << 20), F32(1024), F32(1024, 1 << 20)), "gemv", "sums"},
        {form_of(F32(1 << 20), F32(1 << 20, 1024), F32(1024)), "sums", "sums"},
        {form_of(F32(100), small, F32(100)), "sums", "sums"},
        {form_of(one, line, line), "dot", "merge"},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        assert_string_equal(strategy_for(cases[i].job, gpu), cases[i].on_gpu);
        assert_string_equal(strategy_for(cases[i].job, cpu), cases[i].on_cpu);
    }
}

TEST(f64_matrices_go_to_the_tensor_cores_where_there_are_some)
{
    device_traits hopper = *gpu;
    hopper.is_hopper = true;
    const ndcl_array doubles = paper_array(NDCL_F64, NDCL_SHAPE(4096, 4096)),
                     floats = F32(4096, 4096);
    assert_string_equal(strategy_for(form_of(doubles, doubles, doubles), gpu), "gemm");
    assert_string_equal(strategy_for(form_of(doubles, doubles, doubles), &hopper), "tiles");
    assert_string_equal(strategy_for(form_of(floats, floats, floats), &hopper), "gemm");
}

TEST(so_do_f16_matrices_whose_lines_are_aligned)
{
    device_traits ampere = *gpu;
    ampere.multiplies_halves = true;
    const ndcl_array square = paper_array(NDCL_F16, NDCL_SHAPE(4096, 4096));
    const ndcl_array turned = ndcl_transpose(square),
                     odd = paper_array(NDCL_F16, NDCL_SHAPE(4095, 4095));
    const ndcl_array tiny = paper_array(NDCL_F16, NDCL_SHAPE(4096, 32, 32));
    assert_string_equal(strategy_for(form_of(square, square, square), gpu), "tiles");
    assert_string_equal(strategy_for(form_of(square, square, turned), &ampere), "tensor cores");
    assert_string_equal(strategy_for(form_of(turned, turned, square), &ampere), "tensor cores");
    assert_string_equal(strategy_for(form_of(odd, odd, odd), &ampere), "tiles");
    assert_string_equal(strategy_for(form_of(tiny, tiny, tiny), &ampere), "small tiles");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(transposed_and_sliced_views_reach_clblast_as_they_are),
        cmocka_unit_test(a_stack_that_meets_one_matrix_is_one_product),
        cmocka_unit_test(clblast_gets_nothing_that_its_int_indices_cannot_reach),
        cmocka_unit_test(on_a_cpu_clblast_gets_no_side_that_pocl_would_compile_again_for),
        cmocka_unit_test(each_shape_gets_the_kernel_that_suits_it),
        cmocka_unit_test(f64_matrices_go_to_the_tensor_cores_where_there_are_some),
        cmocka_unit_test(so_do_f16_matrices_whose_lines_are_aligned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
