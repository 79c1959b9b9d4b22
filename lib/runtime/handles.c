#include "runtime/handles.h"

#include "base/status.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct {
    buffer *owned; // Null in a free slot.
    uint32_t generation;
    uint32_t next_free;
} slot;

// One table serves the process, so that a handle can outlive its device and still be checked.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static slot *slots;
static uint32_t capacity;
static uint32_t first_free; // Equals `capacity` when there is none.

static bool grow_table(void)
{
    const uint32_t grown = capacity ? 2 * capacity : 256;
    slot *moved = grown > capacity ? realloc(slots, grown * sizeof *slots) : NULL;
    if (!moved) return false;

    for (uint32_t index = capacity; index < grown; index++)
        moved[index] = (slot){.generation = 1, .next_free = index + 1};
    slots = moved;
    capacity = grown;
    return true;
}

static slot *find_slot(uint64_t handle)
{
    const uint32_t index = (uint32_t)handle;
    const bool is_live =
        index < capacity && slots[index].owned && slots[index].generation == handle >> 32;
    return is_live ? &slots[index] : NULL;
}

static buffer *vacate(slot *taken)
{
    buffer *owned = taken->owned;
    taken->owned = NULL;
    // A slot whose generations have run out is retired.
    if (++taken->generation) {
        taken->next_free = first_free;
        first_free = (uint32_t)(taken - slots);
    }
    return owned;
}

ndcl_status open_handle(buffer *owned, uint64_t *handle)
{
    pthread_mutex_lock(&lock);
    const bool has_room = first_free < capacity || grow_table();
    if (has_room) {
        slot *vacant = &slots[first_free];
        *handle = (uint64_t)vacant->generation << 32 | first_free;
        first_free = vacant->next_free;
        vacant->owned = owned;
        retain_buffer(owned);
    }
    pthread_mutex_unlock(&lock);
    return has_room ? NDCL_OK : OUT_OF_HOST_MEMORY();
}

buffer *borrow_handle(uint64_t handle)
{
    pthread_mutex_lock(&lock);
    const slot *found = find_slot(handle);
    buffer *borrowed = found ? found->owned : NULL;
    if (borrowed) retain_buffer(borrowed);
    pthread_mutex_unlock(&lock);
    return borrowed;
}

bool close_handle(uint64_t handle)
{
    pthread_mutex_lock(&lock);
    slot *found = find_slot(handle);
    buffer *owned = found ? vacate(found) : NULL;
    pthread_mutex_unlock(&lock);

    if (owned) release_buffer(owned);
    return owned;
}

void close_handles_of(const ndcl_device *device)
{
    pthread_mutex_lock(&lock);
    for (uint32_t index = 0; index < capacity; index++) {
        if (!slots[index].owned || slots[index].owned->device != device) continue;
        buffer *owned = vacate(&slots[index]);
        // Its lender may release arrays in turn.
        pthread_mutex_unlock(&lock);
        release_buffer(owned);
        pthread_mutex_lock(&lock);
    }
    pthread_mutex_unlock(&lock);
}
