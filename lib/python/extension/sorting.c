#include "python/extension/binding.h"

#include <ndcl_sort.h>

FUNCTION(sort)
{
    target to;
    ndcl_array source;
    int axis, gives_indices;
    ndcl_sort_options options = {.size = sizeof options};
    PARSE("O&O&ipp", to_target, &to, to_operand, &source, &axis, &options.descending,
          &gives_indices);
    return RUN(&to, (gives_indices ? ndcl_argsort : ndcl_sort)(to.stream, to.array, source, axis,
                                                               &options));
}

// Without `q`, the median.
FUNCTION(quantile)
{
    target to;
    ndcl_array source, q;
    ndcl_axes axes;
    ndcl_quantile_options options = {.size = sizeof options};
    PARSE("O&O&O&O&ppi", to_target, &to, to_operand, &source, to_carried, &q, to_axes, &axes,
          &options.keep_axes, &options.skip_nan, &options.method);
    if (q.kind == NDCL_KIND_UNSET)
        return RUN(&to, ndcl_median(to.stream, to.array, source, axes, &options));
    return RUN(&to, ndcl_quantile(to.stream, to.array, source, q, axes, &options));
}

// Gives a list of the values, and those of the first indices, inverse and counts that are wanted.
FUNCTION(unique)
{
    enum { EXTRAS = 3 };
    target to;
    ndcl_array source, extras[EXTRAS] = {0};
    int wants[EXTRAS];
    ndcl_unique_options options = {.size = sizeof options};
    PARSE("O&O&pppp", to_target, &to, to_operand, &source, &wants[0], &wants[1], &wants[2],
          &options.distinct_nans);
    options.first_indices = wants[0] ? &extras[0] : NULL;
    options.inverse = wants[1] ? &extras[1] : NULL;
    options.counts = wants[2] ? &extras[2] : NULL;
    PyObject *values = RUN_WAITING(&to, ndcl_unique(to.stream, &to.made, source, &options));
    return list_results(&to, values, EXTRAS, extras);
}

FUNCTION(top_k)
{
    target to;
    ndcl_array source, indices = {0};
    long long count;
    int axis;
    ndcl_top_options options = {.size = sizeof options};
    PARSE("O&O&Lip", to_target, &to, to_operand, &source, &count, &axis, &options.smallest);
    PyObject *values = RUN(
        &to, ndcl_top_k(to.stream, to.array, ndcl_new(&indices), source, count, axis, &options));
    return list_results(&to, values, 1, &indices);
}

FUNCTION(searchsorted)
{
    target to;
    ndcl_array sorted, values;
    ndcl_searchsorted_options options = {.size = sizeof options};
    PARSE("O&O&O&p", to_target, &to, to_operand, &sorted, to_operand, &values, &options.right);
    return RUN(&to, ndcl_searchsorted(to.stream, to.array, sorted, values, &options));
}

FUNCTION(isin)
{
    target to;
    ndcl_array source, members;
    PARSE("O&O&O&", to_target, &to, to_operand, &source, to_operand, &members);
    return RUN(&to, ndcl_isin(to.stream, to.array, source, members));
}

PyMethodDef sort_functions[] = {
    LIST(sort), LIST(quantile), LIST(unique), LIST(searchsorted), LIST(isin), LIST(top_k), {0},
};
