// What histograms and bincount share.
#pragma once

#include "call/call.h"
#include "families/count/plan.h"

typedef struct {
    operand source, weights, target;
    bool is_weighted;
    const buffer *edges;
    bin_finder finder;
    bool checks_edges;
    index_range range;
} count_job;

// Each may be a host array, and `weights` may be unset. The sets of classes are those allowed.
ndcl_status take_counted(op_call *call, count_job *job, const ndcl_array *source,
                         int source_classes, const ndcl_array *weights, int weight_classes);

// Brings the operands to the device, and adds the steps. The target may overlap any of them.
ndcl_status run_count(op_call *call, count_job *job);
