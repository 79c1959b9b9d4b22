// To Python a manifest is a list of signatures, so each of these makes one for the call.
#include "python/extension/binding.h"

#include <ndcl_kernel.h>

// From a tuple of signatures. As a converter it comes last, since the caller must destroy it.
static int to_manifest(PyObject *names, void *address)
{
    ndcl_manifest **manifest = address;
    *manifest = NULL;
    ndcl_status status = ndcl_create_manifest(manifest);
    const char *name = "";
    for (Py_ssize_t i = 0; name && !status && i < PyTuple_Size(names); i++) {
        if (PyArg_Parse(PyTuple_GetItem(names, i), "s", &name))
            status = ndcl_add_signature(*manifest, name);
        else
            name = NULL;
    }
    if (status) raise_status(status);
    if (!PyErr_Occurred()) return 1;
    ndcl_destroy_manifest(*manifest);
    return 0;
}

static PyObject *list_and_destroy(ndcl_manifest *manifest, ndcl_status status)
{
    PyObject *names = status ? raise_status(status) : PyList_New(0);
    for (int i = 0; names && i < ndcl_count_signatures(manifest); i++)
        append_new(&names, PyUnicode_FromString(ndcl_signature_at(manifest, i)));
    ndcl_destroy_manifest(manifest);
    return names;
}

FUNCTION(list_builtins)
{
    device_object *device;
    const char *types, *operations;
    PARSE("O!zz", device_class, &device, &types, &operations);
    ndcl_manifest *manifest = NULL;
    ndcl_status status = ndcl_create_manifest(&manifest);
    if (!status) status = ndcl_add_builtins(manifest, types, operations);
    if (!status) status = ndcl_complete_manifest(manifest, device->open);
    return list_and_destroy(manifest, status);
}

FUNCTION(read_manifest)
{
    const char *path;
    PARSE("y", &path);
    ndcl_manifest *manifest = NULL;
    const ndcl_status status = ndcl_create_manifest(&manifest);
    return list_and_destroy(manifest, status ? status : ndcl_add_manifest_file(manifest, path));
}

FUNCTION(name_kernel)
{
    const ndcl_kernel *kernel;
    const char *types;
    PARSE("O&s", to_kernel, &kernel, &types);
    ndcl_manifest *manifest = NULL;
    const ndcl_status status = ndcl_create_manifest(&manifest);
    return list_and_destroy(manifest, status ? status : ndcl_add_kernel(manifest, kernel, types));
}

FUNCTION(complete_manifest)
{
    device_object *device;
    ndcl_manifest *manifest;
    PARSE("O!O&", device_class, &device, to_manifest, &manifest);
    return list_and_destroy(manifest, ndcl_complete_manifest(manifest, device->open));
}

FUNCTION(prepare)
{
    device_object *device;
    int in_background;
    ndcl_manifest *manifest;
    PARSE("O!pO&", device_class, &device, &in_background, to_manifest, &manifest);
    PyThreadState *thread;
    const ndcl_status status = UNLOCKED(
        &thread, (in_background ? ndcl_prepare_async : ndcl_prepare)(device->open, manifest));
    ndcl_destroy_manifest(manifest);
    return none_unless(status);
}

FUNCTION(wait_prepared)
{
    device_object *device;
    PARSE("O!", device_class, &device);
    PyThreadState *thread;
    return none_unless(UNLOCKED(&thread, ndcl_wait_prepared(device->open)));
}

// Of the first signature. Gives whether it had to be compiled.
FUNCTION(precompile)
{
    device_object *device;
    ndcl_manifest *manifest;
    PARSE("O!O&", device_class, &device, to_manifest, &manifest);
    ndcl_precompiled outcome = {.size = sizeof outcome};
    PyThreadState *thread;
    const ndcl_status status =
        UNLOCKED(&thread, ndcl_precompile(device->open, manifest, 0, &outcome));
    ndcl_destroy_manifest(manifest);
    return status ? raise_status(status) : PyBool_FromLong(!outcome.was_present);
}

FUNCTION(describe_cache)
{
    PARSE("");
    ndcl_cache_info info = {.size = sizeof info};
    const ndcl_status status = ndcl_describe_cache(NULL, &info);
    return status ? raise_status(status) : Py_BuildValue("yK", info.directory, info.limit);
}

static void append_entry(const ndcl_cache_entry *entry, void *context)
{
    PyObject **list = context;
    if (*list)
        append_new(list,
                   Py_BuildValue("(yyyyy)KL", entry->path, entry->signature, entry->device,
                                 entry->driver, entry->problem, entry->bytes, entry->last_use));
}

FUNCTION(list_cache)
{
    PARSE("");
    PyObject *entries = PyList_New(0);
    const ndcl_status status = ndcl_list_cache(NULL, append_entry, &entries);
    if (!status) return entries;
    Py_XDECREF(entries);
    return raise_status(status);
}

// Gives how many entries it removed.
FUNCTION(prune_cache)
{
    ndcl_open_options options = {.size = sizeof options};
    PARSE("z", &options.cache_max);
    ndcl_pruned outcome = {.size = sizeof outcome};
    PyThreadState *thread;
    const ndcl_status status = UNLOCKED(&thread, ndcl_prune_cache(&options, &outcome));
    return status ? raise_status(status) : PyLong_FromUnsignedLongLong(outcome.removed);
}

PyMethodDef cache_functions[] = {
    LIST(list_builtins),
    LIST(read_manifest),
    LIST(name_kernel),
    LIST(complete_manifest),
    LIST(prepare),
    LIST(wait_prepared),
    LIST(precompile),
    LIST(describe_cache),
    LIST(list_cache),
    LIST(prune_cache),
    {0},
};
