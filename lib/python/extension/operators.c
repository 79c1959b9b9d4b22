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
    if (function == NDCL_POWER && count == 2 && PyLong_CheckExact(inputs[1])) {
        const long exponent = PyLong_AsLongAndOverflow(inputs[1], &(int){0});
        if (exponent < 0) return Py_NewRef(Py_NotImplemented);
        // A kernel takes an exponent as an argument, and so has to test it for each element.
        if (exponent == 2 && first->array.type != NDCL_BOOL) function = NDCL_SQUARE, count = 1;
    }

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

// Takes a function and then its inputs. Unlike FUNCTION, it needs no tuple to be made and parsed.
static PyObject *py_try_directly(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                                 Py_ssize_t count)
{
    if (count < 2 || count > 1 + MOST_INPUTS) return Py_NewRef(Py_NotImplemented);
    const long function = PyLong_AsLong(arguments[0]);
    return function < 0 ? NULL : try_directly((int)function, (int)count - 1, arguments + 1, NULL);
}

PyMethodDef operator_functions[] = {
    {"try_directly", (PyCFunction)(void (*)(void))py_try_directly, METH_FASTCALL, NULL},
    {0},
};

// `y` is null for a unary operator, and `out` for a new result.
static PyObject *operate(ndcl_function function, PyObject *x, PyObject *y, PyObject *out)
{
    PyObject *result = try_directly((int)function, y ? 2 : 1, (PyObject *[]){x, y}, out);
    if (result != Py_NotImplemented) return result;
    Py_DECREF(result);
    return PyObject_CallMethod(PyObject_TypeCheck(x, array_class) ? x : y, "_operate", "iNO",
                               function, PyTuple_Pack(y ? 2 : 1, x, y), out ? out : Py_None);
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

static PyObject *plain_power(PyObject *x, PyObject *y, PyObject *modulus)
{
    return modulus == Py_None ? operate(NDCL_POWER, x, y, NULL) : Py_NewRef(Py_NotImplemented);
}

static PyObject *in_place_power(PyObject *x, PyObject *y, PyObject *Py_UNUSED(modulus))
{
    return operate(NDCL_POWER, x, y, x);
}

#define UNARY_OPERATOR(name, function)                                                             \
    static PyObject *name(PyObject *x)                                                             \
    {                                                                                              \
        return operate(function, x, NULL, NULL);                                                   \
    }

UNARY_OPERATOR(positive, NDCL_POSITIVE)
UNARY_OPERATOR(negative, NDCL_NEGATIVE)
UNARY_OPERATOR(absolute, NDCL_ABSOLUTE)
UNARY_OPERATOR(invert, NDCL_INVERT)

static PyObject *compare(PyObject *x, PyObject *y, int comparison)
{
    static const ndcl_function functions[] = {
        [Py_LT] = NDCL_LESS,      [Py_LE] = NDCL_LESS_EQUAL, [Py_EQ] = NDCL_EQUAL,
        [Py_NE] = NDCL_NOT_EQUAL, [Py_GT] = NDCL_GREATER,    [Py_GE] = NDCL_GREATER_EQUAL,
    };
    return operate(functions[comparison], x, y, NULL);
}

// With this an array is a sequence, which `reversed` takes, and so does a parameter for a shape.
static PyObject *get_element(PyObject *x, Py_ssize_t position)
{
    PyObject *key = PyLong_FromSsize_t(position);
    PyObject *element = key ? get_item(x, key) : NULL;
    Py_XDECREF(key);
    return element;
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
                             SLOTS(power),
                             {Py_nb_positive, positive},
                             {Py_nb_negative, negative},
                             {Py_nb_absolute, absolute},
                             {Py_nb_invert, invert},
                             {Py_mp_subscript, get_item},
                             {Py_sq_item, get_element},
                             {Py_tp_richcompare, compare},
                             {0}},
};
