#include "python/extension/binding.h"

PyTypeObject *array_class;
static PyTypeObject *result_class; // ndcl.ndarray, which derives from it in Python.

static array_object *make_array(device_object *device, const ndcl_array *array)
{
    array_object *self = (array_object *)PyType_GenericAlloc(result_class, 0);
    if (!self) return NULL;
    self->array = *array;
    self->device = (device_object *)Py_NewRef(&device->head);
    return self;
}

PyObject *wrap_owner(device_object *device, ndcl_array *owner)
{
    if (is_in_any_scope()) {
        // A scope would release the array at its end, but leaves a second owner alone.
        ndcl_array scoped = *owner;
        const ndcl_status status = ndcl_retain(owner, scoped);
        if (status) return raise_status(status);
        (void)ndcl_release(&scoped);
    }
    array_object *self = make_array(device, owner);
    if (!self) (void)ndcl_release(owner);
    return (PyObject *)self;
}

PyObject *wrap_view(array_object *of, ndcl_array view)
{
    const ndcl_status status = ndcl_check(view);
    if (status) return raise_status(status);
    view.flags &= ~NDCL_FLAG_OWNER;
    array_object *self = make_array(of->device, &view);
    if (!self) return NULL;
    self->base = Py_NewRef(of->base ? of->base : &of->head);
    self->is_read_only = of->is_read_only;
    return &self->head;
}

static void release(array_object *owner)
{
    // In a scope this runs the calls that read the array, and so may compile.
    PyThreadState *thread = is_in_any_scope() ? PyEval_SaveThread() : NULL;
    (void)ndcl_release(&owner->array); // It fails only in a forked child, which owns nothing.
    if (thread) PyEval_RestoreThread(thread);
}

static void destroy_array(PyObject *object)
{
    array_object *self = (array_object *)object;
    if (!self->base) release(self);
    Py_XDECREF(self->base);
    Py_XDECREF((PyObject *)self->device);
    free_object(object);
}

static PyObject *tuple_of(int count, const int64_t *values, int64_t factor)
{
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *value = PyLong_FromLongLong(values[i] * factor);
        if (!value || PyTuple_SetItem(tuple, i, value)) Py_CLEAR(tuple);
    }
    return tuple;
}

#define GETTER(name) static PyObject *get_##name(array_object *self, void *Py_UNUSED(closure))

GETTER(shape)
{
    return tuple_of(self->array.rank, self->array.shape, 1);
}

GETTER(strides)
{
    const int64_t width = (int64_t)ndcl_type_size((ndcl_type)self->array.type);
    return tuple_of(self->array.rank, self->array.strides, width);
}

GETTER(ndim)
{
    return PyLong_FromLong(self->array.rank);
}

GETTER(type)
{
    return PyLong_FromLong(self->array.type);
}

GETTER(device)
{
    return Py_NewRef(&self->device->head);
}

GETTER(base)
{
    return Py_NewRef(self->base ? self->base : Py_None);
}

static PyGetSetDef attributes[] = {
    {"shape", (getter)get_shape, NULL, "The length of each axis.", NULL},
    {"strides", (getter)get_strides, NULL, "The bytes between neighbours along each axis.", NULL},
    {"ndim", (getter)get_ndim, NULL, "The number of axes.", NULL},
    {"device", (getter)get_device, NULL, "The device that holds the elements.", NULL},
    {"base", (getter)get_base, NULL, "The array whose memory a view shares, or None.", NULL},
    {"_type", (getter)get_type, NULL, NULL, NULL},
    {0},
};

PyType_Spec array_spec = {
    .name = "ndcl._core.Array",
    .basicsize = sizeof(array_object),
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){{Py_tp_dealloc, destroy_array}, {Py_tp_getset, attributes}, {0}},
};

FUNCTION(set_result_class)
{
    PyObject *derived;
    PARSE("O!", &PyType_Type, &derived);
    result_class = (PyTypeObject *)Py_NewRef(derived);
    Py_RETURN_NONE;
}

FUNCTION(make_read_only)
{
    array_object *array;
    PARSE("O!", array_class, &array);
    array->is_read_only = true;
    return Py_NewRef(&array->head);
}

PyMethodDef array_functions[] = {LIST(set_result_class), LIST(make_read_only), {0}};
