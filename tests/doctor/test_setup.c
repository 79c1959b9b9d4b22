// Broken set-ups, each a tree of files in the test's own directory.
#include "cli/doctor/caches.h"
#include "cli/doctor/setup.h"
#include "doctor/findings.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define INTEL_LIBRARY "./usr/lib/x86_64-linux-gnu/intel-opencl/libigdrcl.so"

static const ndcl_device_info cpu = {.kind = NDCL_DEVICE_CPU, .vendor = "GenuineIntel"};
static const ndcl_device_info intel_gpu = {.kind = NDCL_DEVICE_GPU,
                                           .vendor = "Intel(R) Corporation"};

static void make_parent(const char *path)
{
    assert_int_equal(os_make_directory(os_parent_of(path).text, false), 0);
}

static void put_file(const char *path, const char *text)
{
    make_parent(path);
    put_text(path, text);
}

static void install_driver(const char *library)
{
    make_parent(library);
    assert_int_equal(symlink(FAKE_DRIVER, library), 0);
}

static void register_driver(const char *library)
{
    install_driver(library);
    put_file("etc/OpenCL/vendors/some.icd", os_path("%s\n", library).text);
}

static void add_render_node(const char *pci_id)
{
    put_file("dev/dri/renderD128", "");
    put_file("sys/class/drm/renderD128/device/vendor", pci_id);
}

// With the one device that OpenCL shows, or none.
static void examine(const ndcl_device_info *device)
{
    setup machine = {.root = ".", .devices = device, .device_count = device != NULL};
    examine_drivers(new_findings(), &machine);
}

// Permissions do not bind root.
static void act_as_user(bool ordinary)
{
    enum { NOBODY = 65534 };
    assert_true(!ordinary || chmod(".", 0755) == 0);
    if (getuid() == 0) assert_int_equal(seteuid(ordinary ? NOBODY : 0), 0);
}

TEST(a_sound_setup_has_no_problem)
{
    register_driver(INTEL_LIBRARY);
    add_render_node("0x8086\n");
    examine(&intel_gpu);
    expect_findings(0, "some.icd names " INTEL_LIBRARY);
    assert_false(was_found("fix"));
}

TEST(no_icd_file_is_a_problem_unless_the_loader_has_devices_from_elsewhere)
{
    put_file("etc/OpenCL/vendors/nvidia.icd.old", "libnvidia-opencl.so.1\n");
    examine(NULL);
    expect_findings(1, "vendors has no ICD file to name a driver\n    fix    install");
    examine(&cpu);
    expect_findings(0, "has no ICD file");
}

TEST(an_icd_file_that_leads_to_no_driver_is_named_with_the_cause)
{
    static const char *const cases[][2] = {
        {"./gone.so\n", "./gone.so: cannot open shared object file"},
        {"libm.so.6", "undefined symbol: clGetExtensionFunctionAddress"},
        {"", "some.icd is empty"},
        {FAKE_DRIVER "\r\n", "some.icd has a Windows line ending"},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        put_file("etc/OpenCL/vendors/some.icd", cases[i][0]);
        examine(NULL);
        expect_findings(1, cases[i][1]);
    }
}

TEST(a_driver_that_needs_a_newer_library_comes_with_the_way_to_load_it)
{
    put_file("etc/OpenCL/vendors/some.icd", DEMANDING_DRIVER);
    examine(NULL);
    expect_findings(1, "libm.so.6: version `NEWER' not found");
    expect_findings(1, "put that in LD_PRELOAD");
}

TEST(the_loaders_variable_may_name_a_directory_a_file_or_a_library)
{
    register_driver("./lib/libpocl.so.2");
    put_file("elsewhere/other.icd", FAKE_DRIVER);
    static const char *const cases[][2] = {
        {"elsewhere", "elsewhere/other.icd names"},
        {"elsewhere/other.icd", "elsewhere/other.icd names"},
        {"some.icd", "vendors/some.icd names"},
        {FAKE_DRIVER, "OCL_ICD_VENDORS names " FAKE_DRIVER},
        {"absent.icd", "absent.icd cannot be read"},
    };
    for (int i = 0; i < LENGTH_OF(cases); i++) {
        setenv("OCL_ICD_VENDORS", cases[i][0], true);
        examine(&cpu);
        unsetenv("OCL_ICD_VENDORS");
        expect_findings(0, cases[i][1]);
    }
}

TEST(a_gpu_driver_that_is_not_registered_comes_with_the_file_to_write)
{
    register_driver("./lib/libpocl.so.2");
    install_driver("usr/lib/x86_64-linux-gnu/libnvidia-opencl.so.1");
    examine(&cpu);
    expect_findings(0, "libpocl");

    put_file("dev/nvidiactl", "");
    examine(&cpu);
    expect_findings(1, "create ./etc/OpenCL/vendors/nvidia.icd with this one line: "
                       "./usr/lib/x86_64-linux-gnu/libnvidia-opencl.so.1\n");
    examine(&intel_gpu);
    expect_findings(0, "the NVIDIA driver is installed, but not registered");

    install_driver("opt/rocm-6.2.0/lib/libamdocl64.so");
    install_driver(INTEL_LIBRARY);
    put_file("dev/kfd", "");
    add_render_node("0x8086\n");
    examine(&cpu);
    expect_findings(3, "amdocl64.icd with this one line: ./opt/rocm-6.2.0/lib/libamdocl64.so\n");
    expect_findings(3, "intel.icd with this one line: " INTEL_LIBRARY);
}

TEST(a_gpu_without_a_driver_gets_the_name_of_a_package)
{
    register_driver("./lib/libpocl.so.2");
    add_render_node("0x1002\n");
    examine(&cpu);
    expect_findings(0, "the AMD GPU has no OpenCL driver\n    fix    install rocm-opencl-icd");
}

TEST(a_render_node_that_may_not_be_opened_is_blamed_and_not_the_driver)
{
    register_driver(INTEL_LIBRARY);
    add_render_node("0x8086\n");
    examine(&cpu);
    expect_findings(1, "the Intel driver is registered, but does not show its GPU");

    assert_int_equal(chmod("dev/dri/renderD128", 0), 0);
    if (getuid() == 0) assert_int_equal(chown("dev/dri/renderD128", 0, 1), 0);
    act_as_user(true);
    examine(&cpu);
    act_as_user(false);
    expect_findings(1, "./dev/dri/renderD128: Permission denied\n    fix    join the group");
}

TEST(rusticl_that_is_not_enabled_comes_with_the_drivers_name)
{
    register_driver("./lib/libRusticlOpenCL.so.1");
    examine(NULL);
    expect_findings(1, "llvmpipe");
    examine(&cpu);
    expect_findings(0, "libRusticlOpenCL");

    add_render_node("0x1002\n");
    examine(&cpu);
    expect_findings(1, "export RUSTICL_ENABLE=radeonsi");
    setenv("RUSTICL_ENABLE", "iris,radeonsi", true);
    examine(&cpu);
    unsetenv("RUSTICL_ENABLE");
    assert_false(was_found("not enabled"));
}

static void examine_caches(const char *directory)
{
    report *findings = new_findings();
    setenv("POCL_CACHE_DIR", directory, true);
    examine_our_cache(findings,
                      &(ndcl_open_options){sizeof(ndcl_open_options), .cache_dir = directory});
    examine_pocl_cache(findings, PROBLEM);
}

TEST(a_cache_that_cannot_be_used_comes_with_the_variable_that_moves_it)
{
    examine_caches("not/yet/made");
    expect_findings(0, "PoCL's is not/yet/made");
    assert_false(file_exists("not"));

    put_text("file", "");
    examine_caches("file/cache");
    expect_findings(2, "Not a directory\n    fix    set NDCL_CACHE_DIR");
    expect_findings(2, "Not a directory\n    fix    set POCL_CACHE_DIR");

    assert_int_equal(mkdir("locked", 0555), 0);
    act_as_user(true);
    examine_caches("locked/cache");
    act_as_user(false);
    expect_findings(2, "PoCL cannot write to locked/cache: Permission denied");

    assert_int_equal(chmod("locked", 0777), 0);
    examine_caches("locked");
    expect_findings(1, "is not trusted");
}

TEST(having_no_place_for_a_cache_is_a_problem)
{
    unsetenv("NDCL_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    examine_our_cache(new_findings(), NULL);
    expect_findings(1, "nor HOME is usable\n    fix    set NDCL_CACHE_DIR");
}

int main(void)
{
    unsetenv("OCL_ICD_VENDORS");
    unsetenv("OPENCL_VENDOR_PATH");
    unsetenv("RUSTICL_ENABLE");
    umask(022);
    const struct CMUnitTest tests[] = {
        in_scratch(a_sound_setup_has_no_problem),
        in_scratch(no_icd_file_is_a_problem_unless_the_loader_has_devices_from_elsewhere),
        in_scratch(an_icd_file_that_leads_to_no_driver_is_named_with_the_cause),
        in_scratch(a_driver_that_needs_a_newer_library_comes_with_the_way_to_load_it),
        in_scratch(the_loaders_variable_may_name_a_directory_a_file_or_a_library),
        in_scratch(a_gpu_driver_that_is_not_registered_comes_with_the_file_to_write),
        in_scratch(a_gpu_without_a_driver_gets_the_name_of_a_package),
        in_scratch(a_render_node_that_may_not_be_opened_is_blamed_and_not_the_driver),
        in_scratch(rusticl_that_is_not_enabled_comes_with_the_drivers_name),
        in_scratch(a_cache_that_cannot_be_used_comes_with_the_variable_that_moves_it),
        in_scratch(having_no_place_for_a_cache_is_a_problem),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
