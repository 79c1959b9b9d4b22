#include "call/steps.h"

#include "base/integers.h"
#include "base/types.h"
#include "device/grid.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_WAITING_BYTES = 16 << 20 };

typedef struct {
    program *owner;
    int64_t touched_bytes;
    kernel_step launch;
} listed_step;

static size_t size_in_list(const listed_step *listed)
{
    const size_t bytes = offsetof(listed_step, launch.values) + listed->launch.value_bytes;
    return (size_t)round_up((int64_t)bytes, _Alignof(listed_step));
}

void begin_steps(step_list *steps)
{
    steps->bytes = steps->room;
    steps->used = 0;
    steps->capacity = sizeof steps->room;
}

void end_steps(step_list *steps)
{
    if (steps->bytes != steps->room) free(steps->bytes);
}

// Room for a step of any size, at the end of the list.
static ndcl_status make_room(step_list *steps, stream_state *stream, listed_step **next)
{
    if (steps->used > MAX_WAITING_BYTES) TRY(launch_steps(steps, stream));
    if (steps->capacity - steps->used < sizeof(listed_step)) {
        unsigned char *grown = malloc(2 * steps->capacity);
        if (!grown) return OUT_OF_HOST_MEMORY();
        memcpy(grown, steps->bytes, steps->used);
        end_steps(steps);
        steps->bytes = grown;
        steps->capacity *= 2;
    }
    *next = (listed_step *)(steps->bytes + steps->used);
    return NDCL_OK;
}

ndcl_status check_precision(const stream_state *stream, signature id)
{
    if (traits_of(stream)->has_fp64 || !needs_fp64(id)) return NDCL_OK;
    const char *advice = "ask for f32 instead";
    if (describe_type(id.type)->needs_fp64) advice = "convert the data to f32 on the host";
    if (id.kernel) advice = "ask for f32 instead, and convert any f64 data on the host";
    return FAIL(NDCL_ERROR_UNSUPPORTED, "%s computes in f64, which %s lacks; %s",
                name_signature(id).text, stream->device->physical.info.name, advice);
}

ndcl_status add_planned_step(step_list *steps, stream_state *stream, const launch_plan *plan,
                             const buffer_list *buffers)
{
    program *owner;
    TRY(check_precision(stream, plan->program));
    TRY(get_program(stream->device->programs, plan->program, &owner));
    const kernel_spec *spec = &owner->specs.kernel[plan->kernel];

    cl_mem memory[MAX_KERNEL_BUFFERS];
    int64_t touched_bytes = 0;
    for (int i = 0; i < spec->buffers; i++) {
        memory[i] = buffers->at[i] ? buffers->at[i]->memory : NULL;
        touched_bytes += buffers->at[i] ? buffers->at[i]->bytes : 0;
    }

    const int64_t most = groups_at_once(&stream->device->physical, spec, plan->groups);
    for (int64_t first = 0; first < plan->groups; first += most) {
        listed_step *next;
        TRY(make_room(steps, stream, &next));
        next->owner = owner;
        next->touched_bytes = touched_bytes;
        kernel_step *launch = &next->launch;
        describe_step(launch, owner->kernels[plan->kernel], spec, memory, plan->parameters,
                      plan->arguments);
        launch->first_group = (size_t)first;
        launch->groups[0] = (size_t)smaller(most, plan->groups - first);
        for (cl_uint axis = 1; axis < launch->rank; axis++)
            launch->groups[axis] = (size_t)plan->outer_groups[axis - 1];
        steps->used += size_in_list(next);
    }
    return NDCL_OK;
}

ndcl_status add_ready_step(step_list *steps, stream_state *stream, program *owner,
                           const kernel_step *ready, int64_t touched_bytes)
{
    listed_step *next;
    TRY(make_room(steps, stream, &next));
    *next = (listed_step){owner, touched_bytes, *ready};
    steps->used += size_in_list(next);
    return NDCL_OK;
}

static cl_int launch_alone(const listed_step *listed, cl_command_queue queue)
{
    pthread_mutex_lock(&listed->owner->launching);
    const cl_int code = launch_step(queue, &listed->launch);
    pthread_mutex_unlock(&listed->owner->launching);
    return code;
}

ndcl_status launch_steps(step_list *steps, stream_state *stream)
{
    const size_t end = steps->used;
    steps->used = 0;
    for (size_t place = 0; place < end;) {
        device_state *device = stream->device;
        const listed_step *listed = (const listed_step *)(steps->bytes + place);
        cl_int code = launch_alone(listed, stream->queue.id);
        if (code && reclaim_memory_after(&device->pool, code))
            code = launch_alone(listed, stream->queue.id);
        if (code)
            return memory_failure(&device->pool, "launch a kernel", listed->touched_bytes, code);

        atomic_fetch_add_explicit(&device->launches, 1, memory_order_relaxed);
        pace_queue(&stream->queue);
        place += size_in_list(listed);
    }
    return NDCL_OK;
}
