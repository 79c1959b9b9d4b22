#include "device/choice.h"
#include "support/harness.h"

#include <stdlib.h>

#define POCL .platform = "Portable Computing Language", .platform_version = "OpenCL 3.0 PoCL 3.1"
#define GIB (UINT64_C(1) << 30)

static const ndcl_device_info devices[] = {
    {.index = 0, NDCL_DEVICE_OTHER, "FPGA Emulation Device", .memory = 512 * GIB},
    {.index = 1, NDCL_DEVICE_CPU, "pthread-AMD EPYC 7543", POCL, .memory = 256 * GIB},
    {.index = 2, NDCL_DEVICE_GPU, "Intel Iris Xe", .memory = 64 * GIB, .shares_host_memory = true},
    {.index = 3, NDCL_DEVICE_GPU, "AMD Radeon RX 6600", .memory = 8 * GIB},
    {.index = 4,
     NDCL_DEVICE_GPU,
     "GeForce RTX 4090",
     .platform = "NVIDIA CUDA",
     .memory = 24 * GIB},
    {.index = 5,
     NDCL_DEVICE_GPU,
     "GeForce RTX 4090",
     .platform = "NVIDIA CUDA",
     .memory = 24 * GIB},
};

static int chosen(int count, const char *selector)
{
    int index = -1;
    expect_ok(select_device(devices, count, selector, &index));
    return index;
}

TEST(a_driver_older_than_opencl_1_2_is_the_last_choice)
{
    const ndcl_device_info pair[] = {
        {.index = 0, NDCL_DEVICE_GPU, "AMD Radeon", .version = "OpenCL 1.1 Mesa 22.3.6"},
        {.index = 1, NDCL_DEVICE_CPU, "pthread", .version = "OpenCL 1.2 PoCL"},
    };
    int index;
    expect_ok(select_device(pair, 2, NULL, &index));
    assert_int_equal(index, 1);
    expect_ok(select_device(pair, 2, "gpu", &index));
    assert_int_equal(index, 0);
}

TEST(the_default_is_the_largest_discrete_gpu_then_any_gpu_then_a_cpu)
{
    const int best_of_first[] = {0, 1, 2, 3, 4, 4};
    for (int count = 1; count <= LENGTH_OF(devices); count++) {
        assert_int_equal(chosen(count, NULL), best_of_first[count - 1]);
        assert_int_equal(chosen(count, ""), best_of_first[count - 1]);
    }
}

TEST(a_selector_gives_the_best_device_that_it_matches)
{
    const struct {
        const char *selector;
        int index;
    } cases[] = {{"0", 0},    {"5", 5},   {"gpu", 4},    {"CPU", 1},  {"iris", 2},
                 {"epyc", 1}, {"AMD", 3}, {"nvidia", 4}, {"pocl", 1}, {"6600", 3}};
    for (int i = 0; i < LENGTH_OF(cases); i++)
        assert_int_equal(chosen(LENGTH_OF(devices), cases[i].selector), cases[i].index);
}

TEST(a_selector_that_matches_nothing_never_falls_back)
{
    // "5" and "-" occur in the CPU's name.
    const char *const selectors[] = {"gpu", "2", "5", "-1", "-", "radeon"};
    for (int i = 0; i < LENGTH_OF(selectors); i++)
        expect_error(select_device(devices, 2, selectors[i], &(int){0}), NDCL_ERROR_NO_DEVICE,
                     "0 (FPGA Emulation Device), 1 (pthread-AMD EPYC 7543)");
}

static int chosen_at(const char *rank, int count, const char *selector)
{
    setenv("LOCAL_RANK", rank, true);
    const int index = chosen(count, selector);
    unsetenv("LOCAL_RANK");
    return index;
}

TEST(ranks_go_round_the_best_devices_of_one_platform)
{
    const char *const ranks[] = {"0", "1", "2", "99999"};
    for (int i = 0; i < LENGTH_OF(ranks); i++) {
        assert_int_equal(chosen_at(ranks[i], 6, "rank"), 4 + i % 2);
        assert_int_equal(chosen_at(ranks[i], 6, "RANK:gpu"), 4 + i % 2);
        assert_int_equal(chosen_at(ranks[i], 4, "rank"), 3); // Never the integrated GPU.
        assert_int_equal(chosen_at(ranks[i], 6, "rank:cpu"), 1);
    }
    assert_int_equal(chosen_at("1", 6, "gpu"), 4);
    expect_error(select_device(devices, 2, "rank:gpu", &(int){0}), NDCL_ERROR_NO_DEVICE, "\"gpu\"");
}

TEST(each_launcher_is_heard_over_the_batch_system_around_it)
{
    const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
                                     "MV2_COMM_WORLD_LOCAL_RANK",  "MVP_COMM_WORLD_LOCAL_RANK",
                                     "PALS_LOCAL_RANKID",          "JSM_NAMESPACE_LOCAL_RANK",
                                     "FLUX_TASK_LOCAL_ID",         "SLURM_LOCALID"};
    for (int i = 0; i < LENGTH_OF(variables); i++) {
        setenv("SLURM_LOCALID", "0", true);
        setenv(variables[i], "3", true);
        assert_int_equal(chosen(6, "rank"), 5);
        setenv(variables[i], "-1", true);
        expect_error(select_device(devices, 6, "rank", &(int){0}), NDCL_ERROR_ARGUMENT,
                     variables[i]);
        unsetenv(variables[i]);
    }
    assert_int_equal(chosen(6, "rank"), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_driver_older_than_opencl_1_2_is_the_last_choice),
        cmocka_unit_test(the_default_is_the_largest_discrete_gpu_then_any_gpu_then_a_cpu),
        cmocka_unit_test(a_selector_gives_the_best_device_that_it_matches),
        cmocka_unit_test(a_selector_that_matches_nothing_never_falls_back),
        cmocka_unit_test(ranks_go_round_the_best_devices_of_one_platform),
        cmocka_unit_test(each_launcher_is_heard_over_the_batch_system_around_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
