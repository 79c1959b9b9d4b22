#include "runtime/context.h"

#include "base/status.h"
#include "device/errors.h"

#include <string.h>

static bool may_be_running_on(const work_queue *queue, queued_work work)
{
    const bool takes_part = work.queue == SEVERAL_QUEUES ? (work.several & queue_bit(queue)) != 0
                                                         : work.queue == queue->number;
    return takes_part && queue->finished_before <= work.moment;
}

bool may_be_running(const device_context *context, queued_work work, const work_queue *except)
{
    for (const work_queue *queue = context->queues; queue; queue = queue->next) {
        if (queue != except && may_be_running_on(queue, work)) return true;
    }
    return false;
}

static void note_finished(work_queue *queue, uint64_t before)
{
    if (before <= queue->finished_before) return;
    queue->finished_before = before;

    int ended = 0;
    while (ended < queue->mark_count && queue->marks[ended].moment <= before)
        clReleaseEvent(queue->marks[ended++].event);
    queue->mark_count -= ended;
    memmove(queue->marks, queue->marks + ended, (size_t)queue->mark_count * sizeof *queue->marks);
}

// A mark that failed has ended too. The queue's next wait reports the failure.
static cl_int poll_queue(work_queue *queue)
{
    while (queue->mark_count) {
        cl_int state;
        const cl_int code = clGetEventInfo(queue->marks[0].event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                           sizeof state, &state, NULL);
        if (code || state > CL_COMPLETE) return code;
        note_finished(queue, queue->marks[0].moment);
    }
    return CL_SUCCESS;
}

cl_int poll_marks(device_context *context)
{
    cl_int code = CL_SUCCESS;
    for (work_queue *queue = context->queues; queue && !code; queue = queue->next)
        code = poll_queue(queue);
    return code;
}

static uint64_t marked_before(const work_queue *queue)
{
    return queue->mark_count ? queue->marks[queue->mark_count - 1].moment : queue->finished_before;
}

// Where there is no room, the new mark stands for the one before it too.
static void keep_mark(work_queue *queue, cl_event event, uint64_t moment)
{
    if (moment <= marked_before(queue)) return; // Another thread was quicker.
    if (queue->mark_count == MAX_MARKS) poll_queue(queue);
    if (queue->mark_count == MAX_MARKS) clReleaseEvent(queue->marks[--queue->mark_count].event);

    clRetainEvent(event);
    queue->marks[queue->mark_count].event = event;
    queue->marks[queue->mark_count++].moment = moment;
}

static cl_int put_mark(cl_command_queue id, cl_event *mark)
{
    const cl_int code = clEnqueueMarkerWithWaitList(id, 0, NULL, mark);
    return code ? code : clFlush(id);
}

cl_int finish_queue(const device_context *context, cl_command_queue id)
{
    if (!context->physical->quirks->forgets_flushed_work) return clFinish(id);
    cl_event last;
    cl_int code = clEnqueueMarkerWithWaitList(id, 0, NULL, &last);
    if (code) {
        clFinish(id); // Some callers cannot report a failure, and still count on the wait.
        return code;
    }
    code = clWaitForEvents(1, &last);
    clReleaseEvent(last);
    return code;
}

// Waits for each queue that may be running the work, or marks each that has no mark after it. The
// driver may block, so it is called without the lock, and any queue may be closed meanwhile.
static cl_int follow_work(device_context *context, queued_work work, bool waits)
{
    cl_int failure = CL_SUCCESS;
    pthread_mutex_lock(&context->lock);
    for (work_queue *queue = context->queues; queue;) {
        if (!may_be_running_on(queue, work) || (!waits && marked_before(queue) > work.moment)) {
            queue = queue->next;
            continue;
        }
        const uint64_t number = queue->number, moment = ++context->moment;
        cl_command_queue id = queue->id;
        clRetainCommandQueue(id);
        pthread_mutex_unlock(&context->lock);

        cl_event mark = NULL;
        const cl_int code = waits ? finish_queue(context, id) : put_mark(id, &mark);
        if (!failure) failure = code;
        clReleaseCommandQueue(id);

        pthread_mutex_lock(&context->lock);
        for (queue = context->queues; queue && queue->number >= number; queue = queue->next) {
            if (queue->number == number && mark && !code) keep_mark(queue, mark, moment);
        }
        if (mark) clReleaseEvent(mark);
    }
    pthread_mutex_unlock(&context->lock);
    return failure;
}

cl_int finish_work(device_context *context, queued_work work)
{
    return follow_work(context, work, true);
}

cl_int mark_end_of(device_context *context, queued_work work)
{
    return follow_work(context, work, false);
}

void open_queue(work_queue *queue, device_context *context, cl_command_queue id)
{
    clRetainCommandQueue(id);
    pthread_mutex_lock(&context->lock);
    *queue = (work_queue){context, id, ++context->queues_opened, .next = context->queues,
                          .finished_before = ++context->moment};
    context->queues = queue;
    pthread_mutex_unlock(&context->lock);
}

void close_queue(work_queue *queue)
{
    device_context *context = queue->context;
    finish_queue(context, queue->id);

    pthread_mutex_lock(&context->lock);
    work_queue **link = &context->queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    pthread_mutex_unlock(&context->lock);

    note_finished(queue, UINT64_MAX);
    if (queue->milestone) clReleaseEvent(queue->milestone);
    clReleaseCommandQueue(queue->id);
}

ndcl_status await_queue(work_queue *queue)
{
    device_context *context = queue->context;
    pthread_mutex_lock(&context->lock);
    const uint64_t moment = ++context->moment;
    pthread_mutex_unlock(&context->lock);

    atomic_store_explicit(&queue->commands, 0, memory_order_relaxed);
    TRY(check_cl("finish the queued work", finish_queue(context, queue->id)));

    pthread_mutex_lock(&context->lock);
    note_finished(queue, moment);
    pthread_mutex_unlock(&context->lock);
    return NDCL_OK;
}

// Waiting for the batch before the last leaves the device a whole one to go on with. A failure is
// left for the queue's next wait.
void pace_queue(work_queue *queue)
{
    if (++queue->commands % FREE_COMMANDS) return;

    cl_event newer = NULL;
    if (put_mark(queue->id, &newer)) finish_queue(queue->context, queue->id);
    cl_event older = atomic_exchange(&queue->milestone, newer);
    if (!older) return;
    clWaitForEvents(1, &older);
    clReleaseEvent(older);
}
