#include "scope/owned.h"

#include "base/integers.h"
#include "base/status.h"
#include "runtime/memory/owners.h"

#include <stdlib.h>
#include <string.h>

static ndcl_array array_of(uint64_t handle)
{
    return (ndcl_array){.kind = NDCL_KIND_DEVICE, .payload.handle = handle};
}

void begin_owned(owned_list *list)
{
    list->handles = list->room;
    list->count = 0;
    list->capacity = COUNT_OF(list->room);
}

void end_owned(owned_list *list)
{
    if (list->handles != list->room) free(list->handles);
}

// So that a long loop that releases as it goes needs no more room.
static void forget_released(owned_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const ndcl_array owner = array_of(list->handles[i]);
        buffer *owned = borrow_owned(&owner);
        if (!owned) continue;
        release_buffer(owned);
        list->handles[kept++] = list->handles[i];
    }
    list->count = kept;
}

static ndcl_status make_room(owned_list *list)
{
    forget_released(list);
    if (list->count <= list->capacity / 2) return NDCL_OK;
    uint64_t *grown = malloc(2 * list->capacity * sizeof *grown);
    if (!grown) return OUT_OF_HOST_MEMORY();
    memcpy(grown, list->handles, list->count * sizeof *grown);
    end_owned(list);
    list->handles = grown;
    list->capacity *= 2;
    return NDCL_OK;
}

ndcl_status add_owned(owned_list *list, uint64_t handle)
{
    if (list->count == list->capacity) TRY(make_room(list));
    list->handles[list->count++] = handle;
    return NDCL_OK;
}

bool is_owned(const owned_list *list, uint64_t handle)
{
    for (size_t i = list->count; i-- > 0;) {
        if (list->handles[i] == handle) return true;
    }
    return false;
}

static bool is_kept(uint64_t handle, int count, ndcl_array *const *kept)
{
    for (int i = 0; i < count; i++) {
        if (kept[i] && kept[i]->kind == NDCL_KIND_DEVICE && kept[i]->payload.handle == handle)
            return true;
    }
    return false;
}

void release_owned(owned_list *list, int count, ndcl_array *const *kept)
{
    size_t left = 0;
    ndcl_array owner = array_of(0);
    for (size_t i = 0; i < list->count; i++) {
        owner.payload.handle = list->handles[i];
        if (is_kept(list->handles[i], count, kept))
            list->handles[left++] = list->handles[i];
        else
            drop_owner(&owner);
    }
    list->count = left;
}
