// The steps that top-k and quantiles share.
#pragma once

#include "call/call.h"
#include "families/select/plan.h"

// The kernels' buffers. The first three are numbered as the columns of strides are.
enum { RECORDS_BUFFER = COLUMNS, CHUNKS_BUFFER, CANDIDATES_BUFFER };

// A destination, and where the kernels write: the same, unless its type or an overlap forbids it.
typedef struct {
    operand target, written;
} select_output;

ndcl_status take_result(op_call *call, const char *name, const ndcl_array *destination,
                        const result_spec *result, const operand *source, select_output *out);
ndcl_status deliver_result(op_call *call, const select_output *out);

// A temporary of that shape whose lines over `axes` are contiguous. Its other axes lie in memory as
// those of `model` do.
ndcl_status take_lines(op_call *call, int type, ndcl_shape shape, axis_set axes,
                       const ndcl_array *model, operand *lines);

// Replaces the array with such a copy.
ndcl_status pack_lines(op_call *call, operand *array, axis_set axes);

// So that one call loads all that another shape could need.
ndcl_status load_ahead(op_call *call, signature id);
ndcl_status load_sort(op_call *call, int type, bool with_indices);

ndcl_status take_selection_scratch(op_call *call, const select_plan *plan, buffer_list *buffers);
ndcl_status add_selection(op_call *call, const select_plan *plan, buffer_list buffers);
