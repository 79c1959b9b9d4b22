// ndcl._core: the C library's calls, one for one. The package beside it gives them NumPy's form.
#pragma once

#include <Python.h>

#include <ndcl.h>

// The end of a destructor. Each instance of a class that was made at run time holds a reference to
// it.
static inline void free_object(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

/* ---- errors.c ----------------------------------------------------------------------------- */

// Raises what NumPy would, with the library's message, and returns null.
PyObject *raise_status(ndcl_status status);

// The same for a wait or a download, which may report an earlier call's bad index.
PyObject *raise_after_wait(ndcl_status status);

/* ---- device.c ----------------------------------------------------------------------------- */

typedef struct {
    PyObject head;
    ndcl_device *open;
} device_object;

extern PyType_Spec device_spec;
extern PyTypeObject *device_class;

// The scope that this thread has open on the device, or else its default stream.
ndcl_stream *current_stream(const device_object *device);
bool is_in_scope(const device_object *device);

/* ---- array.c ------------------------------------------------------------------------------ */

typedef struct {
    PyObject head;
    ndcl_array array;
    device_object *device;
    PyObject *base; // The owner, for a view.
    bool is_read_only;
} array_object;

extern PyType_Spec array_spec;
extern PyTypeObject *array_class;

// Takes over an owner, and releases it on failure.
PyObject *wrap_owner(device_object *device, ndcl_array *owner);
PyObject *wrap_view(array_object *of, ndcl_array view);

/* ---- arguments.c -------------------------------------------------------------------------- */

// Where a call runs and its result goes. Python gives an array to write to, a device for a new
// array, or a device and a type.
typedef struct {
    device_object *device;
    array_object *given;
    ndcl_stream *stream;
    ndcl_array array, made;
    PyThreadState *thread;
} target;

typedef struct {
    int count;
    ndcl_array *at, few[3];
} operand_list;

// Converters for PyArg_ParseTuple's "O&".
int to_target(PyObject *object, void *address);
int to_operand(PyObject *object, void *address); // An array, a buffer, a number, or None for unset.
int to_host(PyObject *object, void *address);
int to_shape(PyObject *object, void *address);
int to_axes(PyObject *object, void *address); // None is all.

// From a tuple, which keeps them alive. On success the list must be ended.
bool read_operands(PyObject *tuple, operand_list *list);
void end_operands(operand_list *list);

// Makes a call without the interpreter's lock, since it may compile or wait. Gives its result.
#define RUN(to, call) ((to)->thread = PyEval_SaveThread(), finish_call(to, call))
PyObject *finish_call(target *to, ndcl_status status);

/* ---- The module's functions, by file ------------------------------------------------------ */

#define FUNCTION(name) static PyObject *py_##name(PyObject *Py_UNUSED(module), PyObject *arguments)
#define LIST(name)                                                                                 \
    {                                                                                              \
        .ml_name = #name, .ml_meth = py_##name, .ml_flags = METH_VARARGS                           \
    }
#define PARSE(...)                                                                                 \
    if (!PyArg_ParseTuple(arguments, __VA_ARGS__)) return NULL

extern PyMethodDef error_functions[], device_functions[], array_functions[], view_functions[],
    creation_functions[], move_functions[], math_functions[], index_functions[], sort_functions[],
    random_functions[], dlpack_functions[];
