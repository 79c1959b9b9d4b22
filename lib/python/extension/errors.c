#include "python/extension/binding.h"

static bool was_forked;

static PyObject *raise_axis_error(void)
{
    PyObject *exceptions = PyImport_ImportModule("numpy.exceptions");
    PyObject *kind = exceptions ? PyObject_GetAttrString(exceptions, "AxisError") : NULL;
    if (kind) PyErr_Format(kind, "%s", ndcl_last_error());
    Py_XDECREF(kind);
    Py_XDECREF(exceptions);
    return NULL;
}

static PyObject *exception_for(ndcl_status status)
{
    switch (status) {
    case NDCL_ERROR_ARGUMENT:
    case NDCL_ERROR_SHAPE:
    case NDCL_ERROR_HANDLE:
        return PyExc_ValueError;
    case NDCL_ERROR_TYPE:
        return PyExc_TypeError;
    case NDCL_ERROR_HOST_MEMORY:
    case NDCL_ERROR_DEVICE_MEMORY:
        return PyExc_MemoryError;
    case NDCL_ERROR_FILE:
        return PyExc_OSError;
    default:
        return PyExc_RuntimeError;
    }
}

PyObject *raise_status(ndcl_status status)
{
    if (status == NDCL_ERROR_AXIS) return raise_axis_error();
    const bool blames_fork = status == NDCL_ERROR_NO_DEVICE && was_forked;
    return PyErr_Format(exception_for(status), "%s%s", ndcl_last_error(),
                        blames_fork ? ". With multiprocessing, use the 'spawn' start method" : "");
}

int refuse(PyObject *exception, const char *message)
{
    PyErr_SetString(exception, message);
    return 0;
}

PyObject *none_unless(ndcl_status status)
{
    return status ? raise_status(status) : Py_NewRef(Py_None);
}

PyObject *raise_after_wait(ndcl_status status)
{
    if (status == NDCL_ERROR_SHAPE) return PyErr_Format(PyExc_IndexError, "%s", ndcl_last_error());
    return raise_status(status);
}

FUNCTION(note_fork)
{
    PARSE("");
    was_forked = true;
    Py_RETURN_NONE;
}

PyMethodDef error_functions[] = {LIST(note_fork), {0}};
