// The parameters that CLBlast's text gets for GPUs that are only described. Nothing is built.
#include "families/matmul/clblast/library.h"
#include "support/harness.h"

#include <CL/cl_icd.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const cl_icd_dispatch *table;
    const char *extensions;
} described_gpu;

static cl_int answer(const void *value, size_t size, void *out, size_t *size_out)
{
    if (out) memcpy(out, value, size);
    if (size_out) *size_out = size;
    return CL_SUCCESS;
}

#define AS_TEXT(text) answer(text, strlen(text) + 1, out, size)
#define VALUE(type, ...) answer((type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}), out, size)

static cl_int describe(cl_device_id id, cl_device_info name, size_t room, void *out, size_t *size)
{
    (void)room;
    switch (name) {
    case CL_DEVICE_NAME:
        return AS_TEXT("Intel(R) UHD Graphics 620");
    case CL_DEVICE_VENDOR:
        return AS_TEXT("Intel(R) Corporation");
    case CL_DEVICE_EXTENSIONS:
        return AS_TEXT(((described_gpu *)id)->extensions);
    case CL_DEVICE_TYPE:
        return VALUE(cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS:
        return VALUE(cl_uint, 3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return VALUE(size_t, 256, 256, 256);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return VALUE(size_t, 256);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return VALUE(cl_ulong, 64 << 10);
    default:
        return CL_INVALID_VALUE;
    }
}

static const cl_icd_dispatch driver = {.clGetDeviceInfo = describe};

// What CLBlast has for Intel's UHD Graphics 620. Each work-item has 8 rows, as a sub-group of 8
// has.
static const char for_uhd[] = "Xgemm GEMMK=1 KREG=4 KWG=1 KWI=1 MDIMA=16 MDIMC=16 MWG=64 NDIMB=8 "
                              "NDIMC=8 NWG=64 SA=0 SB=0 STRM=0 STRN=0 VWM=4 VWN=4";

// The parameters come before the kernels' text, which has defaults for them.
static long gemm_kernel_for(described_gpu *gpu)
{
    const physical_device device = {.id = (cl_device_id)gpu,
                                    .info.kind = NDCL_DEVICE_GPU,
                                    .traits = {SHAPE_GPU, .has_blas = true}};
    const blas_call large = {matmul_signature(BLAS_GEMM, NDCL_F32), 4096, 4096, 4096,
                             .of = {{.step = 4096}, {.step = 4096}, {.step = 4096}}};
    recording launches;
    expect_ok(tune_blas(&device, NDCL_F32, for_uhd));
    expect_ok(record_blas_call(&device, &large, &launches));
    return strtol(strstr(launches.text, "#define GEMMK ") + strlen("#define GEMMK "), NULL, 10);
}

TEST(a_tuning_that_counts_on_sub_groups_of_8_is_replaced)
{
    static described_gpu gpu = {&driver, "cl_khr_icd cl_intel_subgroups"};
    assert_int_equal(gemm_kernel_for(&gpu), 0);
}

TEST(the_same_tuning_stays_where_it_uses_no_sub_groups)
{
    static described_gpu gpu = {&driver, "cl_khr_icd"};
    assert_int_equal(gemm_kernel_for(&gpu), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tuning_that_counts_on_sub_groups_of_8_is_replaced),
        cmocka_unit_test(the_same_tuning_stays_where_it_uses_no_sub_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
