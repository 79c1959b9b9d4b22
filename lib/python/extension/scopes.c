#include "python/extension/binding.h"

#include <ndcl_scope.h>

typedef struct open_scope {
    const work_queue *queue;
    ndcl_stream *stream;
    const struct open_scope *outer;
} open_scope;

static _Thread_local const open_scope *innermost;

ndcl_stream *scope_or_stream(const work_queue *queue)
{
    const open_scope *scope = innermost;
    while (scope && scope->queue != queue)
        scope = scope->outer;
    return scope ? scope->stream : queue->handle;
}

bool is_in_any_scope(void)
{
    return innermost;
}

// Python's objects own the arrays, so the scope keeps none: it computes those that are still alive.
FUNCTION(call_in_scope)
{
    target to;
    PyObject *function, *positional, *keywords;
    PARSE("O&OO!O!", to_target, &to, &function, &PyTuple_Type, &positional, &PyDict_Type,
          &keywords);
    open_scope scope = {to.queue, .outer = innermost};
    ndcl_status status = ndcl_begin_scope(to.stream, &scope.stream, NULL);
    if (status) return raise_status(status);

    innermost = &scope;
    PyObject *result = PyObject_Call(function, positional, keywords);
    innermost = scope.outer;

    status = UNLOCKED(&to.thread, ndcl_end_scope(scope.stream, NDCL_KEEP_NONE));
    to.queue->queued++;
    if (!result || !status) return result;
    raise_status(status);
    Py_DECREF(result);
    return NULL;
}

PyMethodDef scope_functions[] = {LIST(call_in_scope), {0}};
