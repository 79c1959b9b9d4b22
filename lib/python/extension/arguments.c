#include "python/extension/binding.h"

#include <string.h>

// An operand of the call in hand is on the host, so that the call will wait to upload it.
static _Thread_local bool will_upload;

static int refuse(PyObject *exception, const char *message)
{
    PyErr_SetString(exception, message);
    return 0;
}

int to_target(PyObject *object, void *address)
{
    target *to = address;
    int type = NDCL_NO_TYPE;
    to->given = NULL;
    to->made.kind = NDCL_KIND_UNSET;
    if (PyObject_TypeCheck(object, device_class)) {
        to->device = (device_object *)object;
    } else if (PyObject_TypeCheck(object, array_class)) {
        to->given = (array_object *)object;
        to->device = to->given->device;
        if (to->given->is_read_only) return refuse(PyExc_ValueError, "the output is read-only");
    } else if (!PyArg_Parse(object, "(O!i)", device_class, &to->device, &type)) {
        return 0;
    }
    if (!(to->queue = current_queue(to->device))) return 0;
    to->stream = scope_or_stream(to->queue);
    if (to->given)
        to->array = to->given->array;
    else
        to->array = type ? ndcl_new_as(&to->made, (ndcl_type)type) : ndcl_new(&to->made);
    return 1;
}

// The library would wait of itself some thousands of launches ahead, and not hear Ctrl-C.
bool keep_pace(const target *to)
{
    enum { MOST_CALLS_AHEAD = 1024 };
    const bool waits = will_upload || to->queue->queued - to->queue->finished >= MOST_CALLS_AHEAD;
    will_upload = false;
    return !waits || await_queue(to->queue);
}

PyObject *finish_call(target *to, ndcl_status status)
{
    to->queue->queued++;
    if (status) return raise_status(status);
    if (to->given) return Py_NewRef(&to->given->head);
    if (to->made.kind == NDCL_KIND_UNSET) Py_RETURN_NONE;
    return wrap_owner(to->device, &to->made);
}

// A download of no elements does that, and does not wait.
bool await_array(target *on, ndcl_array array)
{
    if (on->stream != on->queue->handle) {
        const ndcl_array nowhere = ndcl_host(&array, (ndcl_type)array.type, NDCL_SHAPE(0));
        array.rank = 1;
        array.shape[0] = 0;
        const ndcl_status status =
            UNLOCKED(&on->thread, ndcl_download_async(on->stream, nowhere, array));
        on->queue->queued++;
        if (status) return raise_status(status);
    }
    return await_queue(on->queue);
}

PyObject *list_results(const target *to, PyObject *first, int count, ndcl_array *others)
{
    PyObject *results = Py_BuildValue("[N]", first);
    for (ndcl_array *other = others; other < others + count; other++) {
        if (other->kind == NDCL_KIND_UNSET) continue;
        PyObject *wrapped = wrap_owner(to->device, other);
        if (!wrapped || (results && PyList_Append(results, wrapped))) Py_CLEAR(results);
        Py_XDECREF(wrapped);
    }
    return results;
}

// The struct module's codes. The package has already converted other byte orders and alignments.
static ndcl_type type_of_buffer(const Py_buffer *buffer)
{
    static const struct {
        const char *codes;
        ndcl_type first, last;
    } kinds[] = {
        {"?", NDCL_BOOL, NDCL_BOOL}, {"bhilq", NDCL_I8, NDCL_I64}, {"BHILQ", NDCL_U8, NDCL_U64},
        {"efd", NDCL_F16, NDCL_F64}, {"Z", NDCL_C64, NDCL_C128},
    };
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        if (!strchr(kinds[i].codes, buffer->format[0])) continue;
        for (ndcl_type type = kinds[i].first; type <= kinds[i].last; type++) {
            if (ndcl_type_size(type) == (size_t)buffer->itemsize) return type;
        }
    }
    return NDCL_NO_TYPE;
}

static int describe_buffer(const Py_buffer *buffer, ndcl_array *host)
{
    const ndcl_type type = type_of_buffer(buffer);
    if (!type) {
        PyErr_Format(PyExc_TypeError, "ndcl has no type for elements of format '%s'",
                     buffer->format);
        return 0;
    }
    ndcl_shape shape = {.rank = buffer->ndim};
    int64_t strides[NDCL_MAX_RANK] = {0};
    for (int axis = 0; axis < buffer->ndim && axis < NDCL_MAX_RANK; axis++) {
        shape.length[axis] = buffer->shape[axis];
        strides[axis] = buffer->strides[axis] / buffer->itemsize;
        if (buffer->shape[axis] > 1 && buffer->strides[axis] % buffer->itemsize)
            return refuse(PyExc_ValueError, "a stride is not a whole number of elements");
    }
    *host = ndcl_host_strided(buffer->buf, type, shape, strides);
    return 1;
}

// The memory is a NumPy array's or scalar's, and stays in place while the call holds that object.
int to_host(PyObject *object, void *address)
{
    Py_buffer buffer;
    if (PyObject_GetBuffer(object, &buffer, PyBUF_RECORDS_RO)) return 0;
    const int succeeded = describe_buffer(&buffer, address);
    PyBuffer_Release(&buffer);
    return succeeded;
}

int to_carried(PyObject *object, void *address)
{
    ndcl_array *operand = address;
    if (PyObject_TypeCheck(object, array_class)) {
        *operand = ((array_object *)object)->array;
    } else if (PyFloat_CheckExact(object)) {
        *operand = ndcl_real(PyFloat_AsDouble(object));
    } else if (PyLong_CheckExact(object)) {
        const long long value = PyLong_AsLongLong(object);
        if (value == -1 && PyErr_Occurred()) return 0;
        *operand = ndcl_integer(value);
    } else if (PyBool_Check(object)) {
        *operand = ndcl_scalar(NDCL_BOOL, &(bool){object == Py_True});
    } else if (PyComplex_CheckExact(object)) {
        *operand = ndcl_complex(PyComplex_RealAsDouble(object), PyComplex_ImagAsDouble(object));
    } else if (object == Py_None) {
        *operand = (ndcl_array){0};
    } else {
        if (!to_host(object, operand)) return 0;
        if (operand->kind == NDCL_KIND_HOST && operand->rank == 0)
            *operand = ndcl_scalar((ndcl_type)operand->type, operand->payload.host);
    }
    return 1;
}

int to_operand(PyObject *object, void *address)
{
    if (!to_carried(object, address)) return 0;
    if (((ndcl_array *)address)->kind == NDCL_KIND_HOST) will_upload = true;
    return 1;
}

bool read_operands(PyObject *tuple, operand_list *list)
{
    const size_t count = (size_t)PyTuple_Size(tuple);
    list->count = (int)count;
    list->at = count <= sizeof list->few / sizeof *list->few
                   ? list->few
                   : PyMem_Calloc(count, sizeof *list->at);
    if (!list->at) return PyErr_NoMemory();
    for (int i = 0; i < list->count; i++) {
        if (to_operand(PyTuple_GetItem(tuple, i), &list->at[i])) continue;
        end_operands(list);
        return false;
    }
    return true;
}

void end_operands(operand_list *list)
{
    if (list->at != list->few) PyMem_Free(list->at);
}

static bool read_integer(PyObject *object, int64_t *value)
{
    *value = PyLong_AsLongLong(object);
    return *value != -1 || !PyErr_Occurred();
}

// An integer or a sequence of them. The library refuses a rank past its limit.
int to_shape(PyObject *object, void *address)
{
    ndcl_shape *shape = address;
    *shape = (ndcl_shape){.rank = 1};
    if (!PySequence_Check(object)) return read_integer(object, shape->length);

    PyObject *items = PySequence_Tuple(object);
    if (!items) return 0;
    shape->rank = PyTuple_Size(items);
    bool succeeded = true;
    for (int i = 0; succeeded && i < shape->rank && i < NDCL_MAX_RANK; i++)
        succeeded = read_integer(PyTuple_GetItem(items, i), &shape->length[i]);
    Py_DECREF(items);
    return succeeded;
}

int to_axes(PyObject *object, void *address)
{
    ndcl_axes *axes = address;
    *axes = NDCL_ALL_AXES;
    if (object == Py_None) return 1;

    ndcl_shape listed;
    if (!to_shape(object, &listed)) return 0;
    *axes = (ndcl_axes){.count = (int32_t)listed.rank};
    for (int i = 0; i < axes->count && i < NDCL_MAX_RANK; i++) {
        axes->axis[i] = (int32_t)listed.length[i];
        if (axes->axis[i] != listed.length[i])
            return refuse(PyExc_OverflowError, "an axis does not fit in 32 bits");
    }
    return 1;
}
