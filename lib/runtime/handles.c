#include "runtime/handles.h"

#include "base/status.h"
#include "device/fork.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct slot {
    pthread_mutex_t lock;    // Keeps a borrower and a closer apart.
    atomic_uintptr_t handle; // Zero while the slot is free.
    handle_kind kind;
    void *object;
    uintptr_t next_handle; // For its next tenant.
    struct slot *next_free;
} slot;

// The table grows by blocks, each twice the last, so that slots never move.
enum {
    INDEX_BITS = sizeof(uintptr_t) == 8 ? 32 : 20,
    FIRST_BLOCK_BITS = 8,
    MAX_BLOCKS = INDEX_BITS - FIRST_BLOCK_BITS,
};

static const uintptr_t GENERATION = (uintptr_t)1 << INDEX_BITS;

// Far from any real address, which a garbage collector in the caller's language might follow.
static const uintptr_t FIRST_GENERATION = (uintptr_t)1 << (sizeof(uintptr_t) * CHAR_BIT - 2);

// One table serves the process, so that a handle can outlive its device and still be checked.
static _Atomic(slot *) blocks[MAX_BLOCKS];
static pthread_mutex_t free_lock = PTHREAD_MUTEX_INITIALIZER; // Guards these two.
static int block_count;
static slot *first_free;

// Block b holds the indices from this up to twice this.
static size_t block_start(int block)
{
    return (size_t)1 << (FIRST_BLOCK_BITS + block);
}

static slot *slot_at(size_t index)
{
    if (index < block_start(0)) return NULL;
    const int block = 63 - __builtin_clzll(index) - FIRST_BLOCK_BITS;
    slot *slots = blocks[block];
    return slots ? &slots[index - block_start(block)] : NULL;
}

static void add_block(void)
{
    const size_t size = block_start(block_count);
    slot *slots = block_count < MAX_BLOCKS ? calloc(size, sizeof *slots) : NULL;
    if (!slots) return;
    for (size_t i = size; i-- > 0; first_free = &slots[i]) {
        pthread_mutex_init(&slots[i].lock, NULL);
        slots[i].next_handle = FIRST_GENERATION + size + i;
        slots[i].next_free = first_free;
    }
    blocks[block_count++] = slots;
}

void *open_handle(handle_kind kind, void *object)
{
    pthread_mutex_lock(&free_lock);
    if (!first_free) add_block();
    slot *vacant = first_free;
    if (vacant) first_free = vacant->next_free;
    pthread_mutex_unlock(&free_lock);
    if (!vacant) return NULL;

    const uintptr_t handle = vacant->next_handle;
    vacant->next_handle += GENERATION;
    vacant->kind = kind;
    vacant->object = object;
    atomic_store_explicit(&vacant->handle, handle, memory_order_release);
    return (void *)handle; // NOLINT(performance-no-int-to-ptr): it is never followed.
}

static slot *slot_of(const void *handle)
{
    return slot_at((uintptr_t)handle % GENERATION);
}

static void *tenant_of(const slot *place, handle_kind kind, const void *handle)
{
    return place->handle == (uintptr_t)handle && place->kind == kind ? place->object : NULL;
}

// The caller holds the slot's lock. A slot whose generations have run out is retired.
static void vacate(slot *place)
{
    atomic_store_explicit(&place->handle, 0, memory_order_relaxed);
    if (place->next_handle < FIRST_GENERATION) return;
    pthread_mutex_lock(&free_lock);
    place->next_free = first_free;
    first_free = place;
    pthread_mutex_unlock(&free_lock);
}

void *close_handle(handle_kind kind, const void *handle)
{
    slot *place = slot_of(handle);
    if (!place) return NULL;
    pthread_mutex_lock(&place->lock);
    void *object = tenant_of(place, kind, handle);
    if (object) vacate(place);
    pthread_mutex_unlock(&place->lock);
    return object;
}

void *close_next_handle(handle_kind kind, size_t *cursor,
                        bool (*matches)(const void *object, const void *context),
                        const void *context)
{
    void *object = NULL;
    for (slot *place; !object && (place = slot_at(block_start(0) + *cursor)); ++*cursor) {
        pthread_mutex_lock(&place->lock);
        if (place->handle && place->kind == kind && matches(place->object, context)) {
            object = place->object;
            vacate(place);
        }
        pthread_mutex_unlock(&place->lock);
    }
    return object;
}

void *find_object(handle_kind kind, const void *handle)
{
    const slot *place = slot_of(handle);
    return place && !is_forked() ? tenant_of(place, kind, handle) : NULL;
}

ndcl_status explain_stale(handle_kind kind, const char *name, const void *handle)
{
    static const char *const fates[] = {
        [HANDLE_ARRAY] = "was released, or its device was closed",
        [HANDLE_DEVICE] = "was closed",
        [HANDLE_STREAM] = "was destroyed, or its device was closed, or it is a scope that ended",
        [HANDLE_SCOPE] = "has ended, or is a stream that is no scope",
        [HANDLE_EVENT] = "was destroyed",
    };
    TRY(check_not_forked());
    if (kind != HANDLE_ARRAY) TRY(check_pointer(name, handle));
    return FAIL(NDCL_ERROR_HANDLE, "%s %s", name, fates[kind]);
}

void *borrow_object(handle_kind kind, const void *handle, void (*retain)(void *object))
{
    slot *place = slot_of(handle);
    if (!place) return NULL;
    pthread_mutex_lock(&place->lock);
    void *object = tenant_of(place, kind, handle);
    if (object) retain(object);
    pthread_mutex_unlock(&place->lock);
    return object;
}
