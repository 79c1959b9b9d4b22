// The executor. An operation adds steps, which loads their programs, and they are launched when its
// call ends. So a call that lacks a program has launched nothing.
#pragma once

#include "device/step.h"
#include "program/launch.h"
#include "runtime/streams/stream.h"

// The kernel's buffer arguments in order. One that the launch does not touch may be null.
typedef struct {
    const buffer *at[MAX_KERNEL_BUFFERS];
} buffer_list;

// Steps lie end to end, in `room` until that is full. Past 16 MiB they are launched early.
typedef struct {
    unsigned char *bytes;
    size_t used, capacity;
    _Alignas(kernel_step) unsigned char room[8 * sizeof(kernel_step)];
} step_list;

void begin_steps(step_list *steps);

// Drops any that were not launched.
void end_steps(step_list *steps);

// Fails if the program computes in f64 and the device cannot.
ndcl_status check_precision(const stream_state *stream, signature id);

// The buffers must be held until the steps are launched.
ndcl_status add_planned_step(step_list *steps, stream_state *stream, const launch_plan *plan,
                             const buffer_list *buffers);

// For a kernel that no plan describes. `touched_bytes` is for the message if the device is full.
ndcl_status add_ready_step(step_list *steps, stream_state *stream, program *owner,
                           const kernel_step *ready, int64_t touched_bytes);

// Launches the steps in order, and empties the list whether or not that succeeds.
ndcl_status launch_steps(step_list *steps, stream_state *stream);
