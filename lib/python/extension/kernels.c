#include "python/extension/binding.h"

#include <ndcl_kernel.h>

static const char kernel_name[] = "ndcl_kernel";

int to_kernel(PyObject *object, void *address)
{
    return (*(const ndcl_kernel **)address = PyCapsule_GetPointer(object, kernel_name)) != NULL;
}

// What every kind of definition is given, and makes.
typedef struct {
    const char *declaration, *body;
    ndcl_kernel_options options;
    const ndcl_kernel *kernel;
} definition;

static int to_definition(PyObject *object, void *address)
{
    definition *it = address;
    it->options = (ndcl_kernel_options){.size = sizeof it->options};
    return PyArg_Parse(object, "(sszp)", &it->declaration, &it->body, &it->options.preamble,
                       &it->options.check_bounds);
}

// A kernel lasts as long as the process, so its capsule frees nothing.
static PyObject *wrap_kernel(const definition *it, ndcl_status status)
{
    return status ? raise_status(status) : PyCapsule_New((void *)it->kernel, kernel_name, NULL);
}

FUNCTION(define_map)
{
    definition it;
    PARSE("O&", to_definition, &it);
    return wrap_kernel(&it, ndcl_define_map(&it.kernel, it.declaration, it.body, &it.options));
}

FUNCTION(define_reduction)
{
    definition it;
    const char *combine, *identity;
    PARSE("O&ss", to_definition, &it, &combine, &identity);
    return wrap_kernel(&it, ndcl_define_reduction(&it.kernel, it.declaration, it.body, combine,
                                                  identity, &it.options));
}

FUNCTION(define_search)
{
    definition it;
    PARSE("O&", to_definition, &it);
    return wrap_kernel(&it, ndcl_define_search(&it.kernel, it.declaration, it.body, &it.options));
}

FUNCTION(define_raw)
{
    definition it;
    ndcl_shape group;
    PARSE("O&O&", to_definition, &it, to_shape, &group);
    return wrap_kernel(&it,
                       ndcl_define_raw(&it.kernel, it.declaration, it.body, group, &it.options));
}

FUNCTION(argument_role)
{
    const ndcl_kernel *kernel;
    int index;
    PARSE("O&i", to_kernel, &kernel, &index);
    return PyLong_FromLong(ndcl_argument_role(kernel, index));
}

typedef struct {
    const ndcl_kernel *kernel;
    int count;
    ndcl_array arguments[NDCL_MAX_PARAMETERS], made[NDCL_MAX_PARAMETERS];
} kernel_call;

// From a kernel and a tuple of its arguments. One that is written is given as a target is.
static int to_call(PyObject *object, void *address)
{
    kernel_call *call = address;
    PyObject *tuple;
    if (!PyArg_Parse(object, "(O&O!)", to_kernel, &call->kernel, &PyTuple_Type, &tuple)) return 0;
    for (call->count = 0; ndcl_argument_role(call->kernel, call->count); call->count++) {
        const ndcl_role role = ndcl_argument_role(call->kernel, call->count);
        ndcl_array *argument = &call->arguments[call->count], *made = &call->made[call->count];
        PyObject *given = PyTuple_GetItem(tuple, call->count);
        made->kind = NDCL_KIND_UNSET;
        if (!given) return 0;
        if (role == NDCL_ROLE_OUT || role == NDCL_ROLE_INOUT) {
            target to;
            if (!to_target(given, &to)) return 0;
            *argument = to.array;
            if (!to.given) argument->payload.result = made;
        } else if (!to_carried(given, argument)) {
            return 0;
        }
    }
    return 1;
}

// These four give a list of None and the new arrays.

FUNCTION(call_map)
{
    target on;
    kernel_call call;
    PARSE("O&O&", to_target, &on, to_call, &call);
    PyObject *none = RUN(&on, ndcl_call(on.stream, call.kernel, call.count, call.arguments));
    return list_results(&on, none, call.count, call.made);
}

FUNCTION(call_reduction)
{
    target on;
    kernel_call call;
    ndcl_axes axes;
    ndcl_reduce_options options = {.size = sizeof options};
    PARSE("O&O&O&p", to_target, &on, to_call, &call, to_axes, &axes, &options.keep_axes);
    PyObject *none = RUN(&on, ndcl_call_reduction(on.stream, call.kernel, call.count,
                                                  call.arguments, axes, &options));
    return list_results(&on, none, call.count, call.made);
}

FUNCTION(call_search)
{
    target on;
    kernel_call call;
    ndcl_axes axes;
    ndcl_find_options options = {.size = sizeof options};
    PARSE("O&O&O&pp", to_target, &on, to_call, &call, to_axes, &axes, &options.keep_axes,
          &options.last);
    PyObject *none = RUN(
        &on, ndcl_call_search(on.stream, call.kernel, call.count, call.arguments, axes, &options));
    return list_results(&on, none, call.count, call.made);
}

FUNCTION(call_raw)
{
    target on;
    kernel_call call;
    ndcl_shape grid;
    PARSE("O&O&O&", to_target, &on, to_call, &call, to_shape, &grid);
    PyObject *none =
        RUN(&on, ndcl_call_raw(on.stream, call.kernel, call.count, call.arguments, grid));
    return list_results(&on, none, call.count, call.made);
}

PyMethodDef kernel_functions[] = {
    LIST(define_map),     LIST(define_reduction),
    LIST(define_search),  LIST(define_raw),
    LIST(argument_role),  LIST(call_map),
    LIST(call_reduction), LIST(call_search),
    LIST(call_raw),       {0},
};
