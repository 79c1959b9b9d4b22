// Stacking, as joining along a new axis.
#include "families/copy/copy.h"

#include <stdlib.h>

static ndcl_status check_sources(op_call *call, int count, const ndcl_array *sources, int axis)
{
    if (count < 1)
        return FAIL(NDCL_ERROR_ARGUMENT, "count is %d, but there must be a source", count);
    TRY(check_pointer("sources", sources));
    for (int i = 0; i < count; i++) {
        TRY(take_listed(call, "sources", sources, i, &(operand){0}));
        const ndcl_shape shape = ndcl_shape_of(sources[0]);
        if (!has_shape(&sources[i], &shape))
            return FAIL(NDCL_ERROR_SHAPE, "sources[%d] has shape %s, but sources[0] has shape %s",
                        i, format_shape_of(&sources[i]).text, format_shape_of(&sources[0]).text);
    }
    return ndcl_check(ndcl_expand_dims(sources[0], NDCL_AXES(axis)));
}

static ndcl_status stack(op_call *call, const ndcl_array *destination, int count,
                         const ndcl_array *sources, int axis)
{
    TRY(check_sources(call, count, sources, axis));
    ndcl_array *layers = calloc((size_t)count, sizeof *layers);
    if (!layers) return OUT_OF_HOST_MEMORY();
    for (int i = 0; i < count; i++)
        layers[i] = ndcl_expand_dims(sources[i], NDCL_AXES(axis));
    const ndcl_status status = concatenate_views(call, destination, count, layers, axis);
    free(layers);
    return status;
}

ndcl_status ndcl_stack(ndcl_stream *stream, ndcl_array destination, int count,
                       const ndcl_array *sources, int axis)
{
    op_call call;
    return RUN_CALL(&call, stream, stack(&call, &destination, count, sources, axis));
}
