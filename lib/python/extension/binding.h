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

// Takes over the item. The list becomes null if that is null, or cannot be added.
static inline void append_new(PyObject **list, PyObject *item)
{
    if (!item || (*list && PyList_Append(*list, item))) Py_CLEAR(*list);
    Py_XDECREF(item);
}

/* ---- errors.c ----------------------------------------------------------------------------- */

// Raises what NumPy would, with the library's message, and returns null.
PyObject *raise_status(ndcl_status status);

// The same for a wait or a download, which may report an earlier call's bad index.
PyObject *raise_after_wait(ndcl_status status);

// None, or else what raise_status gives.
PyObject *none_unless(ndcl_status status);

// Raises an exception in a converter.
int refuse(PyObject *exception, const char *message);

// Makes a call without the interpreter's lock, since it may compile or wait, and gives its status.
#define UNLOCKED(thread, call) (*(thread) = PyEval_SaveThread(), relock(thread, call))

static inline ndcl_status relock(PyThreadState *const *thread, ndcl_status status)
{
    PyEval_RestoreThread(*thread);
    return status;
}

/* ---- device.c ----------------------------------------------------------------------------- */

// A stream, and counts of the calls that were made on it.
typedef struct {
    ndcl_stream *handle;
    uint64_t queued, finished;
} work_queue;

typedef struct {
    PyObject head;
    ndcl_device *open;
    work_queue queue; // Of its default stream.
} device_object;

extern PyType_Spec device_spec;
extern PyTypeObject *device_class;

/* ---- streams.c ---------------------------------------------------------------------------- */

extern PyType_Spec stream_spec;
extern PyTypeObject *stream_class;

// Where the device's calls now go. Null after an exception.
work_queue *current_queue(device_object *device);

// The library's own waits are deaf to Ctrl-C, so this comes before them. False after an exception.
bool await_queue(work_queue *queue);

/* ---- scopes.c ----------------------------------------------------------------------------- */

// The scope that this thread has open on the queue, or else the queue's stream.
ndcl_stream *scope_or_stream(const work_queue *queue);
bool is_in_any_scope(void);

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

/* ---- views.c ------------------------------------------------------------------------------ */

// array[key]. Keys that need more than a view go on to the package.
PyObject *get_item(PyObject *array, PyObject *key);

/* ---- operators.c -------------------------------------------------------------------------- */

// A base of the array's class.
extern PyType_Spec operators_spec;

/* ---- arguments.c -------------------------------------------------------------------------- */

typedef struct {
    int count;
    ndcl_array *at, few[3];
} operand_list;

// Converters for PyArg_ParseTuple's "O&".
int to_operand(PyObject *object, void *address); // An array, a buffer, a number, or None for unset.
int to_carried(PyObject *object, void *address); // The same, if a buffer may need no upload.
int to_host(PyObject *object, void *address);
int to_shape(PyObject *object, void *address);
int to_axes(PyObject *object, void *address); // None is all.

// From a tuple, which keeps them alive. On success the list must be ended.
bool read_operands(PyObject *tuple, operand_list *list);
void end_operands(operand_list *list);

/* ---- calls.c ------------------------------------------------------------------------------ */

// Where a call runs and its result goes. Python gives an array to write to, a device for a new
// array, or a device and a type.
typedef struct {
    device_object *device;
    array_object *given;
    work_queue *queue;
    ndcl_stream *stream;
    ndcl_array array, made;
    PyThreadState *thread;
} target;

int to_target(PyObject *object, void *address);

// This thread's next call will wait for the device, as one does that uploads an operand.
void expect_wait(void);

// Makes a call for a target, and gives its result. The second is for a call that waits.
#define RUN(to, call) (keep_pace(to) ? finish_call(to, UNLOCKED(&(to)->thread, call)) : NULL)
#define RUN_WAITING(to, call) (expect_wait(), RUN(to, call))
bool keep_pace(const target *to);
PyObject *finish_call(target *to, ndcl_status status);

// As await_queue, but it first starts the work that a scope holds back for the array.
bool await_array(target *on, ndcl_array array);

// Appends the further new arrays of a call to the list that it starts with `first`, which may be
// null after a failure. Unset arrays are left out.
PyObject *list_results(const target *to, PyObject *first, int count, ndcl_array *others);

/* ---- kernels.c ---------------------------------------------------------------------------- */

int to_kernel(PyObject *object, void *address);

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
    random_functions[], dlpack_functions[], stream_functions[], scope_functions[],
    operator_functions[], count_functions[], kernel_functions[], cache_functions[];
