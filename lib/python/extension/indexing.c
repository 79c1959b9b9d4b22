#include "python/extension/binding.h"

#include <ndcl_index.h>

FUNCTION(take_along_axis)
{
    target to;
    ndcl_array source, indices;
    int axis;
    PARSE("O&O&O&i", to_target, &to, to_operand, &source, to_operand, &indices, &axis);
    return RUN(&to, ndcl_take_along_axis(to.stream, to.array, source, indices, axis, NULL));
}

FUNCTION(put_along_axis)
{
    target to;
    ndcl_array indices, values;
    int axis;
    PARSE("O&O&O&i", to_target, &to, to_operand, &indices, to_operand, &values, &axis);
    return RUN(&to, ndcl_put_along_axis(to.stream, to.array, indices, values, axis, NULL));
}

FUNCTION(gather)
{
    target to;
    ndcl_array source;
    PyObject *tuple;
    ndcl_axes axes;
    ndcl_index_options options = {.size = sizeof options};
    PARSE("O&O&O!O&|i", to_target, &to, to_operand, &source, &PyTuple_Type, &tuple, to_axes, &axes,
          &options.mode);
    operand_list indices;
    if (!read_operands(tuple, &indices)) return NULL;
    PyObject *result = RUN(
        &to, ndcl_gather(to.stream, to.array, source, indices.count, indices.at, axes, &options));
    end_operands(&indices);
    return result;
}

// With a reduction, it combines the values with the elements.
FUNCTION(scatter)
{
    target to;
    ndcl_array values;
    PyObject *tuple;
    ndcl_axes axes;
    int reduction = 0;
    PARSE("O&O&O!O&|i", to_target, &to, to_operand, &values, &PyTuple_Type, &tuple, to_axes, &axes,
          &reduction);
    operand_list indices;
    if (!read_operands(tuple, &indices)) return NULL;
    PyObject *result =
        RUN(&to, reduction ? ndcl_reduce_at(to.stream, to.array, (ndcl_reduction)reduction,
                                            indices.count, indices.at, values, axes, NULL)
                           : ndcl_scatter(to.stream, to.array, indices.count, indices.at, values,
                                          axes, NULL));
    end_operands(&indices);
    return result;
}

FUNCTION(take_mask)
{
    target to;
    ndcl_array source, mask;
    int axis;
    PARSE("O&O&O&i", to_target, &to, to_operand, &source, to_operand, &mask, &axis);
    return RUN_WAITING(&to, ndcl_take_mask(to.stream, &to.made, source, mask, axis));
}

FUNCTION(put_mask)
{
    target to;
    ndcl_array values, mask;
    int axis;
    PARSE("O&O&O&i", to_target, &to, to_operand, &values, to_operand, &mask, &axis);
    if (ndcl_count(values) > 1) expect_wait();
    return RUN(&to, ndcl_put_mask(to.stream, to.array, mask, values, axis));
}

FUNCTION(nonzero)
{
    target to;
    ndcl_array source;
    int by_element = false;
    PARSE("O&O&|p", to_target, &to, to_operand, &source, &by_element);
    return RUN_WAITING(&to,
                       (by_element ? ndcl_argwhere : ndcl_nonzero)(to.stream, &to.made, source));
}

PyMethodDef index_functions[] = {
    LIST(take_along_axis), LIST(gather),  LIST(scatter),        LIST(take_mask),
    LIST(put_mask),        LIST(nonzero), LIST(put_along_axis), {0},
};
