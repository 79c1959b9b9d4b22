#include "runtime/programs.h"

#include "base/status.h"
#include "runtime/loader.h"

#include <stdlib.h>
#include <string.h>

typedef struct slot {
    signature id;
    atomic_bool ready;
    struct slot *next;
    program program;
    executable built;
    pthread_mutex_t loading;
} slot;

enum { BUCKET_BITS = 8, BUCKETS = 1 << BUCKET_BITS };

// Slots are only ever added, at the head of a chain, so readers need no lock.
struct program_set {
    slot *_Atomic buckets[BUCKETS];
    pthread_mutex_t adding;
    loader loader;
};

ndcl_status open_programs(const physical_device *device, cl_context context,
                          const ndcl_open_options *settings, program_set **set)
{
    *set = calloc(1, sizeof **set);
    if (!*set) return OUT_OF_HOST_MEMORY();
    pthread_mutex_init(&(*set)->adding, NULL);
    open_loader(device, context, settings, &(*set)->loader);
    return NDCL_OK;
}

void close_programs(program_set *set)
{
    if (!set) return;
    for (int i = 0; i < BUCKETS; i++) {
        for (slot *place = set->buckets[i], *next; place; place = next) {
            next = place->next;
            release_executable(&place->built);
            pthread_mutex_destroy(&place->program.launching);
            pthread_mutex_destroy(&place->loading);
            free(place);
        }
    }
    pthread_mutex_destroy(&set->adding);
    free(set);
}

static size_t bucket_of(signature id)
{
    uint64_t bits = 0;
    memcpy(&bits, &id, sizeof id < sizeof bits ? sizeof id : sizeof bits);
    return bits * UINT64_C(0x9e3779b97f4a7c15) >> (64 - BUCKET_BITS); // Fibonacci hashing.
}

static slot *find_slot(program_set *set, signature id)
{
    slot *place = set->buckets[bucket_of(id)];
    while (place && memcmp(&place->id, &id, sizeof id) != 0)
        place = place->next;
    return place;
}

static slot *find_or_add_slot(program_set *set, signature id)
{
    pthread_mutex_lock(&set->adding);
    slot *place = find_slot(set, id);
    if (!place && (place = calloc(1, sizeof *place))) {
        place->id = id;
        place->next = set->buckets[bucket_of(id)];
        place->program.specs = list_kernels(id, &set->loader.driver.device->traits);
        pthread_mutex_init(&place->program.launching, NULL);
        pthread_mutex_init(&place->loading, NULL);
        set->buckets[bucket_of(id)] = place;
    }
    pthread_mutex_unlock(&set->adding);
    return place;
}

static ndcl_status fill_slot(program_set *set, slot *place)
{
    ndcl_status status = NDCL_OK;
    pthread_mutex_lock(&place->loading);
    if (!place->ready) {
        status = load_program(&set->loader, place->id, &place->program.specs, &place->built);
        memcpy(place->program.kernels, place->built.kernels, sizeof place->built.kernels);
        place->ready = !status;
    }
    pthread_mutex_unlock(&place->loading);
    return status;
}

ndcl_status get_program(program_set *set, signature id, program **found)
{
    slot *place = find_slot(set, id);
    if (!place || !place->ready) {
        place = find_or_add_slot(set, id);
        if (!place) return OUT_OF_HOST_MEMORY();
        TRY(fill_slot(set, place));
    }
    *found = &place->program;
    return NDCL_OK;
}

void count_programs(program_set *set, ndcl_counters *counters)
{
    counters->compiled = set->loader.compiled;
    counters->loaded = set->loader.loaded;
    counters->rejected = set->loader.rejected;
    counters->compile_ms = (double)set->loader.compile_ns / 1e6;
    counters->load_ms = (double)set->loader.load_ns / 1e6;
}
