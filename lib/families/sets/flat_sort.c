#include "families/sets/flat_sort.h"

#include "families/copy/copy.h"
#include "families/sort/sort.h"
#include "transfer/host_input.h"

static operand flattened(operand run)
{
    run.view.shape[0] = element_count(&run.view);
    run.view.strides[0] = 1;
    run.view.rank = 1;
    return run;
}

ndcl_status sort_flat(op_call *call, operand source, int type, operand *sorted, operand *origins)
{
    const buffer *given = source.memory;
    const int64_t length = element_count(&source.view);
    TRY(bring_to_device(call, &source));
    if (source.view.type != type || !is_one_run(&source.view)) TRY(set_aside(call, &source, type));
    *sorted = source = flattened(source);
    if (source.memory == given) TRY(take_temporary(call, type, NDCL_SHAPE(length), sorted));
    if (origins) TRY(take_temporary(call, sort_index_type(length), NDCL_SHAPE(length), origins));
    return sort_operand(call, (sort_request){.direction = ASCENDING}, &source, sorted, origins);
}
