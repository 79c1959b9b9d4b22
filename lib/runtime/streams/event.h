// Points in a stream's work, and waiting for them.
#pragma once

#include "runtime/streams/stream.h"

struct event_state {
    cl_event command;
    cl_context context;
    cl_command_queue queue; // Held, to outlive its stream. Null for a user event.
    cl_device_id clock;     // The device that times it, if one does.
    bool is_on_gpu;         // False if that is not known.
};

// Fails for null, for a destroyed event, and in a forked process.
ndcl_status resolve_event(const char *name, const ndcl_event *handle, event_state **event);

// The event takes a reference of its own to `command`, and sees to it that it will run.
ndcl_status create_event(cl_event command, bool is_timed, bool is_on_gpu, ndcl_event **created);

// Holds the later work of `stream` back until what is queued on `earlier` has finished.
ndcl_status follow_stream(stream_state *stream, stream_state *earlier);

// It marks only what has been queued, and no call that a scope holds back.
ndcl_status record_event(stream_state *stream, ndcl_event **event, const ndcl_event_options *given);

ndcl_status query_event(const event_state *event, bool *is_done);
