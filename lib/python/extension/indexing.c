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

FUNCTION(gather)
{
    target to;
    ndcl_array source;
    PyObject *tuple;
    ndcl_axes axes;
    PARSE("O&O&O!O&", to_target, &to, to_operand, &source, &PyTuple_Type, &tuple, to_axes, &axes);
    operand_list indices;
    if (!read_operands(tuple, &indices)) return NULL;
    PyObject *result =
        RUN(&to, ndcl_gather(to.stream, to.array, source, indices.count, indices.at, axes, NULL));
    end_operands(&indices);
    return result;
}

FUNCTION(scatter)
{
    target to;
    ndcl_array values;
    PyObject *tuple;
    ndcl_axes axes;
    PARSE("O&O&O!O&", to_target, &to, to_operand, &values, &PyTuple_Type, &tuple, to_axes, &axes);
    operand_list indices;
    if (!read_operands(tuple, &indices)) return NULL;
    PyObject *result =
        RUN(&to, ndcl_scatter(to.stream, to.array, indices.count, indices.at, values, axes, NULL));
    end_operands(&indices);
    return result;
}

FUNCTION(take_mask)
{
    target to;
    ndcl_array source, mask;
    int axis;
    PARSE("O&O&O&i", to_target, &to, to_operand, &source, to_operand, &mask, &axis);
    return RUN(&to, ndcl_take_mask(to.stream, &to.made, source, mask, axis));
}

FUNCTION(put_mask)
{
    target to;
    ndcl_array values, mask;
    int axis;
    PARSE("O&O&O&i", to_target, &to, to_operand, &values, to_operand, &mask, &axis);
    return RUN(&to, ndcl_put_mask(to.stream, to.array, mask, values, axis));
}

FUNCTION(nonzero)
{
    target to;
    ndcl_array source;
    PARSE("O&O&", to_target, &to, to_operand, &source);
    return RUN(&to, ndcl_nonzero(to.stream, &to.made, source));
}

PyMethodDef index_functions[] = {
    LIST(take_along_axis), LIST(gather),  LIST(scatter), LIST(take_mask),
    LIST(put_mask),        LIST(nonzero), {0},
};
