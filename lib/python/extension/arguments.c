// Reading Python's objects as the library's arguments.
#include "python/extension/binding.h"

#include <string.h>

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
    if (((ndcl_array *)address)->kind == NDCL_KIND_HOST) expect_wait();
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

// An array with no axes is a sequence by its class, but has no length.
static bool is_sized_sequence(PyObject *object)
{
    if (!PySequence_Check(object)) return false;
    if (PySequence_Size(object) >= 0) return true;
    PyErr_Clear();
    return false;
}

// An integer or a sequence of them. The library refuses a rank past its limit.
int to_shape(PyObject *object, void *address)
{
    ndcl_shape *shape = address;
    *shape = (ndcl_shape){.rank = 1};
    if (!is_sized_sequence(object)) return read_integer(object, shape->length);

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
