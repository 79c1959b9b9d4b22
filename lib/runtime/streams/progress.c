#include "runtime/streams/progress.h"

#include "runtime/streams/stream.h"

#include <string.h>

static bool may_be_running_on(const stream_state *stream, const queued_work *work)
{
    const bool takes_part = work->stream == SEVERAL_STREAMS
                                ? (work->several & stream_bit(stream->number)) != 0
                                : work->stream == stream->number;
    return takes_part && stream->progress.finished_before <= work->moment;
}

bool may_be_running(const device_state *device, const queued_work *work, const stream_state *except)
{
    for (const stream_state *stream = device->streams; stream; stream = stream->next) {
        if (stream != except && may_be_running_on(stream, work)) return true;
    }
    return false;
}

void note_finished(stream_progress *progress, uint64_t before)
{
    if (before <= progress->finished_before) return;
    progress->finished_before = before;

    int ended = 0;
    while (ended < progress->mark_count && progress->marks[ended].moment <= before)
        clReleaseEvent(progress->marks[ended++].event);
    progress->mark_count -= ended;
    memmove(progress->marks, progress->marks + ended,
            (size_t)progress->mark_count * sizeof *progress->marks);
}

// A mark that failed has ended too. The stream's next wait reports the failure.
static cl_int poll_stream(stream_progress *progress)
{
    while (progress->mark_count) {
        cl_int state;
        const cl_int code =
            clGetEventInfo(progress->marks[0].event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                           sizeof state, &state, NULL);
        if (code || state > CL_COMPLETE) return code;
        note_finished(progress, progress->marks[0].moment);
    }
    return CL_SUCCESS;
}

cl_int poll_marks(device_state *device)
{
    cl_int code = CL_SUCCESS;
    for (stream_state *stream = device->streams; stream && !code; stream = stream->next)
        code = poll_stream(&stream->progress);
    return code;
}

static uint64_t marked_before(const stream_progress *progress)
{
    return progress->mark_count ? progress->marks[progress->mark_count - 1].moment
                                : progress->finished_before;
}

// Where there is no room, the new mark stands for the one before it too.
static void keep_mark(stream_progress *progress, cl_event event, uint64_t moment)
{
    if (moment <= marked_before(progress)) return; // Another thread was quicker.
    if (progress->mark_count == MAX_MARKS) poll_stream(progress);
    if (progress->mark_count == MAX_MARKS)
        clReleaseEvent(progress->marks[--progress->mark_count].event);

    clRetainEvent(event);
    progress->marks[progress->mark_count].event = event;
    progress->marks[progress->mark_count++].moment = moment;
}

// The driver may block, so this lets go of the lock, and the stream may be destroyed meanwhile.
static cl_int mark_stream(device_state *device, stream_state *stream)
{
    const uint64_t number = stream->number, moment = ++device->pool.moment;
    cl_command_queue queue = stream->queue;
    clRetainCommandQueue(queue);
    pthread_mutex_unlock(&device->lock);

    cl_event event = NULL;
    cl_int code = clEnqueueMarkerWithWaitList(queue, 0, NULL, &event);
    if (!code) code = clFlush(queue);
    clReleaseCommandQueue(queue);

    pthread_mutex_lock(&device->lock);
    stream = find_stream(device, number);
    if (stream && !code) keep_mark(&stream->progress, event, moment);
    if (event) clReleaseEvent(event);
    return code;
}

static stream_state *find_unmarked(const device_state *device, const queued_work *work)
{
    stream_state *stream = device->streams;
    while (stream &&
           !(may_be_running_on(stream, work) && marked_before(&stream->progress) <= work->moment))
        stream = stream->next;
    return stream;
}

cl_int mark_end_of(device_state *device, const queued_work *work)
{
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&device->lock);
    for (stream_state *stream; !code && (stream = find_unmarked(device, work));)
        code = mark_stream(device, stream);
    pthread_mutex_unlock(&device->lock);
    return code;
}
