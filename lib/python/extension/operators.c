// The usual elementwise call, which passes through no Python code. That halves its cost.
#include "python/extension/binding.h"

#include <ndcl_math.h>

enum { MOST_INPUTS = 3 };

// The first array, if all the inputs are arrays or Python's own real numbers.
static array_object *find_array(int count, PyObject *const *inputs)
{
    array_object *first = NULL;
    while (count--) {
        if (PyFloat_CheckExact(inputs[count]) || PyLong_CheckExact(inputs[count])) continue;
        if (!PyObject_TypeCheck(inputs[count], array_class)) return NULL;
        first = (array_object *)inputs[count];
    }
    return first;
}

// It gives NotImplemented if the package must convert an input, or knows better why one is wrong.
static PyObject *try_directly(int function, int count, PyObject *const *inputs, PyObject *out)
{
    array_object *first = find_array(count, inputs);
    if (!first) return Py_NewRef(Py_NotImplemented);

    target to;
    ndcl_array operands[MOST_INPUTS];
    bool is_read = to_target(out ? out : &first->device->head, &to);
    for (int i = 0; is_read && i < count; i++)
        is_read = to_operand(inputs[i], &operands[i]);
    PyObject *result = is_read ? RUN(&to, ndcl_apply(to.stream, to.array, (ndcl_function)function,
                                                     count, operands, NULL))
                               : NULL;
    if (result ||
        !(PyErr_ExceptionMatches(PyExc_OverflowError) || PyErr_ExceptionMatches(PyExc_TypeError)))
        return result;
    PyErr_Clear();
    return Py_NewRef(Py_NotImplemented);
}

FUNCTION(try_directly)
{
    int function;
    PyObject *inputs[MOST_INPUTS];
    PARSE("iO|OO", &function, &inputs[0], &inputs[1], &inputs[2]);
    return try_directly(function, (int)PyTuple_Size(arguments) - 1, inputs, NULL);
}

PyMethodDef operator_functions[] = {LIST(try_directly), {0}};

static PyObject *operate(ndcl_function function, PyObject *x, PyObject *y, PyObject *out)
{
    PyObject *result = try_directly((int)function, 2, (PyObject *[]){x, y}, out);
    if (result != Py_NotImplemented) return result;
    Py_DECREF(result);
    return PyObject_CallMethod(PyObject_TypeCheck(x, array_class) ? x : y, "_operate", "i(OO)O",
                               function, x, y, out ? out : Py_None);
}

#define OPERATOR(name, function)                                                                   \
    static PyObject *plain_##name(PyObject *x, PyObject *y)                                        \
    {                                                                                              \
        return operate(function, x, y, NULL);                                                      \
    }                                                                                              \
    static PyObject *in_place_##name(PyObject *x, PyObject *y)                                     \
    {                                                                                              \
        return operate(function, x, y, x);                                                         \
    }

OPERATOR(add, NDCL_ADD)
OPERATOR(subtract, NDCL_SUBTRACT)
OPERATOR(multiply, NDCL_MULTIPLY)
OPERATOR(true_divide, NDCL_DIVIDE)
OPERATOR(floor_divide, NDCL_FLOOR_DIVIDE)
OPERATOR(remainder, NDCL_REMAINDER)
OPERATOR(and, NDCL_BITWISE_AND)
OPERATOR(or, NDCL_BITWISE_OR)
OPERATOR(xor, NDCL_BITWISE_XOR)
OPERATOR(lshift, NDCL_LEFT_SHIFT)
OPERATOR(rshift, NDCL_RIGHT_SHIFT)

static PyObject *compare(PyObject *x, PyObject *y, int comparison)
{
    static const ndcl_function functions[] = {
        [Py_LT] = NDCL_LESS,      [Py_LE] = NDCL_LESS_EQUAL, [Py_EQ] = NDCL_EQUAL,
        [Py_NE] = NDCL_NOT_EQUAL, [Py_GT] = NDCL_GREATER,    [Py_GE] = NDCL_GREATER_EQUAL,
    };
    return operate(functions[comparison], x, y, NULL);
}

// clang-format off
#define SLOTS(name) {Py_nb_##name, plain_##name}, {Py_nb_inplace_##name, in_place_##name}
// clang-format on

PyType_Spec operators_spec = {
    .name = "ndcl._core.Operators",
    .flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION,
    .slots = (PyType_Slot[]){SLOTS(add),
                             SLOTS(subtract),
                             SLOTS(multiply),
                             SLOTS(true_divide),
                             SLOTS(floor_divide),
                             SLOTS(remainder),
                             SLOTS(and),
                             SLOTS(or),
                             SLOTS(xor),
                             SLOTS(lshift),
                             SLOTS(rshift),
                             {Py_tp_richcompare, compare},
                             {0}},
};
