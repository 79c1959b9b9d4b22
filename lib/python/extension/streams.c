// Streams, events, and waits that Ctrl-C interrupts.
#include "python/extension/binding.h"

typedef struct {
    PyObject head;
    PyObject *device;
    work_queue queue;
} stream_object;

PyTypeObject *stream_class;

// Gives the stream for a device's calls. It is unset until the program uses streams.
static PyObject *chooser;

static const char event_name[] = "ndcl_event";

// A device stands for its default stream.
static int to_queue(PyObject *object, void *address)
{
    work_queue **queue = address;
    if (PyObject_TypeCheck(object, device_class))
        *queue = &((device_object *)object)->queue;
    else if (PyObject_TypeCheck(object, stream_class))
        *queue = &((stream_object *)object)->queue;
    else
        *queue = (work_queue *)PyErr_Format(PyExc_TypeError, "%R is not a stream", object);
    return *queue != NULL;
}

// The `with` statement that chose a stream keeps it alive.
work_queue *current_queue(device_object *device)
{
    if (!chooser) return &device->queue;
    PyObject *stream = PyObject_CallFunctionObjArgs(chooser, device, NULL);
    work_queue *queue = NULL;
    if (stream) to_queue(stream, &queue);
    Py_XDECREF(stream);
    return queue;
}

FUNCTION(set_stream_chooser)
{
    PyObject *function;
    PARSE("O", &function);
    if (!chooser) chooser = Py_NewRef(function);
    Py_RETURN_NONE;
}

static void destroy_stream(PyObject *object)
{
    stream_object *self = (stream_object *)object;
    PyThreadState *thread = PyEval_SaveThread();
    ndcl_destroy_stream(self->queue.handle);
    PyEval_RestoreThread(thread);
    Py_XDECREF(self->device);
    free_object(object);
}

PyType_Spec stream_spec = {
    .name = "ndcl._core.Stream",
    .basicsize = sizeof(stream_object),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = (PyType_Slot[]){{Py_tp_dealloc, destroy_stream}, {0}},
};

FUNCTION(open_stream)
{
    stream_object *stream;
    device_object *device;
    PARSE("O!O!", stream_class, &stream, device_class, &device);
    stream->device = Py_NewRef(&device->head);
    return none_unless(ndcl_create_stream(device->open, &stream->queue.handle));
}

static bool run_signal_handlers(void *context)
{
    PyThreadState **thread = context;
    PyEval_RestoreThread(*thread);
    const bool has_raised = PyErr_CheckSignals();
    *thread = PyEval_SaveThread();
    return has_raised;
}

static bool has_waited(ndcl_status status)
{
    if (status) raise_status(status);
    return !PyErr_Occurred();
}

bool await_queue(work_queue *queue)
{
    const uint64_t queued = queue->queued;
    if (queue->finished >= queued) return true;
    PyThreadState *thread;
    if (!has_waited(UNLOCKED(&thread,
                             ndcl_wait_interruptibly(queue->handle, run_signal_handlers, &thread))))
        return false;
    queue->finished = Py_MAX(queue->finished, queued);
    return true;
}

static PyObject *wait_for(work_queue *queue)
{
    if (!queue) return NULL;
    PyThreadState *thread;
    ndcl_stream *stream = scope_or_stream(queue);
    if (stream != queue->handle) {
        // This starts the work that the scope holds back. A failure stays with the scope.
        ndcl_event *unused = NULL;
        (void)UNLOCKED(&thread, ndcl_record_event(stream, &unused, NULL));
        ndcl_destroy_event(unused);
        queue->queued++;
    }
    if (!await_queue(queue)) return NULL;
    const ndcl_status status = UNLOCKED(&thread, ndcl_wait(stream));
    return status ? raise_after_wait(status) : Py_NewRef(Py_None);
}

FUNCTION(wait)
{
    work_queue *queue;
    PARSE("O&", to_queue, &queue);
    return wait_for(queue);
}

FUNCTION(wait_for_current)
{
    device_object *device;
    PARSE("O!", device_class, &device);
    return wait_for(current_queue(device));
}

static int to_event(PyObject *object, void *address)
{
    return (*(ndcl_event **)address = PyCapsule_GetPointer(object, event_name)) != NULL;
}

static void destroy_event(PyObject *capsule)
{
    ndcl_destroy_event(PyCapsule_GetPointer(capsule, event_name));
}

FUNCTION(record_event)
{
    work_queue *queue;
    ndcl_event_options options = {.size = sizeof options};
    PARSE("O&p", to_queue, &queue, &options.timed);
    ndcl_event *event;
    PyThreadState *thread;
    const ndcl_status status =
        UNLOCKED(&thread, ndcl_record_event(scope_or_stream(queue), &event, &options));
    if (status) return raise_status(status);
    PyObject *capsule = PyCapsule_New(event, event_name, destroy_event);
    if (!capsule) ndcl_destroy_event(event);
    return capsule;
}

FUNCTION(continue_after)
{
    work_queue *queue;
    ndcl_event *event;
    PARSE("O&O&", to_queue, &queue, to_event, &event);
    PyThreadState *thread;
    const ndcl_status status =
        UNLOCKED(&thread, ndcl_continue_after(scope_or_stream(queue), event));
    queue->queued++;
    return none_unless(status);
}

FUNCTION(query_event)
{
    ndcl_event *event;
    PARSE("O&", to_event, &event);
    bool is_done;
    const ndcl_status status = ndcl_query_event(event, &is_done);
    return status ? raise_status(status) : PyBool_FromLong(is_done);
}

FUNCTION(wait_event)
{
    ndcl_event *event;
    PARSE("O&", to_event, &event);
    PyThreadState *thread;
    const ndcl_status status =
        UNLOCKED(&thread, ndcl_wait_event_interruptibly(event, run_signal_handlers, &thread));
    return has_waited(status) ? Py_NewRef(Py_None) : NULL;
}

FUNCTION(elapsed_ms)
{
    ndcl_event *start, *end;
    PARSE("O&O&", to_event, &start, to_event, &end);
    double ms;
    PyThreadState *thread;
    const ndcl_status status = UNLOCKED(&thread, ndcl_elapsed_ms(start, end, &ms));
    return status ? raise_status(status) : PyFloat_FromDouble(ms);
}

PyMethodDef stream_functions[] = {
    LIST(set_stream_chooser),
    LIST(open_stream),
    LIST(wait),
    LIST(wait_for_current),
    LIST(record_event),
    LIST(continue_after),
    LIST(query_event),
    LIST(wait_event),
    LIST(elapsed_ms),
    {0},
};
