#include "runtime/streams/stopwatch.h"

#include "runtime/streams/stream.h"

static cl_int open_queue(const stream_state *stream, cl_command_queue *queue)
{
    cl_command_queue_properties has = 0;
    cl_int code = clGetCommandQueueInfo(stream->queue, CL_QUEUE_PROPERTIES, sizeof has, &has, NULL);
    if (code) return code;
    if (has & CL_QUEUE_PROFILING_ENABLE) return clRetainCommandQueue(*queue = stream->queue);

    const device_state *device = stream->device;
    *queue = clCreateCommandQueue(device->context, device->physical.id, CL_QUEUE_PROFILING_ENABLE,
                                  &code);
    return code;
}

static cl_int open_stopwatch(stream_state *stream)
{
    stopwatch *clock = &stream->clock;
    pthread_mutex_lock(&stream->device->lock);
    cl_int code = clock->queue ? CL_SUCCESS : open_queue(stream, &clock->queue);
    if (!code && !clock->word)
        clock->word = clCreateBuffer(stream->device->context, 0, sizeof(cl_int), NULL, &code);
    pthread_mutex_unlock(&stream->device->lock);
    return code;
}

static cl_int tick(const stopwatch *clock, const cl_event *after, cl_event *stamp)
{
    static const cl_int zero;
    return clEnqueueFillBuffer(clock->queue, clock->word, &zero, sizeof zero, 0, sizeof zero,
                               after ? 1 : 0, after, stamp);
}

cl_int stamp_stream(stream_state *stream, cl_event *stamp)
{
    const stopwatch *clock = &stream->clock;
    cl_int code = open_stopwatch(stream);
    if (code) return code;
    if (clock->queue == stream->queue) return tick(clock, NULL, stamp);

    cl_event reached = NULL;
    code = clEnqueueMarkerWithWaitList(stream->queue, 0, NULL, &reached);
    if (!code) code = clFlush(stream->queue);
    if (!code) code = tick(clock, &reached, stamp);
    if (!code) code = clFlush(clock->queue);
    if (!code) code = clEnqueueBarrierWithWaitList(stream->queue, 1, stamp, NULL);
    if (reached) clReleaseEvent(reached);
    return code;
}

void close_stopwatch(stopwatch *clock)
{
    if (clock->word) clReleaseMemObject(clock->word);
    if (clock->queue) clReleaseCommandQueue(clock->queue);
}
