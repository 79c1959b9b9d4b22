#include "python/extension/binding.h"

FUNCTION(upload)
{
    target to;
    ndcl_array host;
    PARSE("O&O&", to_target, &to, to_host, &host);
    return RUN_WAITING(&to, ndcl_upload(to.stream, to.array, host));
}

FUNCTION(download)
{
    ndcl_array host;
    array_object *source;
    PARSE("O&O!", to_host, &host, array_class, &source);
    target on;
    if (!to_target(&source->device->head, &on) || !await_array(&on, source->array)) return NULL;
    const ndcl_status status = UNLOCKED(&on.thread, ndcl_download(on.stream, host, source->array));
    return status ? raise_after_wait(status) : Py_NewRef(Py_None);
}

FUNCTION(copy)
{
    target to;
    ndcl_array source;
    PARSE("O&O&", to_target, &to, to_operand, &source);
    return RUN(&to, ndcl_copy(to.stream, to.array, source));
}

FUNCTION(copy_between)
{
    target to;
    array_object *source;
    PARSE("O&O!", to_target, &to, array_class, &source);
    target from;
    if (!to_target(&source->device->head, &from) || !await_queue(from.queue)) return NULL;
    return RUN_WAITING(&to, ndcl_copy_between(to.stream, to.array, from.stream, source->array));
}

FUNCTION(reverse)
{
    target to;
    ndcl_axes axes;
    PARSE("O&O&", to_target, &to, to_axes, &axes);
    return RUN(&to, ndcl_reverse(to.stream, to.array, axes));
}

// The array takes the view's shape, which other threads must see whole or not at all.
FUNCTION(rearrange)
{
    target to;
    ndcl_array view;
    PARSE("O&O&", to_target, &to, to_operand, &view);
    PyObject *result = RUN(&to, ndcl_rearrange(to.stream, &to.array, view));
    if (result) to.given->array = to.array;
    return result;
}

FUNCTION(roll)
{
    target to;
    ndcl_array source;
    ndcl_axes axes;
    ndcl_shape shifts;
    PARSE("O&O&O&O&", to_target, &to, to_operand, &source, to_axes, &axes, to_shape, &shifts);
    return RUN(&to, ndcl_roll(to.stream, to.array, source, axes, shifts.length));
}

FUNCTION(join)
{
    target to;
    PyObject *tuple;
    int axis, on_new_axis;
    PARSE("O&O!ip", to_target, &to, &PyTuple_Type, &tuple, &axis, &on_new_axis);
    operand_list sources;
    if (!read_operands(tuple, &sources)) return NULL;
    PyObject *result = RUN(&to, (on_new_axis ? ndcl_stack : ndcl_concatenate)(
                                    to.stream, to.array, sources.count, sources.at, axis));
    end_operands(&sources);
    return result;
}

FUNCTION(tile)
{
    target to;
    ndcl_array source;
    ndcl_shape counts;
    PARSE("O&O&O&", to_target, &to, to_operand, &source, to_shape, &counts);
    return RUN(&to, ndcl_tile(to.stream, to.array, source, counts));
}

FUNCTION(repeat)
{
    target to;
    ndcl_array source, counts;
    int axis;
    PARSE("O&O&O&i", to_target, &to, to_operand, &source, to_operand, &counts, &axis);
    if (counts.kind != NDCL_KIND_SCALAR) expect_wait();
    return RUN(&to, ndcl_repeat(to.stream, to.array, source, counts, axis));
}

FUNCTION(pad)
{
    target to;
    ndcl_array source;
    ndcl_shape before, after;
    ndcl_pad_options options = {.size = sizeof options};
    PARSE("O&O&O&O&iO&", to_target, &to, to_operand, &source, to_shape, &before, to_shape, &after,
          &options.mode, to_operand, &options.value);
    int64_t widths[NDCL_MAX_RANK][2];
    for (int axis = 0; axis < NDCL_MAX_RANK; axis++) {
        widths[axis][0] = before.length[axis];
        widths[axis][1] = after.length[axis];
    }
    return RUN(&to, ndcl_pad(to.stream, to.array, source, NDCL_ALL_AXES, *widths, &options));
}

FUNCTION(triangle)
{
    target to;
    ndcl_array source;
    long long offset;
    int is_upper;
    PARSE("O&O&Lp", to_target, &to, to_operand, &source, &offset, &is_upper);
    return RUN(&to, (is_upper ? ndcl_triu : ndcl_tril)(to.stream, to.array, source, offset));
}

PyMethodDef move_functions[] = {
    LIST(upload),  LIST(download),  LIST(copy),   LIST(copy_between), LIST(roll),
    LIST(join),    LIST(tile),      LIST(repeat), LIST(pad),          LIST(triangle),
    LIST(reverse), LIST(rearrange), {0},
};
