#include "device/compiler.h"

#include "base/integers.h"
#include "base/status.h"
#include "device/errors.h"
#include "device/grid.h"
#include "device/step.h"

#include <stdlib.h>

// PoCL has one version of a kernel for grids below 65535 work-items, and one for the rest.
enum { LARGE_GRID = 1 << 16 };

void release_executable(executable *built)
{
    for (int i = 0; i < MAX_KERNELS; i++) {
        if (built->kernels[i]) clReleaseKernel(built->kernels[i]);
    }
    if (built->handle) clReleaseProgram(built->handle);
    *built = (executable){0};
}

static void append_build_log(cl_program handle, cl_device_id id)
{
    size_t size = 0;
    clGetProgramBuildInfo(handle, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && !clGetProgramBuildInfo(handle, id, CL_PROGRAM_BUILD_LOG, size, log, NULL) && *log)
        set_message("%s\n%s", ndcl_last_error(), log);
    free(log);
}

static ndcl_status build_kernels(const physical_device *device, const kernel_list *specs,
                                 executable *built)
{
    cl_int code = clBuildProgram(built->handle, 1, &device->id, device->build_options, NULL, NULL);
    if (code) {
        const ndcl_status status = driver_failure("build the program", code);
        append_build_log(built->handle, device->id);
        return status;
    }
    for (int i = 0; i < MAX_KERNELS; i++) {
        const char *name = specs->kernel[i].name;
        if (!name) continue;
        built->kernels[i] = clCreateKernel(built->handle, name, &code);
        TRY(blame(name, check_cl("create the kernel", code)));
        TRY(check_local_memory(device, &specs->kernel[i], built->kernels[i]));
    }
    return NDCL_OK;
}

static cl_int launch_idly(cl_command_queue queue, cl_mem scratch, cl_kernel kernel,
                          const kernel_spec *spec)
{
    static const char zeros[MAX_ARGUMENT_BYTES];
    cl_mem buffers[MAX_KERNEL_BUFFERS];
    for (int i = 0; i < spec->buffers; i++)
        buffers[i] = scratch;
    kernel_step idle;
    describe_step(&idle, kernel, spec, buffers, zeros, zeros);

    // The small grid goes first, or the version for large grids would serve it too.
    const int64_t grids[] = {1, divide_up(LARGE_GRID, (int64_t)spec->group_size)};
    cl_int code = CL_SUCCESS;
    for (int i = 0; i < (spec->small_grid ? 1 : 2) && !code; i++) {
        idle.groups[0] = (size_t)grids[i];
        code = launch_step(queue, &idle);
        if (!code) code = clFinish(queue);
    }
    return code;
}

ndcl_status on_idle_queue(const compiler *driver, idle_work *work, const void *context)
{
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(driver->context, driver->device->id, 0, &code);
    TRY(check_cl("create a queue", code));

    cl_mem scratch =
        clCreateBuffer(driver->context, CL_MEM_READ_WRITE, IDLE_BUFFER_BYTES, NULL, &code);
    const ndcl_status status =
        code ? driver_failure("launch a new kernel", code) : work(queue, scratch, context);
    if (scratch) clReleaseMemObject(scratch);
    clReleaseCommandQueue(queue);
    return status;
}

typedef struct {
    const kernel_list *specs;
    const executable *built;
} new_kernels;

static ndcl_status launch_every_kernel(cl_command_queue queue, cl_mem scratch, const void *context)
{
    const new_kernels *all = context;
    cl_int code = CL_SUCCESS;
    for (int i = 0; i < MAX_KERNELS && !code; i++) {
        if (all->built->kernels[i])
            code = launch_idly(queue, scratch, all->built->kernels[i], &all->specs->kernel[i]);
    }
    return check_cl("launch a new kernel", code);
}

static ndcl_status build_text_once(const compiler *driver, const char *text,
                                   const kernel_list *specs, executable *built)
{
    cl_int code;
    *built = (executable){clCreateProgramWithSource(driver->context, 1, &text, NULL, &code), {0}};
    ndcl_status status = check_cl("create a program", code);
    if (!status) status = build_kernels(driver->device, specs, built);
    if (!status && driver->device->quirks->compiles_at_launch)
        status = on_idle_queue(driver, launch_every_kernel, &(new_kernels){specs, built});
    if (status) release_executable(built);
    return status;
}

ndcl_status build_text(const compiler *driver, const char *text, const kernel_list *specs,
                       executable *built)
{
    *built = (executable){0};
    TRY(check_group_size(driver->device, &specs->kernel[0]));
    if (driver->device->quirks->check_can_build) TRY(driver->device->quirks->check_can_build());
    const ndcl_status status = build_text_once(driver, text, specs, built);
    if (!status || !driver->device->quirks->builds_can_race) return status;
    return build_text_once(driver, text, specs, built);
}

ndcl_status build_binary(const compiler *driver, blob binary, const kernel_list *specs,
                         executable *built)
{
    cl_int code;
    const unsigned char *bytes = binary.data;
    *built = (executable){0};
    built->handle = clCreateProgramWithBinary(driver->context, 1, &driver->device->id, &binary.size,
                                              &bytes, NULL, &code);
    ndcl_status status = check_cl("load the binary", code);
    if (!status) status = build_kernels(driver->device, specs, built);
    if (status) release_executable(built);
    return status;
}

// A program has a binary for each device of its context, of which only ours was built.
ndcl_status extract_binary(const executable *built, blob *binary)
{
    *binary = (blob){0};
    size_t sizes[MAX_DEVICES] = {0}, bytes = 0;
    TRY(check_cl("get the binary's size", clGetProgramInfo(built->handle, CL_PROGRAM_BINARY_SIZES,
                                                           sizeof sizes, sizes, &bytes)));
    const size_t count = bytes / sizeof *sizes;
    size_t ours = 0;
    while (ours < count && sizes[ours] == 0)
        ours++;
    if (ours == count) return FAIL(NDCL_ERROR_UNSUPPORTED, "the driver gives no binary");

    void *places[MAX_DEVICES] = {0};
    *binary = (blob){places[ours] = malloc(sizes[ours]), sizes[ours]};
    if (!binary->data) return OUT_OF_HOST_MEMORY();
    return check_cl("get the binary", clGetProgramInfo(built->handle, CL_PROGRAM_BINARIES,
                                                       count * sizeof *places, places, NULL));
}
