#include "python/extension/binding.h"

#include <ndcl_scope.h>

typedef struct open_scope {
    const work_queue *queue;
    ndcl_stream *stream;
    const struct open_scope *outer;
} open_scope;

static _Thread_local const open_scope *innermost;

ndcl_stream *scope_or_stream(const work_queue *queue)
{
    const open_scope *scope = innermost;
    while (scope && scope->queue != queue)
        scope = scope->outer;
    return scope ? scope->stream : queue->handle;
}

bool is_in_any_scope(void)
{
    return innermost;
}

static PyObject *device_if_array(PyObject *object)
{
    return PyObject_TypeCheck(object, array_class) ? &((array_object *)object)->device->head : NULL;
}

// The device of the first array among a call's arguments, or else what `get_default` gives.
static PyObject *find_device(PyObject *positional, PyObject *keywords, PyObject *get_default)
{
    PyObject *device = NULL, *value;
    for (Py_ssize_t i = 0; !device && i < PyTuple_Size(positional); i++)
        device = device_if_array(PyTuple_GetItem(positional, i));
    for (Py_ssize_t i = 0; !device && PyDict_Next(keywords, &i, NULL, &value);)
        device = device_if_array(value);
    return device ? Py_NewRef(device) : PyObject_CallNoArgs(get_default);
}

// Python's objects own the arrays, so the scope keeps none: it computes those that are still alive.
FUNCTION(call_in_scope)
{
    PyObject *function, *positional, *keywords, *get_default;
    PARSE("OO!O!O", &function, &PyTuple_Type, &positional, &PyDict_Type, &keywords, &get_default);
    target to;
    PyObject *device = find_device(positional, keywords, get_default);
    const bool is_found = device && to_target(device, &to);
    Py_XDECREF(device); // The package keeps every device open.
    if (!is_found) return NULL;

    open_scope scope = {to.queue, .outer = innermost};
    ndcl_status status = ndcl_begin_scope(to.stream, &scope.stream, NULL);
    if (status) return raise_status(status);

    innermost = &scope;
    PyObject *result = PyObject_Call(function, positional, keywords);
    innermost = scope.outer;

    status = UNLOCKED(&to.thread, ndcl_end_scope(scope.stream, NDCL_KEEP_NONE));
    to.queue->queued++;
    if (!result || !status) return result;
    raise_status(status);
    Py_DECREF(result);
    return NULL;
}

PyMethodDef scope_functions[] = {LIST(call_in_scope), {0}};
