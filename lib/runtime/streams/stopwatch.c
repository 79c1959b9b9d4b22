#include "runtime/streams/stopwatch.h"

static cl_int find_profiling_queue(const work_queue *timed, cl_command_queue *queue)
{
    cl_command_queue_properties has = 0;
    cl_int code = clGetCommandQueueInfo(timed->id, CL_QUEUE_PROPERTIES, sizeof has, &has, NULL);
    if (code) return code;
    if (has & CL_QUEUE_PROFILING_ENABLE) return clRetainCommandQueue(*queue = timed->id);

    *queue = clCreateCommandQueue(timed->context->id, timed->context->physical->id,
                                  CL_QUEUE_PROFILING_ENABLE, &code);
    return code;
}

static cl_int open_stopwatch(stopwatch *clock, const work_queue *timed)
{
    pthread_mutex_lock(&timed->context->lock);
    cl_int code = clock->queue ? CL_SUCCESS : find_profiling_queue(timed, &clock->queue);
    if (!code && !clock->word)
        clock->word = clCreateBuffer(timed->context->id, 0, sizeof(cl_int), NULL, &code);
    pthread_mutex_unlock(&timed->context->lock);
    return code;
}

static cl_int tick(const stopwatch *clock, const cl_event *after, cl_event *stamp)
{
    static const cl_int zero;
    return clEnqueueFillBuffer(clock->queue, clock->word, &zero, sizeof zero, 0, sizeof zero,
                               after ? 1 : 0, after, stamp);
}

cl_int stamp_queue(stopwatch *clock, const work_queue *timed, cl_event *stamp)
{
    cl_int code = open_stopwatch(clock, timed);
    if (code) return code;
    if (clock->queue == timed->id) return tick(clock, NULL, stamp);

    cl_event reached = NULL;
    code = clEnqueueMarkerWithWaitList(timed->id, 0, NULL, &reached);
    if (!code) code = clFlush(timed->id);
    if (!code) code = tick(clock, &reached, stamp);
    if (!code) code = clFlush(clock->queue);
    if (!code) code = clEnqueueBarrierWithWaitList(timed->id, 1, stamp, NULL);
    if (reached) clReleaseEvent(reached);
    return code;
}

void close_stopwatch(stopwatch *clock)
{
    if (clock->word) clReleaseMemObject(clock->word);
    if (clock->queue) clReleaseCommandQueue(clock->queue);
}
