// Objects that the caller holds by pointer, such as devices and streams. Their memory never goes
// back to malloc and is reused late, so one load tells a stale pointer from a live one.
#ifndef NDCL_RUNTIME_LIFETIME_H
#define NDCL_RUNTIME_LIFETIME_H

#include <ndcl.h>

// A retired object's address is used again only once this many others of its kind have retired.
enum { REMEMBERED_OBJECTS = 256 };

// The first member of such an object.
typedef struct lifetime {
    bool is_live;
    struct lifetime *next_retired;
} lifetime;

// One for each kind, in static storage.
typedef struct {
    size_t size;
    const char *fate; // Completes a message that begins with the argument's name.
    lifetime *oldest, *newest;
    int retired;
} object_kind;

// A zeroed object, or null if the host is out of memory.
void *create_object(object_kind *kind);
void retire_object(object_kind *kind, void *object);

// False for null, for a retired object, and for everything in a forked process.
bool is_live(const void *object);

// The same, with the reason.
ndcl_status check_live(const char *name, const object_kind *kind, const void *object);

#endif
