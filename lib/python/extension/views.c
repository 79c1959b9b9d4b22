#include "python/extension/binding.h"

#define VIEW_BY_AXES(name)                                                                         \
    FUNCTION(name)                                                                                 \
    {                                                                                              \
        array_object *of;                                                                          \
        ndcl_axes axes;                                                                            \
        PARSE("O!O&", array_class, &of, to_axes, &axes);                                           \
        return wrap_view(of, ndcl_##name(of->array, axes));                                        \
    }

VIEW_BY_AXES(flip)
VIEW_BY_AXES(permute)
VIEW_BY_AXES(expand_dims)
VIEW_BY_AXES(squeeze)

FUNCTION(moveaxis)
{
    array_object *of;
    ndcl_axes from, to;
    PARSE("O!O&O&", array_class, &of, to_axes, &from, to_axes, &to);
    return wrap_view(of, ndcl_moveaxis(of->array, from, to));
}

FUNCTION(rot90)
{
    array_object *of;
    int turns, from, to;
    PARSE("O!i(ii)", array_class, &of, &turns, &from, &to);
    return wrap_view(of, ndcl_rot90(of->array, turns, from, to));
}

FUNCTION(broadcast)
{
    array_object *of;
    ndcl_shape shape;
    PARSE("O!O&", array_class, &of, to_shape, &shape);
    return wrap_view(of, ndcl_broadcast(of->array, shape));
}

FUNCTION(reshape)
{
    array_object *of;
    ndcl_shape shape;
    PARSE("O!O&", array_class, &of, to_shape, &shape);
    return wrap_view(of, ndcl_reshape(of->array, shape));
}

FUNCTION(can_reshape)
{
    array_object *of;
    ndcl_shape shape;
    PARSE("O!O&", array_class, &of, to_shape, &shape);
    return PyBool_FromLong(ndcl_reshape(of->array, shape).kind != NDCL_KIND_ERROR);
}

FUNCTION(diagonal)
{
    array_object *of;
    long long offset;
    int rows, columns;
    PARSE("O!Lii", array_class, &of, &offset, &rows, &columns);
    return wrap_view(of, ndcl_diagonal(of->array, offset, rows, columns));
}

FUNCTION(sliding_windows)
{
    array_object *of;
    ndcl_shape window;
    ndcl_axes axes;
    PARSE("O!O&O&", array_class, &of, to_shape, &window, to_axes, &axes);
    return wrap_view(of, ndcl_sliding_windows(of->array, window, axes));
}

static bool is_basic(PyObject *item)
{
    return item == Py_None || item == Py_Ellipsis || PySlice_Check(item) || PyLong_CheckExact(item);
}

// Applies one item of a key at `*axis`, and moves that past it.
static bool apply_item(ndcl_array *view, int *axis, PyObject *item)
{
    if (item == Py_None) {
        *view = ndcl_expand_dims(*view, NDCL_AXES((*axis)++));
    } else if (PySlice_Check(item)) {
        Py_ssize_t start, stop, step;
        if (PySlice_Unpack(item, &start, &stop, &step)) return false;
        // The lowest value means "left out" to the library.
        *view = ndcl_slice(*view, (*axis)++, Py_MAX(start, -PY_SSIZE_T_MAX),
                           Py_MAX(stop, -PY_SSIZE_T_MAX), step);
    } else {
        const Py_ssize_t index = PyNumber_AsSsize_t(item, PyExc_IndexError);
        if (index == -1 && PyErr_Occurred()) return false;
        *view = ndcl_select(*view, *axis, index);
    }
    if (!ndcl_check(*view)) return true;
    PyErr_Format(PyExc_IndexError, "%s", ndcl_last_error());
    return false;
}

// The view for a tuple of integers, slices, None and an ellipsis. For any other it gives None.
static PyObject *view_at(array_object *of, PyObject *key)
{
    const Py_ssize_t count = PyTuple_Size(key);
    Py_ssize_t indexed = 0, ellipses = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = PyTuple_GetItem(key, i);
        if (!is_basic(item)) Py_RETURN_NONE;
        ellipses += item == Py_Ellipsis;
        indexed += item != Py_Ellipsis && item != Py_None;
    }
    if (ellipses > 1) return PyErr_Format(PyExc_IndexError, "an index can have only one ellipsis");
    if (indexed > of->array.rank)
        return PyErr_Format(PyExc_IndexError, "too many indices: %zd for an array of %d axes",
                            indexed, of->array.rank);

    ndcl_array view = of->array;
    int axis = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *item = PyTuple_GetItem(key, i);
        if (item == Py_Ellipsis)
            axis += of->array.rank - (int)indexed;
        else if (!apply_item(&view, &axis, item))
            return NULL;
    }
    return wrap_view(of, view);
}

FUNCTION(index)
{
    array_object *of;
    PyObject *key;
    PARSE("O!O!", array_class, &of, &PyTuple_Type, &key);
    return view_at(of, key);
}

PyObject *get_item(PyObject *array, PyObject *key)
{
    PyObject *items = PyTuple_Check(key) ? Py_NewRef(key) : PyTuple_Pack(1, key);
    if (!items) return NULL;
    PyObject *result = view_at((array_object *)array, items);
    if (result == Py_None) {
        Py_DECREF(result);
        result = PyObject_CallMethod(array, "_get_item", "(O)", items);
    }
    Py_DECREF(items);
    return result;
}

PyMethodDef view_functions[] = {
    LIST(flip),
    LIST(permute),
    LIST(expand_dims),
    LIST(squeeze),
    LIST(moveaxis),
    LIST(rot90),
    LIST(broadcast),
    LIST(reshape),
    LIST(can_reshape),
    LIST(diagonal),
    LIST(sliding_windows),
    LIST(index),
    {0},
};
