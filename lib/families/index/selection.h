// A selection is the elements of an array that arrays of indices pick, as in `a[i, :, j]`.
#pragma once

#include "call/call.h"
#include "view/axes.h"

#include <ndcl_index.h>

// A public call's arguments that concern indices, not yet checked.
typedef struct {
    const char *function;
    int count;
    const ndcl_array *indices;
    ndcl_axes axes;
    bool is_along; // The one array has an index for each line along its axis.
    const ndcl_index_options *options;
} index_arguments;

typedef struct {
    const char *function;
    ndcl_index_mode mode;
    operand array;

    // The array in the selection's shape, as if every index were zero.
    ndcl_array frame;
    axis_set positions; // The frame's axes that indices vary along. The others make up a slice.
    axis_set keyed;     // The array's axes that are not a slice's.

    int count;
    int axis[NDCL_MAX_RANK];
    operand indices[NDCL_MAX_RANK]; // In the frame's shape.
} selection;

// Completes a selection that has its array, count, axes and indices, each in its own shape.
ndcl_status frame_selection(selection *chosen, bool is_along);

// Checks the arguments against an array that the call has taken. Any operand may be on the host.
ndcl_status take_selection(op_call *call, const index_arguments *given, const operand *array,
                           selection *chosen);

ndcl_status bring_selection_to_device(op_call *call, selection *chosen);
