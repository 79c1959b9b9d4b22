#include "runtime/programs/manifest.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <stdio.h>
#include <string.h>

static ndcl_manifest *builtins(const char *types, const char *operations)
{
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_builtins(manifest, types, operations));
    return manifest;
}

// Also destroys the manifest.
static void expect_listed(ndcl_manifest *manifest, const char *expected)
{
    char names[1024] = "";
    for (int i = 0; i < ndcl_count_signatures(manifest); i++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", i ? " " : "",
                 ndcl_signature_at(manifest, i));
    assert_null(ndcl_signature_at(manifest, ndcl_count_signatures(manifest)));
    ndcl_destroy_manifest(manifest);
    assert_string_equal(names, expected);
}

static ndcl_manifest *completed(ndcl_manifest *listed, device_traits traits)
{
    ndcl_manifest *complete;
    expect_ok(complete_manifest(listed, &traits, &complete));
    ndcl_destroy_manifest(listed);
    return complete;
}

TEST(types_and_operations_select_together_and_share_programs)
{
    expect_listed(builtins("f32,i32,u8", "reverse"), "reverse.w4 reverse.w1");
    expect_listed(builtins("f32", "sum,copy"), "copy.w4 reduce.sum.f32");
    expect_listed(builtins("u8", "cummax"), "scan.max.u8");
    expect_listed(builtins("i32,u32", "add,less,greater"),
                  "map.add.u32 map.compare.i32 map.compare.u32");
    expect_listed(builtins("i16", "sqrt"), "map.sqrt.f32 cast.i16.f32");
}

TEST(an_unknown_name_is_refused_with_the_choices)
{
    ndcl_manifest *manifest = builtins("f32", "copy");
    expect_error(ndcl_add_builtins(manifest, "f32,float", NULL), NDCL_ERROR_ARGUMENT,
                 "no type \"float\"; choose from bool i8 i16");
    expect_error(ndcl_add_builtins(manifest, NULL, "sum,"), NDCL_ERROR_ARGUMENT,
                 "no operation \"\"; choose from reverse turn copy cast");
    expect_error(ndcl_add_signature(manifest, "copy.w3"), NDCL_ERROR_ARGUMENT, "\"copy.w3\"");
    put_text("list", "ndcl manifest 1\nreverse.w1\n\nreverse.w3\n");
    expect_error(ndcl_add_manifest_file(manifest, "list"), NDCL_ERROR_ARGUMENT,
                 "list:4: \"reverse.w3\"");
    expect_listed(manifest, "copy.w4");
}

TEST(completing_adds_what_the_device_may_need_after_what_was_listed)
{
    expect_listed(completed(builtins("f32", "sum"), (device_traits){.shape = SHAPE_CPU}),
                  "reduce.sum.f32 copy.w4 reverse.w4 turn.w4");
    expect_listed(completed(builtins("f32", "reverse"), (device_traits){.shape = SHAPE_GPU}),
                  "reverse.w4 reverse.w4.wide copy.w4 copy.w4.wide turn.w4 turn.w4.wide");
}

TEST(without_fp64_doubles_are_still_moved_but_not_summed)
{
    expect_listed(completed(builtins("f64", "sum,copy"), (device_traits){.shape = SHAPE_CPU}),
                  "copy.w8 reverse.w8 turn.w8");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(types_and_operations_select_together_and_share_programs),
        in_scratch(an_unknown_name_is_refused_with_the_choices),
        in_scratch(completing_adds_what_the_device_may_need_after_what_was_listed),
        in_scratch(without_fp64_doubles_are_still_moved_but_not_summed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
