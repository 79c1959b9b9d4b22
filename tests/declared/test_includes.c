// A program's text, and so its key in the cache, changes with the files that it includes.
#include "declared/family.h"
#include "support/devices/paper.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <string.h>

static char *text_of(const ndcl_kernel *kernel)
{
    char *text;
    expect_ok(assemble_kernel(kernel_signature(kernel, NULL), &paper_cpu.traits, &text));
    return text;
}

static const ndcl_kernel *map_with(const char *preamble)
{
    const ndcl_kernel *kernel;
    const ndcl_kernel_options options = {sizeof options, .preamble = preamble};
    clear_story();
    tell("%s", preamble);
    expect_ok(ndcl_define_map(&kernel, "out f32 z", "z = GAIN;", &options));
    return kernel;
}

static void expect_dependence(const ndcl_kernel *kernel, const char *path, bool depends)
{
    put_text(path, "#define GAIN 3\n");
    char *first = text_of(kernel), *again = text_of(kernel);
    put_text(path, "#define GAIN 7\n");
    char *edited = text_of(kernel);
    assert_string_equal(first, again);
    if ((strcmp(first, edited) != 0) != depends || strstr(first, "Included: unknown"))
        fail_case("the program does not follow the file as it should");
    free(edited);
    free(again);
    free(first);
}

TEST(a_file_is_followed_however_the_directive_is_spelled)
{
    static const char *const preambles[] = {
        "#include \"gain.h\"",
        "\t # include<gain.h>",
        "int a;\r#include \"./gain.h\"\r",
        "/* a\n */ #/**/include/*\n*/\"gain.h\" // b",
        "#inc\\\nlude \\ \r\n\"gain.h\"",
        "%:include \"gain.h\"",
        "?\?=inc?\?/\nlude \"gain.h\"",
        "#import \"gain.h\"",
        "#if A\n#define F1 <other.h>\n#else\n#define F1 \"gain.h\"\n#endif\n#include F1",
        "#include_next <gain.h>",
        "#if __has_include ( \"gain.h\" )\n#endif",
        "#define OPEN \"/*\" '\"' // /*\n#include \"gain.h\"",
        "\xef\xbb\xbf#include \"gain.h\"",
    };
    for (int i = 0; i < LENGTH_OF(preambles); i++)
        expect_dependence(map_with(preambles[i]), "gain.h", true);
    expect_dependence(map_with(os_path("#include \"%s\"", os_absolute_path("gain.h").text).text),
                      "gain.h", true);
}

TEST(a_file_is_followed_from_each_text_of_each_kind_of_kernel)
{
    const char *with = "1\n#include \"gain.h\"", *total = "out f32 z, in f32 x";
    const ndcl_kernel *kernels[6];
    expect_ok(ndcl_define_map(&kernels[0], total, with, NULL));
    expect_ok(ndcl_define_reduction(&kernels[1], total, with, "a", "0", NULL));
    expect_ok(ndcl_define_reduction(&kernels[2], total, "", with, "0", NULL));
    expect_ok(ndcl_define_reduction(&kernels[3], total, "", "a", with, NULL));
    expect_ok(ndcl_define_search(&kernels[4], "out i64 i, in f32 x", with, NULL));
    expect_ok(ndcl_define_raw(&kernels[5], "out f32 z[:]", with, NDCL_SHAPE(1), NULL));
    for (int i = 0; i < LENGTH_OF(kernels); i++)
        expect_dependence(kernels[i], "gain.h", true);
}

TEST(files_are_found_beside_their_includer_and_on_the_drivers_paths)
{
    assert_int_equal(os_make_directory("deep", false), 0);
    put_text("deep/a.h", "#pragma once\n#include \"../deep/b.h\"\n");
    put_text("deep/b.h", "#include \"a.h\"\n#include \"gain.h\"\n");
    expect_dependence(map_with("#include \"deep/a.h\""), "deep/gain.h", true);
    put_text("names.h", "#define GAIN_FILE \"deep/gain.h\"\n");
    expect_dependence(map_with("#include \"names.h\"\n#include GAIN_FILE"), "deep/gain.h", true);

    expect_dependence(map_with("#include <gain.h>"), "deep/gain.h", false);
    setenv("POCL_EXTRA_BUILD_FLAGS", "-DX -I deep", true);
    expect_dependence(map_with("#include <gain.h>"), "deep/gain.h", true);
    unsetenv("POCL_EXTRA_BUILD_FLAGS");
}

TEST(what_only_looks_like_an_include_is_left_alone)
{
    static const char *const preambles[] = {
        "// #include \"gain.h\"",
        "/*\n#include GAIN\n*/",
        "#ifndef __has_include\n#define __has_include(x) 0\n#endif",
        "// a \\\n#include GAIN",
        "#define include_all \"#include GAIN\"",
        "#ifndef __OPENCL_VERSION__\n#include <absent.h>\n#endif",
    };
    for (int i = 0; i < LENGTH_OF(preambles); i++)
        expect_dependence(map_with(preambles[i]), "gain.h", false);
}

static int save_text(void *path)
{
    char *text = text_of(map_with("#define QUOTED(x) #x\n#include QUOTED(gain.h)"));
    put_text(path, text);
    free(text);
    return 0;
}

TEST(no_two_processes_share_a_program_whose_file_has_a_computed_name)
{
    char *paths[] = {"first", "second"};
    blob texts[2];
    for (int i = 0; i < 2; i++) {
        assert_int_equal(finish_child(start_child(save_text, paths[i])), 0);
        assert_int_equal(os_read_file(paths[i], &texts[i]), 0);
    }
    assert_true(strcmp(texts[0].data, texts[1].data) != 0);
    free(texts[0].data);
    free(texts[1].data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_file_is_followed_however_the_directive_is_spelled),
        in_scratch(a_file_is_followed_from_each_text_of_each_kind_of_kernel),
        in_scratch(files_are_found_beside_their_includer_and_on_the_drivers_paths),
        in_scratch(what_only_looks_like_an_include_is_left_alone),
        in_scratch(no_two_processes_share_a_program_whose_file_has_a_computed_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
