// Where a call runs, what it waits for first, and what it returns.
#include "python/extension/binding.h"

static _Thread_local bool will_wait;

void expect_wait(void)
{
    will_wait = true;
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
    const bool waits = will_wait || to->queue->queued - to->queue->finished >= MOST_CALLS_AHEAD;
    will_wait = false;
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
        if (other->kind != NDCL_KIND_UNSET) append_new(&results, wrap_owner(to->device, other));
    }
    return results;
}
