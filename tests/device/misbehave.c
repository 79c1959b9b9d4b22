// Races and misuses the API, so that tools/check-drivers can see that Oclgrind
// would report these in a test.
#include "support/devices/opening.h"
#include "support/harness.h"

int main(void)
{
    const kernel_list specs = {{{"race", .buffers = 1, .group_size = 2}}};
    const char *text = "kernel void race(global int *a) { a[0] = get_local_id(0); }";
    const compiler *driver = bare_device();
    executable built;
    expect_ok(build_text(driver, text, &specs, &built));

    cl_command_queue queue = clCreateCommandQueue(driver->context, driver->device->id, 0, NULL);
    cl_mem one_int = clCreateBuffer(driver->context, 0, sizeof(cl_int), NULL, NULL);
    const size_t *items = &specs.kernel[0].group_size;
    clSetKernelArg(built.kernels[0], 0, sizeof(cl_mem), &one_int);
    clSetKernelArg(built.kernels[0], 1, sizeof(cl_mem), &one_int);
    clEnqueueNDRangeKernel(queue, built.kernels[0], 1, NULL, items, items, 0, NULL, NULL);
    return clFinish(queue);
}
