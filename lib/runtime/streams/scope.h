// What streams and calls know of scopes. The rest is in lib/scope, which needs the operations, and
// so is reached through a table.
#pragma once

#include "base/status.h"
#include "runtime/handles.h"
#include "runtime/memory/pool.h"

typedef struct scope_state {
    stream_state *stream;
    struct scope_state *outer; // Null for a root, which is a scope that is in no other.
    struct scope_state *root;
    bool fuses;
    atomic_int calls;               // Of a root: those made in it so far.
    _Atomic ndcl_status failure;    // The first,
    char message[MESSAGE_CAPACITY]; // and its message.
} scope_state;

// What the caller is about to rely on. Each needs more of the calls that scopes hold back.
typedef enum {
    FOR_DOWNLOAD, // Those that change an array, or read memory that the application can change.
    FOR_WAIT,     // Also those whose results no other call has taken up.
    FOR_EVENT,    // All that may yet be needed.
} reliance;

typedef enum { TO_READ, TO_WRITE } intent;

struct held_work;

typedef struct {
    // Makes the scope answer for an owner's handle.
    ndcl_status (*adopt)(scope_state *scope, uint64_t handle);
    ndcl_status (*hold)(scope_state *scope, const struct held_work *work);
    ndcl_status (*catch_up)(stream_state *stream, reliance reason);
    ndcl_status (*catch_up_all)(device_state *device, reliance reason);
    // Runs the held calls that must come before this use of the buffer. `user` may be null. If its
    // call is to be held back too, its own stream's calls are left alone.
    ndcl_status (*settle)(buffer *used, intent use, stream_state *user, bool is_held);
    // Takes over the reference of an owner that held calls read or write. A failure is their
    // scope's.
    void (*release)(buffer *released);
    void (*close_stream)(stream_state *stream);
    void (*close_device)(device_state *device);
} scope_services;

extern const scope_services scopes;
