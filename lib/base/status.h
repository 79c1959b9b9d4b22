// Failing with a status and a thread-local message.
#pragma once

#include <ndcl.h>

enum { MESSAGE_CAPACITY = 4096 };

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const ndcl_status tried = (call);                                                          \
        if (tried) return tried;                                                                   \
    } while (0)

// The arguments may include ndcl_last_error().
__attribute__((format(PRINTF_STYLE, 1, 2))) void set_message(const char *format, ...);

typedef struct {
    char text[MESSAGE_CAPACITY];
} saved_message;

saved_message save_message(void);
void restore_message(const saved_message *saved);

// Sets the message and yields the status. A macro, so that analysers see which status it is.
#define FAIL(status, ...) (set_message(__VA_ARGS__), (status))

#define OUT_OF_HOST_MEMORY() FAIL(NDCL_ERROR_HOST_MEMORY, "out of host memory")

// Passes `status` on. After a failure, puts "subject: " before the message.
static inline ndcl_status blame(const char *subject, ndcl_status status)
{
    if (status) set_message("%s: %s", subject, ndcl_last_error());
    return status;
}

static inline ndcl_status check_pointer(const char *name, const void *pointer)
{
    return pointer ? NDCL_OK : FAIL(NDCL_ERROR_ARGUMENT, "%s is null", name);
}
