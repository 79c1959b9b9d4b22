// What the caller holds in place of our objects: an array's `handle`, and the pointers to devices,
// streams and events. A handle is a slot's index and its generation, and is never given out twice,
// so a stale one is always told from a live one.
#pragma once

#include <ndcl.h>

typedef struct device_state device_state;
typedef struct stream_state stream_state;
typedef struct event_state event_state;

typedef enum { HANDLE_ARRAY, HANDLE_DEVICE, HANDLE_STREAM, HANDLE_SCOPE, HANDLE_EVENT } handle_kind;

// Returns null if the host is out of memory.
void *open_handle(handle_kind kind, void *object);

// Returns the object, or null if the handle is stale.
void *close_handle(handle_kind kind, const void *handle);

// As close_handle, for the next handle from slot `*cursor` on whose object `matches`.
void *close_next_handle(handle_kind kind, size_t *cursor,
                        bool (*matches)(const void *object, const void *context),
                        const void *context);

// Null if the handle is stale, and in a forked process. It takes no lock, so no other thread may be
// closing the handle.
void *find_object(handle_kind kind, const void *handle);

// Fails with the reason why the argument `name` has no object.
ndcl_status explain_stale(handle_kind kind, const char *name, const void *handle);

// Calls `retain` on the object before another thread can close the handle. Null if it is stale.
void *borrow_object(handle_kind kind, const void *handle, void (*retain)(void *object));
