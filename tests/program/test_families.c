// What every family's descriptor must get right, whatever it is for.
#include "program/family.h"
#include "program/text.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <stdlib.h>
#include <string.h>

static void for_each_program(void (*check)(signature id, const device_traits *traits))
{
    catalogue_row row;
    int index = 0;
    for (; read_catalogue(index, &row); index++) {
        clear_story();
        tell("%s", name_signature(row.id).text);
        check(row.id, &paper_gpus[0].traits);
        check(row.id, &paper_cpu.traits);
    }
    assert_in_range(index, 1, MAX_CATALOGUE_ROWS - 1);
}

static void check_name(signature id, const device_traits *traits)
{
    signature parsed;
    id.wide = has_wide_twin(id, traits);
    assert_true(parse_signature(name_signature(id).text, &parsed));
    assert_memory_equal(&parsed, &id, sizeof id);
}

TEST(a_name_leads_back_to_its_program)
{
    for_each_program(check_name);
}

static void check_needs(signature id, const device_traits *traits)
{
    assert_in_range(list_needed(id, traits).count, 1, MAX_NEEDED - 1);
}

TEST(no_list_of_needs_is_cut_short)
{
    for_each_program(check_needs);
}

static void check_kernels(signature id, const device_traits *traits)
{
    if (id.family->library) return;
    char *text;
    expect_ok(id.family->assemble(id, traits, &text));
    assert_null(strstr(text, "#error ndcl has no file"));

    const kernel_list list = list_kernels(id, traits);
    for (int kernel = 0; kernel < MAX_KERNELS; kernel++) {
        const kernel_spec *spec = &list.kernel[kernel];
        if (!spec->name) continue;
        assert_non_null(strstr(text, spec->name));
        assert_in_range((size_t)spec->buffers * sizeof(int64_t) + spec->parameter_bytes +
                            spec->argument_bytes,
                        1, MAX_ARGUMENT_BYTES);
    }
    free(text);
}

TEST(each_file_exists_and_each_kernels_arguments_fit_a_launch)
{
    for_each_program(check_kernels);
}

TEST(a_misspelt_file_stops_the_build_by_name)
{
    text_buffer buffer;
    char *text;
    expect_ok(begin_text(&buffer));
    write_files(buffer.out, "common/comon.cl");
    expect_ok(end_text(&buffer, &text));
    assert_string_equal(text, "#error ndcl has no file cl/common/comon.cl\n");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_leads_back_to_its_program),
        cmocka_unit_test(no_list_of_needs_is_cut_short),
        cmocka_unit_test(each_file_exists_and_each_kernels_arguments_fit_a_launch),
        cmocka_unit_test(a_misspelt_file_stops_the_build_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
