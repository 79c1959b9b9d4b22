// One call of an operation: its checked operands, and the buffers that it holds until it ends.
#ifndef NDCL_OPS_CALL_H
#define NDCL_OPS_CALL_H

#include "runtime/enqueue.h"
#include "view/array.h"

typedef struct {
    ndcl_array view;
    buffer *memory;
} operand;

// An argument of a declared kernel may need a buffer, a copy of it, and scratch to make that. A
// few more serve a reduction and a check of bounds. Longer loops must call drop_latest.
enum { MAX_HELD = 4 * NDCL_MAX_PARAMETERS + 16, MAX_RESULTS = NDCL_MAX_PARAMETERS };

typedef struct {
    stream_state *stream;
    int held_count;
    int result_count;
    buffer *held[MAX_HELD];
    struct {
        ndcl_array *destination;
        ndcl_array owner;
    } results[MAX_RESULTS];
} op_call;

ndcl_status begin_call(op_call *call, ndcl_stream *stream);

// Hands new arrays to the caller if the call succeeded, and lets go of everything else.
ndcl_status end_call(op_call *call, const char *function, ndcl_status status);

// For a call that has no stream. The caller releases the buffer.
ndcl_status borrow_buffer(const char *name, const ndcl_array *view, buffer **borrowed);

// Only a layout that the caller wrote out can fail this.
ndcl_status check_within_buffer(const char *name, const operand *checked);

ndcl_status take_input(op_call *call, const char *name, const ndcl_array *view, operand *input);

// One of a list, which a failure names as in "terms[3]".
ndcl_status take_listed(op_call *call, const char *name, const ndcl_array *views, int index,
                        operand *input);

// Lets go of the buffer that was taken last, before the call ends.
void drop_latest(op_call *call);

// An input that may also be written.
ndcl_status take_writable(op_call *call, const char *name, const ndcl_array *view, operand *output);

// What an operation is about to produce.
typedef struct {
    int type;
    ndcl_shape shape;
    bool casts_freely;
} result_spec;

// Checks a given destination against the result, or allocates a requested one.
ndcl_status take_output(op_call *call, const char *name, const ndcl_array *view,
                        const result_spec *result, operand *output);

// The same for `destination[...] = source`, which broadcasts `*source` to a given destination.
ndcl_status take_assigned(op_call *call, const ndcl_array *destination, ndcl_array *source,
                          bool casts_freely, operand *output);

// The checks of take_output, for a view in the host's memory.
ndcl_status check_host_output(const char *name, const ndcl_array *view, const result_spec *result);

// Both last until the call ends.
ndcl_status take_scratch(op_call *call, int64_t bytes, buffer **scratch);
ndcl_status take_temporary(op_call *call, int type, ndcl_shape shape, operand *temporary);

// With its axes in the same order in memory as those of an array with the strides `model`.
ndcl_status take_temporary_like(op_call *call, int type, ndcl_shape shape, const int64_t *model,
                                operand *temporary);

// Makes `*destination` an owner of the array, if the call succeeds.
ndcl_status hand_over(op_call *call, const operand *array, ndcl_array *destination);

// Whether they may share an element, and whether they must. They need not have one buffer.
bool operands_overlap(const operand *a, const operand *b);
bool operands_collide(const operand *a, const operand *b);

// Fails if the program computes in f64 and the device cannot.
ndcl_status check_precision(const op_call *call, signature id);

#endif
