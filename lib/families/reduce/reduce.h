// What scans, searches and users' kernels share with the reductions.
#pragma once

#include "call/call.h"
#include "families/reduce/plan.h"

typedef struct {
    int operation;
    operand source;
    axis_set axes;
    bool keeps_axes;
    int type;                  // Of the result, as the caller sees it.
    const operand *thresholds; // Null, or of the source's shape and type.
    operator_arguments arguments;
} reduction_job;

ndcl_shape reduced_shape(const reduction_job *job);

// The strides of a result of that shape, along the source's axes.
void align_strides(const reduction_job *job, const ndcl_array *result, int64_t *strides);

// `partials` is the place of their buffer in the list. A larger one is put there if it is needed.
ndcl_status launch_pass(op_call *call, const reduce_plan *plan, buffer_list *buffers, int partials);

// Every pass of a request. The buffers are the result's and the source's.
ndcl_status launch_passes(op_call *call, const reduce_request *request, buffer_list buffers);

// How many elements go into each result.
int64_t reduced_count(const reduction_job *job);

// Whether elements of type `input` may be converted to the type that the options ask for.
ndcl_status check_conversion(int input, int asked);

// Checks or allocates the destinations, and launches the job. `values` may be null.
ndcl_status run_reduction(op_call *call, const reduction_job *job, const ndcl_array *destination,
                          const ndcl_array *values);
