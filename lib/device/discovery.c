#include "device/discovery.h"

#include "base/integers.h"
#include "base/os.h"
#include "base/sized.h"
#include "base/status.h"
#include "device/choice.h"
#include "device/errors.h"
#include "device/fork.h"
#include "device/loader.h"
#include "device/stand_in/stand_in.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32 };

// Drivers are loaded once per process, so the devices never change.
static struct {
    int count;
    cl_platform_id platforms[MAX_DEVICES];
    cl_device_id ids[MAX_DEVICES];
    ndcl_device_info infos[MAX_DEVICES];
    char empty_platform[256]; // The name of one that showed no device.
} found;

// A query that the driver does not know leaves zero. One that it had no memory for would leave a
// false description, so that is kept here until check_answers.
static _Thread_local cl_int shortage;

static void note_answer(cl_int code)
{
    if (code == CL_OUT_OF_HOST_MEMORY || code == CL_OUT_OF_RESOURCES) shortage = code;
}

static ndcl_status check_answers(void)
{
    const cl_int code = shortage;
    shortage = CL_SUCCESS;
    return check_cl("query the OpenCL driver", code);
}

#define QUERY(id, name, variable)                                                                  \
    note_answer(clGetDeviceInfo(id, name, sizeof(variable), &(variable), NULL))

enum { LONGEST_ANSWER = 4096, TEXT_FIELD = sizeof found.infos[0].name };

// Some drivers pad their names with spaces.
static void copy_trimmed(char field[TEXT_FIELD], const char *text)
{
    text += strspn(text, " ");
    size_t length = strnlen(text, TEXT_FIELD - 1);
    while (length > 0 && text[length - 1] == ' ')
        length--;
    memcpy(field, text, length);
    field[length] = '\0';
}

static void device_text(cl_device_id id, cl_device_info name, char field[TEXT_FIELD])
{
    char answer[LONGEST_ANSWER] = "";
    QUERY(id, name, answer);
    copy_trimmed(field, answer);
}

static void platform_text(cl_platform_id platform, cl_platform_info name, char field[TEXT_FIELD])
{
    char answer[LONGEST_ANSWER] = "";
    note_answer(clGetPlatformInfo(platform, name, sizeof answer, answer, NULL));
    copy_trimmed(field, answer);
}

static ndcl_device_kind query_kind(cl_device_id id)
{
    cl_device_type type = 0;
    QUERY(id, CL_DEVICE_TYPE, type);
    if (type & CL_DEVICE_TYPE_GPU) return NDCL_DEVICE_GPU;
    return type & CL_DEVICE_TYPE_CPU ? NDCL_DEVICE_CPU : NDCL_DEVICE_OTHER;
}

static void query_info(cl_platform_id platform, cl_device_id id, int index, ndcl_device_info *info)
{
    cl_device_fp_config fp64 = 0;
    cl_bool unified = CL_FALSE;
    QUERY(id, CL_DEVICE_DOUBLE_FP_CONFIG, fp64);
    QUERY(id, CL_DEVICE_HOST_UNIFIED_MEMORY, unified);

    *info = (ndcl_device_info){
        .size = sizeof *info,
        .index = index,
        .kind = (int32_t)query_kind(id),
        .has_fp64 = fp64 != 0,
        .shares_host_memory = unified,
    };
    device_text(id, CL_DEVICE_NAME, info->name);
    device_text(id, CL_DEVICE_VENDOR, info->vendor);
    device_text(id, CL_DEVICE_VERSION, info->version);
    device_text(id, CL_DRIVER_VERSION, info->driver);
    platform_text(platform, CL_PLATFORM_NAME, info->platform);
    platform_text(platform, CL_PLATFORM_VERSION, info->platform_version);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, info->memory);
    QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, info->max_allocation);
    QUERY(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, info->cache);
    QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, info->compute_units);
    if (info->kind == NDCL_DEVICE_GPU && find_quirks(info->platform)->large_buffers.flag)
        info->max_allocation = info->memory;
}

static void add_device(cl_platform_id platform, cl_device_id id)
{
    query_info(platform, id, found.count, &found.infos[found.count]);
    found.platforms[found.count] = platform;
    found.ids[found.count++] = id;
}

static void add_platform(cl_platform_id platform)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count)) count = 0;
    if (count == 0) platform_text(platform, CL_PLATFORM_NAME, found.empty_platform);
    for (cl_uint i = 0; i < count && found.count < MAX_DEVICES; i++)
        add_device(platform, ids[i]);
}

static ndcl_status explain_absence(void)
{
    if (!found.empty_platform[0])
        return FAIL(NDCL_ERROR_NO_DEVICE, "no OpenCL platform found: %s", os_driver_advice);
    return FAIL(NDCL_ERROR_NO_DEVICE,
                "no OpenCL device found, not even on the platform \"%s\": a GPU's driver needs "
                "access to its files in /dev, and PoCL needs a writable HOME or POCL_CACHE_DIR",
                found.empty_platform);
}

// At its first call, an older Khronos loader splits these lists in the environment itself. A
// child process would inherit only their first items, and so lose drivers.
static cl_int list_platforms(cl_platform_id platforms[MAX_PLATFORMS], cl_uint *count)
{
    char *const lists[] = {(char *)os_variable("OCL_ICD_FILENAMES"),
                           (char *)os_variable("OPENCL_LAYERS")};
    size_t lengths[COUNT_OF(lists)];
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        lengths[i] = lists[i] ? strlen(lists[i]) : 0;

    const cl_int code = clGetPlatformIDs(MAX_PLATFORMS, platforms, count);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (size_t at = 0; at < lengths[i]; at++) {
            if (!lists[i][at]) lists[i][at] = ':';
        }
    }
    return code;
}

static ndcl_status survey_platforms(void)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    found.count = 0;
    TRY(load_opencl());
    note_answer(list_platforms(platforms, &count));
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        add_platform(platforms[i]);
    TRY(check_answers());
    if (found.count == 0) return explain_absence();

    int best;
    if (!select_device(found.infos, found.count, NULL, &best)) found.infos[best].is_default = true;
    return NDCL_OK;
}

// A search that found nothing is made again by the next call.
static ndcl_status find_devices(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static atomic_bool has_found;
    if (has_found) return NDCL_OK;
    TRY(check_not_forked());
    watch_for_fork();

    pthread_mutex_lock(&lock);
    const ndcl_status status = has_found ? NDCL_OK : survey_platforms();
    has_found = !status;
    pthread_mutex_unlock(&lock);
    return status;
}

ndcl_status ndcl_count_devices(int *count)
{
    TRY(blame(__func__, check_pointer("count", count)));
    *count = 0;
    TRY(find_devices());
    *count = found.count;
    return NDCL_OK;
}

ndcl_status ndcl_describe_device(int index, ndcl_device_info *info)
{
    TRY(find_devices());
    if (index < 0 || index >= found.count)
        return FAIL(NDCL_ERROR_NO_DEVICE, "%s: index %d is not from 0 to %d", __func__, index,
                    found.count - 1);
    return blame(__func__, write_sized("info", info, &found.infos[index], sizeof *info));
}

static int count_cores(cl_device_id id, const ndcl_device_info *info, const driver_quirks *quirks)
{
    enum { NUM_EUS_PER_SUB_SLICE_INTEL = 0x4254, USUAL_UNITS_PER_CORE = 8 };
    cl_uint units_per_core = 1;
    if (info->kind == NDCL_DEVICE_GPU && quirks->counts_execution_units) {
        units_per_core = USUAL_UNITS_PER_CORE; // Older drivers do not know the query.
        QUERY(id, NUM_EUS_PER_SUB_SLICE_INTEL, units_per_core);
    }
    // A core may have some of its units switched off.
    return (int)divide_up(larger(info->compute_units, 1), larger(units_per_core, 1));
}

static device_traits query_traits(cl_device_id id, const ndcl_device_info *info)
{
    const driver_quirks *quirks = find_quirks(info->platform);
    size_t largest_group = 0;
    cl_ulong local_bytes = 0;
    cl_uint vendor_id = 0;
    QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, largest_group);
    QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, local_bytes);
    // A CPU driver's vendor id says nothing of how it runs a group.
    if (info->kind != NDCL_DEVICE_CPU) QUERY(id, CL_DEVICE_VENDOR_ID, vendor_id);
    // AMD's is 32 or 64, by the generation.
    cl_uint wave_size = (cl_uint)vendor_wave_size(vendor_id);
    if (vendor_id == VENDOR_AMD) QUERY(id, CL_DEVICE_WAVEFRONT_WIDTH_AMD, wave_size);
    cl_uint capability = 0;
    if (vendor_id == VENDOR_NVIDIA && quirks->ptx_linker)
        QUERY(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, capability);
    const device_traits reported = {
        .shape = info->kind == NDCL_DEVICE_CPU && !quirks->emulates_gpu ? SHAPE_CPU : SHAPE_GPU,
        .has_fp64 = info->has_fp64,
        .has_blas = accepts_stand_ins(id),
        .needs_copies = info->kind == NDCL_DEVICE_CPU &&
                        strtoul(info->driver, NULL, 10) < (unsigned)quirks->needs_copies_before,
        .is_hopper = capability == 9,
        .multiplies_halves = capability >= 8,
        .has_byte_dots = capability >= 8,
        .group_size = (int)power_of_two_below(clamp((int64_t)largest_group, 64, 256)),
        .wave_size = (int)clamp(wave_size, 16, 64),
        .compute_units = count_cores(id, info, quirks),
        .local_bytes = (int64_t)local_bytes,
        .cache_bytes = (int64_t)info->cache,
    };
    return with_quirks(quirks, reported);
}

// Without -w, some drivers count their warnings on the application's standard error.
#define COMMON_OPTIONS "-cl-std=CL1.2 -w"

// Asking for correct rounding where the device does not report it fails the build.
void choose_build_options(physical_device *device, bool rounds_correctly, bool has_large_buffers)
{
    snprintf(device->build_options, sizeof device->build_options, COMMON_OPTIONS "%s%s%s",
             rounds_correctly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             has_large_buffers ? " " : "",
             has_large_buffers ? device->quirks->large_buffers.option : "");
}

cl_mem_flags size_flags(const physical_device *device, size_t bytes)
{
    return bytes > device->plain_allocation ? device->quirks->large_buffers.flag : 0;
}

cl_mem_flags pinning_flags(const physical_device *device)
{
    const bool on_gpu = device->info.kind == NDCL_DEVICE_GPU;
    return CL_MEM_ALLOC_HOST_PTR | (on_gpu ? device->quirks->host_memory_flag : 0);
}

// Only tests run a GPU's kernels on PoCL, and optimising them would take most of their time.
void force_kernel_shape(physical_device *device, kernel_shape shape)
{
    if (shape == SHAPE_GPU && device->traits.shape == SHAPE_CPU &&
        device->quirks->compiles_at_launch)
        snprintf(device->build_options, sizeof device->build_options,
                 COMMON_OPTIONS " -cl-opt-disable");
    device->traits.shape = shape;
}

static void query_chip(physical_device *device)
{
    if (device->info.kind != NDCL_DEVICE_GPU || !device->quirks->chip_query) return;
    cl_uint chip = 0;
    QUERY(device->id, device->quirks->chip_query, chip);
    if (chip) snprintf(device->chip, sizeof device->chip, "%#x", chip);
}

static void query_physical(cl_device_id id, const ndcl_device_info *info, physical_device *chosen)
{
    *chosen = (physical_device){
        .platform = found.platforms[info->index],
        .id = id,
        .info = *info,
        .traits = query_traits(id, info),
        .quirks = find_quirks(info->platform),
    };
    cl_uint alignment_bits = 0;
    QUERY(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bits);
    chosen->alignment = (size_t)larger(alignment_bits / 8, 1);
    cl_device_fp_config fp32 = 0;
    QUERY(id, CL_DEVICE_SINGLE_FP_CONFIG, fp32);
    QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, chosen->plain_allocation);
    choose_build_options(chosen, fp32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
                         size_flags(chosen, info->max_allocation) != 0);
    chosen->variables = list_compiler_variables(chosen->quirks, os_environment());
    query_chip(chosen);
    if (chosen->quirks->ptx_linker) QUERY(chosen->id, CL_DEVICE_UUID_KHR, chosen->uuid);
}

ndcl_status choose_device(const char *selector, physical_device *chosen)
{
    int index;
    TRY(find_devices());
    TRY(select_device(found.infos, found.count, selector, &index));
    query_physical(found.ids[index], &found.infos[index], chosen);
    return check_answers();
}

cl_device_id whole_device(cl_device_id id)
{
    for (cl_device_id parent = id; parent;) {
        id = parent;
        parent = NULL;
        clGetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
    }
    return id;
}

ndcl_status recognise_device(cl_device_id id, physical_device *chosen)
{
    TRY(find_devices());
    cl_device_id root = whole_device(id);
    for (int index = 0; index < found.count; index++) {
        if (found.ids[index] != root) continue;
        ndcl_device_info info = found.infos[index];
        if (id != root) query_info(found.platforms[index], id, index, &info);
        query_physical(id, &info, chosen);
        return check_answers();
    }
    return FAIL(NDCL_ERROR_NO_DEVICE, "the device is not one that the OpenCL loader lists");
}

static const void *first_word(const void *object)
{
    return *(const void *const *)object;
}

// Under a loader, each of a driver's objects begins with the address of its table of functions.
bool is_holder_of_handle(const physical_device *device, const void *object)
{
    if (!accepts_stand_ins(device->id)) return false;
    const void *held = first_word(object);
    if (!held) return true;
    for (int index = 0; index < found.count; index++) {
        if (first_word(held) == first_word(found.ids[index])) return true;
    }
    return false;
}
