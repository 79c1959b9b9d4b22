// Defining kernels, and finding them again.
#include "declared/parsing/registry.h"
#include "families/table.h"
#include "support/harness.h"

#include <stdio.h>

enum { MANY = 16000 };

static const ndcl_kernel *numbered(int number)
{
    char body[32];
    const ndcl_kernel *kernel;
    snprintf(body, sizeof body, "z = %d;", number);
    expect_ok(ndcl_define_map(&kernel, "out f32 z", body, NULL));
    return kernel;
}

TEST(each_of_many_kernels_is_found_in_a_few_steps)
{
    static const ndcl_kernel *kernels[MANY];
    for (int i = 0; i < MANY; i++)
        kernels[i] = numbered(i);
    for (int i = 0; i < MANY; i++) {
        signature id;
        assert_ptr_equal(numbered(i), kernels[i]);
        assert_true(parse_signature(name_kernel(kernels[i]).text, &id));
        assert_ptr_equal(id.kernel, kernels[i]);

        // The first kernel of this process is the root.
        int steps = 0;
        for (const ndcl_kernel *at = kernels[0]; at != kernels[i]; steps++) {
            assert_true(at && steps < 32);
            at = at->branches[kernels[i]->digest >> steps & 1];
        }
    }
}

TEST(a_name_that_the_compiler_would_refuse_is_refused_when_it_is_defined)
{
    static const char *const declarations[] = {
        "out T half",        "out T z, T local",        "out T z, in T __global[:]",
        "out T z, index if", "out T z, f32 M_PI_F",     "out T z, f32 FLT_MAX",
        "out NAN z",         "out T z, in T image2d_t", "out T z, i32 T_BITS"};
    const ndcl_kernel *kernel;
    for (int i = 0; i < LENGTH_OF(declarations); i++)
        expect_error(ndcl_define_map(&kernel, declarations[i], "", NULL), NDCL_ERROR_ARGUMENT,
                     "is reserved");
    expect_error(ndcl_define_raw(&kernel, "out T a[:], T kernel", "", NDCL_SHAPE(1), NULL),
                 NDCL_ERROR_ARGUMENT, "column 13: kernel is reserved in OpenCL C");
    expect_error(ndcl_define_reduction(&kernel, "out T signed, in T x", "", "a", "0", NULL),
                 NDCL_ERROR_ARGUMENT, "signed is reserved");
    expect_error(ndcl_define_search(&kernel, "out i64 i, in T true", "1", NULL),
                 NDCL_ERROR_ARGUMENT, "true is reserved");
}

TEST(a_name_that_does_no_harm_is_accepted)
{
    const ndcl_kernel *kernel;
    expect_ok(ndcl_define_map(&kernel, "half(out T dot, T uint, T complex, T M_X)", "", NULL));
    expect_ok(ndcl_define_search(&kernel, "out i64 local, in T x", "1", NULL));
}

TEST(a_manifest_may_list_a_kernel_with_a_reserved_name)
{
    const ndcl_kernel *kernel;
    const kernel_texts texts = {&map_family, {[PART_DECLARATION] = "out f32 half"}, NULL};
    expect_ok(define_kernel(&texts, &kernel));
    expect_ok(define_listed(name_kernel(kernel).text, "declaration: out f32 half\n"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_many_kernels_is_found_in_a_few_steps),
        cmocka_unit_test(a_name_that_the_compiler_would_refuse_is_refused_when_it_is_defined),
        cmocka_unit_test(a_name_that_does_no_harm_is_accepted),
        cmocka_unit_test(a_manifest_may_list_a_kernel_with_a_reserved_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
