// One call of an operation: its checked operands, the buffers that it holds, and its steps.
#pragma once

#include "call/steps.h"
#include "view/array.h"

typedef struct {
    ndcl_array view;
    buffer *memory;
} operand;

// A call that holds more buffers than this lists them on the heap.
enum { USUAL_HELD = 4 * NDCL_MAX_PARAMETERS + 16, MAX_RESULTS = NDCL_MAX_PARAMETERS };

typedef struct {
    ndcl_stream *handle;
    stream_state *stream;
    scope_state *scope;  // Null unless the handle is a scope's.
    const char *held_as; // The public function, if the scope holds its work back: see call/hold.h.
    ndcl_status refusal; // Why there is no stream, if there is none.
    const char *subject; // Named in a failure instead of the public function, unless it is null.
    buffer **held;       // In the order in which they were taken.
    int held_count, held_capacity;
    int result_count;
    bool may_find_strays;
    buffer *usual_held[USUAL_HELD];
    struct {
        ndcl_array *destination;
        ndcl_array owner;
    } results[MAX_RESULTS];
    step_list steps;
} op_call;

ndcl_status begin_call(op_call *call, ndcl_stream *stream);

// If the call has succeeded so far, launches its steps and hands new arrays to the caller. Lets go
// of everything else.
ndcl_status end_call(op_call *call, const char *function, ndcl_status status);

// The whole of a public operation: begins the call, evaluates `work` if that succeeds, and ends it.
#define RUN_CALL(call, stream, work)                                                               \
    end_call(call, __func__, begin_call(call, stream) ? (call)->refusal : (work))

// For a call that has no stream. The caller releases the buffer.
ndcl_status borrow_buffer(const char *name, const ndcl_array *view, buffer **borrowed);

// Runs the calls that scopes hold back, as far as this use of the buffer needs. `call` may be null.
ndcl_status settle_buffer(const char *name, buffer *used, intent use, const op_call *call);

// Only a layout that the caller wrote out can fail this.
ndcl_status check_within_buffer(const char *name, const operand *checked);

ndcl_status take_input(op_call *call, const char *name, const ndcl_array *view, operand *input);

// One of a list, which a failure names as in "terms[3]".
ndcl_status take_listed(op_call *call, const char *name, const ndcl_array *views, int index,
                        operand *input);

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

// A constant table, from the device's cache of those.
ndcl_status take_table(op_call *call, const table_recipe *recipe, buffer **table);

// For a kernel that checks indices: see runtime/streams/strays.h.
ndcl_status take_stray_report(op_call *call, const buffer **report);

// Makes `*destination` an owner of the array, if the call succeeds.
ndcl_status hand_over(op_call *call, const operand *array, ndcl_array *destination);

// Whether they may share an element, and whether they must. They need not have one buffer.
bool operands_overlap(const operand *a, const operand *b);
bool operands_collide(const operand *a, const operand *b);

// Loads the plan's program, and adds its launch to the call.
static inline ndcl_status add_step(op_call *call, const launch_plan *plan, buffer_list buffers)
{
    return add_planned_step(&call->steps, call->stream, plan, &buffers);
}

// Only loads the program, so that no later call of another shape has to.
ndcl_status add_idle_step(op_call *call, signature id);

// Launches the steps so far. It must come before a transfer, an event or a wait within the call.
static inline ndcl_status run_steps(op_call *call)
{
    return launch_steps(&call->steps, call->stream);
}

// The same, and then lets go of all but the first `kept` buffers, for a loop to take them again.
ndcl_status run_and_let_go(op_call *call, int kept);
