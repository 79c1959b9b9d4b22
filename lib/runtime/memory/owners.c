#include "runtime/memory/owners.h"

#include "base/status.h"
#include "runtime/handles.h"

static const void *handle_of(const ndcl_array *view)
{
    return (const void *)(uintptr_t)view->payload.handle; // NOLINT(performance-no-int-to-ptr)
}

ndcl_status add_owner(buffer *owned, ndcl_array *owner)
{
    const void *handle = open_handle(HANDLE_ARRAY, owned);
    if (!handle) return OUT_OF_HOST_MEMORY();
    retain_buffer(owned);
    owner->payload.handle = (uintptr_t)handle;
    return NDCL_OK;
}

static void retain(void *owned)
{
    retain_buffer(owned);
}

buffer *borrow_owned(const ndcl_array *view)
{
    return borrow_object(HANDLE_ARRAY, handle_of(view), retain);
}

buffer *close_owner(const ndcl_array *owner)
{
    return close_handle(HANDLE_ARRAY, handle_of(owner));
}

bool drop_owner(const ndcl_array *owner)
{
    buffer *owned = close_owner(owner);
    if (owned) release_buffer(owned);
    return owned;
}

static bool belongs_to(const void *owned, const void *pool)
{
    return ((const buffer *)owned)->pool == pool;
}

void drop_owners_of(const buffer_pool *pool)
{
    size_t cursor = 0;
    for (buffer *owned; (owned = close_next_handle(HANDLE_ARRAY, &cursor, belongs_to, pool));)
        release_buffer(owned);
}
