#include "python/extension/binding.h"

#include <ndcl_scope.h>

PyTypeObject *device_class;

typedef struct open_scope {
    const device_object *device;
    ndcl_stream *stream;
    const struct open_scope *outer;
} open_scope;

static _Thread_local const open_scope *innermost;

static const open_scope *find_scope(const device_object *device)
{
    const open_scope *scope = innermost;
    while (scope && scope->device != device)
        scope = scope->outer;
    return scope;
}

bool is_in_scope(const device_object *device)
{
    return find_scope(device);
}

ndcl_stream *current_stream(const device_object *device)
{
    const open_scope *scope = find_scope(device);
    return scope ? scope->stream : ndcl_default_stream(device->open);
}

static void destroy_device(PyObject *self)
{
    ndcl_close(((device_object *)self)->open);
    free_object(self);
}

PyType_Spec device_spec = {
    .name = "ndcl._core.Device",
    .basicsize = sizeof(device_object),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE,
    .slots = (PyType_Slot[]){{Py_tp_dealloc, destroy_device}, {0}},
};

FUNCTION(open_device)
{
    device_object *device;
    ndcl_open_options options = {.size = sizeof options};
    PARSE("O!z", device_class, &device, &options.device);
    PyThreadState *thread = PyEval_SaveThread();
    const ndcl_status status = ndcl_open(&options, &device->open);
    PyEval_RestoreThread(thread);
    return status ? raise_status(status) : Py_NewRef(Py_None);
}

FUNCTION(count_devices)
{
    PARSE("");
    int count;
    const ndcl_status status = ndcl_count_devices(&count);
    return status ? raise_status(status) : PyLong_FromLong(count);
}

FUNCTION(describe_device)
{
    device_object *device;
    PARSE("O!", device_class, &device);
    ndcl_device_info info = {.size = sizeof info};
    const ndcl_status status = ndcl_get_device_info(device->open, &info);
    if (status) return raise_status(status);
    return Py_BuildValue("isN", info.index, info.name, PyBool_FromLong(info.has_fp64));
}

FUNCTION(get_counters)
{
    device_object *device;
    PARSE("O!", device_class, &device);
    ndcl_counters totals = {.size = sizeof totals};
    const ndcl_status status = ndcl_get_counters(device->open, &totals);
    if (status) return raise_status(status);
    return Py_BuildValue("{sKsKsKsKsdsd}", "launches", totals.launches, "compiled", totals.compiled,
                         "loaded", totals.loaded, "rejected", totals.rejected, "compile_ms",
                         totals.compile_ms, "load_ms", totals.load_ms);
}

FUNCTION(get_memory_stats)
{
    device_object *device;
    PARSE("O!", device_class, &device);
    ndcl_memory_stats bytes = {.size = sizeof bytes};
    const ndcl_status status = ndcl_get_memory_stats(device->open, &bytes);
    if (status) return raise_status(status);
    return Py_BuildValue("{sKsKsKsK}", "limit", bytes.limit, "in_use", bytes.in_use, "peak_in_use",
                         bytes.peak_in_use, "idle", bytes.idle);
}

FUNCTION(set_memory_limit)
{
    target to;
    unsigned long long bytes;
    PARSE("O&K", to_target, &to, &bytes);
    return RUN(&to, ndcl_set_memory_limit(to.device->open, bytes));
}

FUNCTION(trim_memory)
{
    target to;
    PARSE("O&", to_target, &to);
    return RUN(&to, ndcl_trim_memory(to.device->open, 0));
}

FUNCTION(wait)
{
    device_object *device;
    PARSE("O!", device_class, &device);
    PyThreadState *thread = PyEval_SaveThread();
    const ndcl_status status = ndcl_wait(current_stream(device));
    PyEval_RestoreThread(thread);
    return status ? raise_after_wait(status) : Py_NewRef(Py_None);
}

// Python's objects own the arrays, so the scope keeps none: it computes those that are still alive.
FUNCTION(call_in_scope)
{
    PyObject *function, *positional, *keywords;
    open_scope scope = {.outer = innermost};
    PARSE("O!OO!O!", device_class, &scope.device, &function, &PyTuple_Type, &positional,
          &PyDict_Type, &keywords);
    ndcl_status status = ndcl_begin_scope(current_stream(scope.device), &scope.stream, NULL);
    if (status) return raise_status(status);

    innermost = &scope;
    PyObject *result = PyObject_Call(function, positional, keywords);
    innermost = scope.outer;

    PyThreadState *thread = PyEval_SaveThread();
    status = ndcl_end_scope(scope.stream, NDCL_KEEP_NONE);
    PyEval_RestoreThread(thread);
    if (!result || !status) return result;
    raise_status(status);
    Py_DECREF(result);
    return NULL;
}

PyMethodDef device_functions[] = {
    LIST(open_device),      LIST(count_devices),
    LIST(describe_device),  LIST(get_counters),
    LIST(get_memory_stats), LIST(set_memory_limit),
    LIST(trim_memory),      LIST(wait),
    LIST(call_in_scope),    {0},
};
