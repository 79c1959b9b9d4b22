#include "python/extension/binding.h"

PyTypeObject *device_class;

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
    PyThreadState *thread;
    const ndcl_status status = UNLOCKED(&thread, ndcl_open(&options, &device->open));
    device->queue.handle = ndcl_default_stream(device->open);
    return none_unless(status);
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

PyMethodDef device_functions[] = {
    LIST(open_device),      LIST(count_devices),    LIST(describe_device), LIST(get_counters),
    LIST(get_memory_stats), LIST(set_memory_limit), LIST(trim_memory),     {0},
};
