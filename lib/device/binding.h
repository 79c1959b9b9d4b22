// Functions of libraries that are loaded only when they are needed.
#pragma once

#include "base/os.h"
#include "base/status.h"

#include <string.h>

// `pointer` is the address of a function pointer.
static inline ndcl_status bind_function(const char *library, const char *name, void *pointer)
{
    void *function = os_find_function(library, name);
    if (!function) return FAIL(NDCL_ERROR_UNSUPPORTED, "cannot load %s from %s", name, library);
    memcpy(pointer, &function, sizeof function);
    return NDCL_OK;
}
