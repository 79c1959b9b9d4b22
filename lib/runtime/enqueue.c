#include "runtime/enqueue.h"

#include "device/errors.h"

static cl_int enqueue_kernel(cl_command_queue queue, const program *loaded, const launch_plan *plan,
                             const buffer_list *buffers)
{
    const kernel_spec *spec = &loaded->specs.kernel[plan->kernel];
    cl_kernel kernel = loaded->kernels[plan->kernel];

    cl_int code = CL_SUCCESS;
    for (int i = 0; i < spec->buffers && !code; i++) {
        cl_mem memory = buffers->at[i] ? buffers->at[i]->memory : NULL;
        code = clSetKernelArg(kernel, (cl_uint)i, sizeof(cl_mem), &memory);
    }
    if (!code)
        code = clSetKernelArg(kernel, (cl_uint)spec->buffers, spec->parameter_bytes, &plan->flat);
    if (code) return code;

    const size_t items = (size_t)plan->groups * spec->group_size;
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &spec->group_size, 0, NULL, NULL);
}

ndcl_status enqueue_plan(ndcl_stream *stream, const launch_plan *plan, buffer_list buffers)
{
    program *loaded;
    TRY(get_program(stream->device->programs, plan->program, &loaded));
    if (plan->groups == 0) return NDCL_OK;

    pthread_mutex_lock(&loaded->launching);
    const cl_int code = enqueue_kernel(stream->queue, loaded, plan, &buffers);
    pthread_mutex_unlock(&loaded->launching);
    TRY(check_cl("launch a kernel", code));

    atomic_fetch_add_explicit(&stream->device->launches, 1, memory_order_relaxed);
    return NDCL_OK;
}
