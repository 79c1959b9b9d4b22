#include "base/sized.h"

#include "base/status.h"

#include <string.h>

// Far above any real struct, to catch a size that was never set.
enum { LARGEST_STRUCT = 1 << 16 };

static ndcl_status stated_size(const char *name, const void *theirs, size_t *size)
{
    memcpy(size, theirs, sizeof *size);
    if (*size < sizeof *size || *size > LARGEST_STRUCT)
        return FAIL(NDCL_ERROR_ARGUMENT, "%s.size is %zu; set it to the struct's sizeof", name,
                    *size);
    return NDCL_OK;
}

ndcl_status read_sized(const char *name, void *ours, size_t our_size, const void *theirs)
{
    memset(ours, 0, our_size);
    if (!theirs) return NDCL_OK;

    size_t size;
    TRY(stated_size(name, theirs, &size));
    for (size_t i = our_size; i < size; i++) {
        if (((const char *)theirs)[i])
            return FAIL(NDCL_ERROR_UNSUPPORTED, "%s sets a field that ndcl %s does not have", name,
                        NDCL_VERSION);
    }
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return NDCL_OK;
}

ndcl_status write_sized(const char *name, void *theirs, const void *ours, size_t our_size)
{
    size_t size;
    TRY(check_pointer(name, theirs));
    TRY(stated_size(name, theirs, &size));
    memset(theirs, 0, size);
    memcpy(theirs, ours, size < our_size ? size : our_size);
    memcpy(theirs, &size, sizeof size);
    return NDCL_OK;
}
