// Putting a planned launch on a stream.
#ifndef NDCL_RUNTIME_ENQUEUE_H
#define NDCL_RUNTIME_ENQUEUE_H

#include "plan/launch.h"
#include "runtime/stream.h"

// The kernel's buffer arguments in order. One that the launch does not touch may be null.
typedef struct {
    const buffer *at[MAX_KERNEL_BUFFERS];
} buffer_list;

ndcl_status enqueue_plan(stream_state *stream, const launch_plan *plan, buffer_list buffers);

// Launches that CLBlast has planned for one of its programs.
ndcl_status enqueue_recording(stream_state *stream, program *loaded, const recording *launches,
                              buffer_list buffers);

#endif
