#include "python/extension/binding.h"

#include <ndcl_sort.h>

FUNCTION(histogram)
{
    target to;
    ndcl_array source, weights;
    long long bins;
    double low, high;
    PARSE("O&O&LddO&", to_target, &to, to_operand, &source, &bins, &low, &high, to_operand,
          &weights);
    return RUN(&to, ndcl_histogram(to.stream, to.array, source, bins, low, high, weights));
}

FUNCTION(histogram_with_edges)
{
    target to;
    ndcl_array source, edges, weights;
    PARSE("O&O&O&O&", to_target, &to, to_operand, &source, to_operand, &edges, to_operand,
          &weights);
    return RUN(&to, ndcl_histogram_with_edges(to.stream, to.array, source, edges, weights));
}

FUNCTION(bincount)
{
    target to;
    ndcl_array source, weights;
    long long min_length;
    PARSE("O&O&LO&", to_target, &to, to_operand, &source, &min_length, to_operand, &weights);
    return RUN_WAITING(&to, ndcl_bincount(to.stream, to.array, source, min_length, weights));
}

PyMethodDef count_functions[] = {LIST(histogram), LIST(histogram_with_edges), LIST(bincount), {0}};
