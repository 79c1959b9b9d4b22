#include "device/grid.h"

#include "base/status.h"
#include "device/errors.h"

#include <inttypes.h>

static bool is_raw(const kernel_spec *spec)
{
    return spec->outer_group[0] != 0;
}

ndcl_status check_group_size(const physical_device *device, const kernel_spec *spec)
{
    enum { MOST_DIMENSIONS = 16 };
    if (!is_raw(spec)) return NDCL_OK;
    size_t total, most[MOST_DIMENSIONS];
    cl_int code =
        clGetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof total, &total, NULL);
    if (!code)
        code = clGetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof most, most, NULL);
    TRY(check_cl("ask for the largest work-group", code));
    // A raw kernel states its group, so it may pass the preferred size. A driver too old for this
    // query has no other limit.
    if (device->quirks->group_limit_query)
        clGetDeviceInfo(device->id, device->quirks->group_limit_query, sizeof total, &total, NULL);

    const size_t x = spec->group_size, y = spec->outer_group[0], z = spec->outer_group[1];
    if (x <= most[0] && y <= most[1] && z <= most[2] && x * y * z <= total) return NDCL_OK;
    return FAIL(NDCL_ERROR_UNSUPPORTED,
                "the group is %zu x %zu x %zu, but %s runs at most %zu work-items in one, within "
                "%zu x %zu x %zu",
                x, y, z, device->info.name, total, most[0], most[1], most[2]);
}

ndcl_status check_local_memory(const physical_device *device, const kernel_spec *spec,
                               cl_kernel kernel)
{
    if (!is_raw(spec)) return NDCL_OK;
    cl_ulong bytes;
    TRY(check_cl("ask for a kernel's local memory",
                 clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                          sizeof bytes, &bytes, NULL)));
    if (bytes <= (cl_ulong)device->traits.local_bytes) return NDCL_OK;
    return FAIL(NDCL_ERROR_UNSUPPORTED,
                "the kernel takes %" PRIu64 " bytes of local memory, but %s has %" PRId64,
                (uint64_t)bytes, device->info.name, device->traits.local_bytes);
}

int64_t groups_at_once(const physical_device *device, const kernel_spec *spec, int64_t groups)
{
    const int64_t most = device->traits.max_items, group = (int64_t)spec->group_size;
    const bool fits = most == 0 || spec->small_grid || groups * group <= most;
    return fits || is_raw(spec) ? groups : most / group;
}
