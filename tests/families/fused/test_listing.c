// Chains as manifests hold them.
#include "declared/parsing/registry.h"
#include "families/fused/listing.h"
#include "families/table.h"
#include "support/harness.h"

#include <string.h>

static const ndcl_kernel *define(const program_family *family, const char *declaration,
                                 const char *body)
{
    const ndcl_kernel *kernel;
    const kernel_texts texts = {
        family, {[PART_DECLARATION] = declaration, [PART_BODY] = body}, NULL};
    expect_ok(define_kernel(&texts, &kernel));
    return kernel;
}

static const char *const declaration = "chain(out f32 a0, u32 a1, in f32 a2, f32 a3)";

TEST(a_chain_is_written_as_it_is_read)
{
    const char *body =
        "v1 = map.multiply.f32(a2, a3)\nv2 = cast.f32.i16(v1)\nv3 = cast.i16.f32(v2)\na0 = v3";
    const ndcl_kernel *read = define(&fused_family, declaration, body);
    expect_ok(link_fused_kernel(read));
    chain all = *read->chain;
    assert_int_equal(all.statement_count, 3);
    assert_int_equal(all.statements[0].inputs[2].parameter, 3);
    assert_int_equal(all.statements[2].inputs[1].statement, 2);

    all.parameter_count = 4;
    all.parameters[0] = (chain_parameter){ROLE_OUT, NDCL_F32, .source = all.parameters[0].source};
    all.parameters[1] = (chain_parameter){ROLE_SCALAR, .type = NDCL_U32};
    all.parameters[2] = (chain_parameter){ROLE_IN, .type = NDCL_F32};
    all.parameters[3] = (chain_parameter){ROLE_SCALAR, .type = NDCL_F32};
    ndcl_kernel *written;
    expect_ok(create_fused_kernel(&all, &written));
    assert_ptr_equal(find_twin(written), read);
    destroy_kernel(written);
}

TEST(a_wrong_line_is_quoted)
{
    static const char *const bodies[] = {
        "v1 = map.add.f32(a2, v1)\na0 = v1",
        "v1 = map.add.f32(a2, a0)\na0 = v1",
        "v1 = map.add.f32(a2)\na0 = v1",
        "v2 = map.add.f32(a2, a2)\na0 = v2",
        "v1 = map.add.f32.wide(a2, a2)\na0 = v1",
        "v1 = map.absent.0123456789abcdef.f32(a2)\na0 = v1",
        "v1 = scan.sum.f32(a2)\na0 = v1",
        "a0 = v1",
        "a0 = a2 + 1",
    };
    for (int i = 0; i < LENGTH_OF(bodies); i++) {
        char line[64];
        snprintf(line, sizeof line, "\"%.*s\"", (int)strcspn(bodies[i], "\n"), bodies[i]);
        expect_error(link_fused_kernel(define(&fused_family, declaration, bodies[i])),
                     NDCL_ERROR_FILE, line);
    }
}

TEST(only_a_fused_reduction_ends_in_one)
{
    const char *sum = "v1 = reduce.sum.f32(a2)\na0 = v1";
    expect_ok(link_fused_kernel(define(&fused_reduce_family, declaration, sum)));
    expect_error(link_fused_kernel(define(&fused_family, declaration, sum)), NDCL_ERROR_FILE,
                 "malformed");
    expect_error(link_fused_kernel(define(&fused_reduce_family, declaration, "a0 = a2")),
                 NDCL_ERROR_FILE, "malformed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_is_written_as_it_is_read),
        cmocka_unit_test(a_wrong_line_is_quoted),
        cmocka_unit_test(only_a_fused_reduction_ends_in_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
