// The rules that keep the GPU's kernels working on other vendors' drivers (docs/devices.md).
#include "program/catalogue.h"
#include "program/embedded.h"
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/devices/paper.h"
#include "support/harness.h"

#include <string.h>

static ndcl_device *open_picking_parameters(void)
{
    ndcl_device *device = open_with((ndcl_open_options){.kernel_shape = NDCL_KERNELS_GPU});
    device_behind(device)->physical.traits.max_items = UINT32_MAX;
    device_behind(device)->physical.traits.picks_parameters = true;
    return device;
}

TEST(no_gpu_kernel_asks_for_its_place_in_a_way_that_a_split_would_change)
{
    for (const embedded_file *file = embedded_files; file->name; file++) {
        if (strstr(file->name, "_cpu.cl") || strcmp(file->name, "common/common.cl") == 0) continue;
        if (strstr(file->text, "get_group_id") || strstr(file->text, "get_global_") ||
            strstr(file->text, "get_num_groups"))
            fail_case("%s must use GROUP_INDEX", file->name);
    }
}

static void expect_unrelated_names(signature id, const device_traits *traits)
{
    const kernel_list list = list_kernels(id, traits);
    for (int i = 0; i < MAX_KERNELS * MAX_KERNELS; i++) {
        const char *whole = list.kernel[i / MAX_KERNELS].name,
                   *start = list.kernel[i % MAX_KERNELS].name;
        if (whole && start && whole != start && strncmp(whole, start, strlen(start)) == 0)
            fail_case("Oclgrind would charge %s for the local memory of %s", start, whole);
    }
}

TEST(no_kernels_name_begins_that_of_another_in_its_program)
{
    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++) {
        expect_unrelated_names(row.id, &paper_gpus[0].traits);
        expect_unrelated_names(row.id, &paper_cpu.traits);
    }
}

// Reversing every other axis keeps neighbours from merging.
TEST(a_kernel_that_picks_its_parameters_finds_all_sixteen_axes)
{
    enum { COUNT = 1 << NDCL_MAX_RANK, ODD_AXES = 0x5555 };
    ndcl_device *device = open_picking_parameters();
    ndcl_stream *s = ndcl_default_stream(device);
    const ndcl_shape shape = NDCL_SHAPE(2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2);
    ndcl_array array = array_counting(s, NDCL_I32, shape, 0);
    expect_ok(ndcl_reverse(s, array, NDCL_AXES(1, 3, 5, 7, 9, 11, 13, 15)));

    static double expected[COUNT];
    for (int n = 0; n < COUNT; n++)
        expected[n] = n ^ ODD_AXES;
    expect_values(s, array, (value_list){COUNT, expected});
    ndcl_close(device);
}

TEST(a_kernel_that_picks_its_parameters_finds_each_element_of_a_host_array)
{
    enum { COUNT = 25 };
    ndcl_device *device = open_picking_parameters();
    ndcl_stream *s = ndcl_default_stream(device);
    float table[COUNT];
    double expected[COUNT];
    for (int n = 0; n < COUNT; n++)
        expected[n] = table[n] = (float)(n * n + 1);

    const ndcl_kernel *kernel;
    expect_ok(
        ndcl_define_map(&kernel, "inout f32 x, in f32 table[:]", "x = at(table, (int)x);", NULL));
    const ndcl_array array = array_counting(s, NDCL_F32, NDCL_SHAPE(COUNT), 0);
    expect_ok(
        ndcl_call(s, kernel, NDCL_ARGS(array, ndcl_host(table, NDCL_F32, NDCL_SHAPE(COUNT)))));
    expect_values(s, array, (value_list){COUNT, expected});
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_gpu_kernel_asks_for_its_place_in_a_way_that_a_split_would_change),
        cmocka_unit_test(no_kernels_name_begins_that_of_another_in_its_program),
        cmocka_unit_test(a_kernel_that_picks_its_parameters_finds_all_sixteen_axes),
        cmocka_unit_test(a_kernel_that_picks_its_parameters_finds_each_element_of_a_host_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
