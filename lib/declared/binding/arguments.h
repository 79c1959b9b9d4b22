// Checking the arguments of a declared kernel, whatever its family, and packing them for a launch.
#pragma once

#include "call/call.h"
#include "declared/parsing/definition.h"

// An operand with no memory is a scalar, a host array, or a request for a new array.
typedef struct {
    const ndcl_kernel *kernel;
    operand of[MAX_PARAMETERS];
    signature program;
    ndcl_shape shape; // That the mapped parameters are broadcast to.
    uint64_t block[MAX_ARGUMENT_WORDS];
    operand deferred[MAX_PARAMETERS]; // Outputs that go through a temporary array.
    buffer *report;                   // If the kernel checks bounds.
} argument_list;

// Begins a user's call of a kernel, which must be of that family. Later failures name the kernel.
ndcl_status take_arguments(op_call *call, argument_list *list, const ndcl_kernel *kernel,
                           const program_family *family, int count, const ndcl_array *arguments);

// Binds the generic types, finds the shape, allocates new outputs, sets aside the inputs that an
// output overlaps, and fills the argument block. The result of a reduction is left to the caller.
ndcl_status bind_arguments(op_call *call, argument_list *list);

// The same, where the caller has chosen the list's program and vouches for the arguments' types.
ndcl_status bind_to_program(op_call *call, argument_list *list);

// The strides of a mapped parameter, along the axes of the list's shape.
void broadcast_strides(const argument_list *list, int n, int64_t strides[NDCL_MAX_RANK]);

// The most that an index along whole axes adds to any argument's offset.
int64_t whole_reach(const argument_list *list);

buffer_list list_buffers(const argument_list *list);

// After the last launch. Fails if a checked kernel went out of bounds.
ndcl_status deliver_outputs(op_call *call, const argument_list *list);
