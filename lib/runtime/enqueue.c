#include "runtime/enqueue.h"

#include "base/integers.h"
#include "device/grid.h"
#include "runtime/memory.h"

// The groups of one launch: all of the plan's, unless the device takes fewer at once.
typedef struct {
    int64_t first, count;
} group_range;

static cl_int enqueue_kernel(cl_command_queue queue, const program *loaded, const launch_plan *plan,
                             const buffer_list *buffers, group_range part)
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
    if (!code && spec->argument_bytes)
        code = clSetKernelArg(kernel, (cl_uint)spec->buffers + 1, spec->argument_bytes,
                              plan->arguments);
    if (code) return code;

    const int64_t groups[] = {part.count, plan->outer_groups[0], plan->outer_groups[1]};
    return enqueue_groups(queue, kernel, spec, groups, part.first);
}

// A kernel's arguments are shared by all threads.
static cl_int enqueue_alone(cl_command_queue queue, program *loaded, const launch_plan *plan,
                            const buffer_list *buffers, group_range part)
{
    pthread_mutex_lock(&loaded->launching);
    const cl_int code = enqueue_kernel(queue, loaded, plan, buffers, part);
    pthread_mutex_unlock(&loaded->launching);
    return code;
}

static int64_t total_bytes(const buffer_list *buffers)
{
    int64_t bytes = 0;
    for (int i = 0; i < MAX_KERNEL_BUFFERS; i++)
        bytes += buffers->at[i] ? buffers->at[i]->bytes : 0;
    return bytes;
}

static ndcl_status enqueue_part(stream_state *stream, program *loaded, const launch_plan *plan,
                                const buffer_list *buffers, group_range part)
{
    cl_int code = enqueue_alone(stream->queue, loaded, plan, buffers, part);
    if (code && reclaim_memory_after(stream->device, code))
        code = enqueue_alone(stream->queue, loaded, plan, buffers, part);
    if (code) return memory_failure(stream->device, "launch a kernel", total_bytes(buffers), code);

    atomic_fetch_add_explicit(&stream->device->launches, 1, memory_order_relaxed);
    pace_stream(stream);
    return NDCL_OK;
}

ndcl_status enqueue_plan(stream_state *stream, const launch_plan *plan, buffer_list buffers)
{
    program *loaded;
    TRY(get_program(stream->device->programs, plan->program, &loaded));

    const int64_t most = groups_at_once(&stream->device->physical,
                                        &loaded->specs.kernel[plan->kernel], plan->groups);
    for (int64_t first = 0; first < plan->groups; first += most) {
        const group_range part = {first, smaller(most, plan->groups - first)};
        TRY(enqueue_part(stream, loaded, plan, &buffers, part));
    }
    return NDCL_OK;
}

static cl_int replay_alone(cl_command_queue queue, program *loaded, const recorded_launch *launch,
                           const cl_mem *buffers)
{
    pthread_mutex_lock(&loaded->launching);
    const cl_int code = replay_launch(queue, &loaded->named, launch, buffers);
    pthread_mutex_unlock(&loaded->launching);
    return code;
}

ndcl_status enqueue_recording(stream_state *stream, program *loaded, const recording *launches,
                              buffer_list buffers)
{
    cl_mem memory[STAND_IN_BUFFERS];
    for (int i = 0; i < STAND_IN_BUFFERS; i++)
        memory[i] = buffers.at[i] ? buffers.at[i]->memory : NULL;

    for (int i = 0; i < launches->count; i++) {
        const recorded_launch *launch = &launches->launches[i];
        cl_int code = replay_alone(stream->queue, loaded, launch, memory);
        if (code && reclaim_memory_after(stream->device, code))
            code = replay_alone(stream->queue, loaded, launch, memory);
        if (code)
            return memory_failure(stream->device, "launch a kernel", total_bytes(&buffers), code);
        atomic_fetch_add_explicit(&stream->device->launches, 1, memory_order_relaxed);
        pace_stream(stream);
    }
    return NDCL_OK;
}
