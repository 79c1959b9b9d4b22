#include "runtime/programs/programs.h"

#include "base/log.h"
#include "runtime/programs/library.h"
#include "runtime/programs/loader.h"
#include "store/manifest_file.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

typedef struct slot {
    signature id;
    atomic_bool in_use;      // Built or forgone, and recorded.
    atomic_bool is_foreseen; // Recorded, though perhaps not built.
    bool is_forgone;         // It is a library's, and cannot be had.
    struct slot *next;
    program program;
    executable built;
    pthread_mutex_t loading;
} slot;

enum { BUCKETS = 1024 };

// In the first half of the buckets, slots are only ever added, at the head of a list, so readers
// need no lock. The second half is for transient programs.
struct program_set {
    slot *_Atomic buckets[BUCKETS];
    pthread_mutex_t adding;
    loader loader;
    worker *preparing;
    file_path record; // Empty unless a manifest is being recorded.
};

static ndcl_status prepare_queued(void *set, signature id)
{
    return prepare_program(set, id);
}

static void record_use(program_set *set, signature id)
{
    if (!*set->record.text) return;
    id.wide = false; // Whether that is a program of its own depends on the device.
    const signature_name name = name_signature(id);
    if (record_signature(set->record.text, name.text, listing_of(id)))
        LOG_INFO(set->loader.log, "%s: not recorded: %s", name.text, ndcl_last_error());
}

ndcl_status open_programs(const physical_device *device, cl_context context,
                          const ndcl_open_options *settings, program_set **set)
{
    program_set *made = calloc(1, sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY();
    pthread_mutex_init(&made->adding, NULL);

    const worker_job job = {.run = prepare_queued, .owner = made};
    ndcl_status status = open_loader(device, context, settings, &made->loader);
    if (!status) status = open_worker(&job, &made->preparing);
    if (settings->record) made->record = os_absolute_path(settings->record);
    if (!status && settings->record)
        status = blame("NDCL_RECORD", begin_manifest_file(made->record.text));
    if (status) close_programs(made);
    *set = status ? NULL : made;
    return status;
}

static void free_slot(program_set *set, slot *place)
{
    // Once more, in case claims do not work here and another process overwrote the line.
    if (place->in_use || place->is_foreseen) record_use(set, place->id);
    release_named_kernels(&place->program.named);
    release_executable(&place->built);
    pthread_mutex_destroy(&place->program.launching);
    pthread_mutex_destroy(&place->loading);
    free(place);
}

void close_programs(program_set *set)
{
    if (!set) return;
    close_worker(set->preparing);
    close_loader(&set->loader);
    for (int i = 0; i < BUCKETS; i++) {
        for (slot *place = set->buckets[i], *next; place; place = next) {
            next = place->next;
            free_slot(set, place);
        }
    }
    pthread_mutex_destroy(&set->adding);
    free(set);
}

static size_t bucket_of(signature id)
{
    return XXH3_64bits(&id, sizeof id) % (BUCKETS / 2) +
           (id.family->is_transient ? BUCKETS / 2 : 0);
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

void excuse_library(program_set *set, signature id, const saved_message *earlier)
{
    LOG_INFO(set->loader.log, "ndcl's own kernels take %s's place: %s", id.family->library->name,
             ndcl_last_error());
    restore_message(earlier);
}

static ndcl_status load_or_forgo(program_set *set, slot *place)
{
    const saved_message earlier = save_message();
    const ndcl_status status = load_program(&set->loader, place->id, &place->built);
    place->is_forgone = status && place->id.family->library;
    if (!place->is_forgone) return status;
    excuse_library(set, place->id, &earlier);
    return NDCL_OK;
}

static ndcl_status fill_slot(program_set *set, signature id, slot **filled)
{
    slot *place = *filled = find_or_add_slot(set, id);
    if (!place) return OUT_OF_HOST_MEMORY();

    ndcl_status status = NDCL_OK;
    pthread_mutex_lock(&place->loading);
    if (!place->built.handle && !place->is_forgone) {
        status = load_or_forgo(set, place);
        place->program.named.handle = place->built.handle;
        memcpy(place->program.kernels, place->built.kernels, sizeof place->built.kernels);
    }
    pthread_mutex_unlock(&place->loading);
    return status;
}

ndcl_status get_program(program_set *set, signature id, program **found)
{
    slot *place = (id.family->is_transient ? find_or_add_slot : find_slot)(set, id);
    if (!place || !place->in_use) {
        record_use(set, id);
        TRY(fill_slot(set, id, &place));
        place->in_use = true;
    }
    *found = place->is_forgone ? NULL : &place->program;
    return NDCL_OK;
}

void forget_program(program_set *set, signature id)
{
    const saved_message earlier = save_message();
    if (await_worker(set->loader.translating)) restore_message(&earlier);
    pthread_mutex_lock(&set->adding);
    slot *place = find_slot(set, id);
    slot *before = set->buckets[bucket_of(id)];
    if (place && place == before) {
        set->buckets[bucket_of(id)] = place->next;
    } else if (place) {
        while (before->next != place)
            before = before->next;
        before->next = place->next;
    }
    pthread_mutex_unlock(&set->adding);
    if (place) free_slot(set, place);
}

logger log_of(const program_set *set)
{
    return set->loader.log;
}

const store *cache_of(const program_set *set)
{
    return &set->loader.cache;
}

void foresee_program(program_set *set, signature id)
{
    if (!*set->record.text) return;
    slot *place = find_or_add_slot(set, id);
    if (!place || !atomic_exchange(&place->is_foreseen, true)) record_use(set, id);
}

ndcl_status prepare_program(program_set *set, signature id)
{
    slot *place;
    return fill_slot(set, id, &place);
}

ndcl_status prepare_program_later(program_set *set, signature id)
{
    return queue_work(set->preparing, id);
}

ndcl_status await_prepared(program_set *set)
{
    return await_worker(set->preparing);
}

ndcl_status precompile_program(program_set *set, signature id, ndcl_precompiled *outcome)
{
    const saved_message earlier = save_message();
    const ndcl_status status = store_program(&set->loader, id, outcome);
    const bool is_unusable = status == NDCL_ERROR_UNSUPPORTED || status == NDCL_ERROR_COMPILE ||
                             status == NDCL_ERROR_DRIVER;
    if (!id.family->library || !is_unusable) return status;
    excuse_library(set, id, &earlier);
    return store_program(&set->loader, id.family->library->substitute(id), outcome);
}

void count_programs(program_set *set, ndcl_counters *counters)
{
    counters->compiled = set->loader.compiled;
    counters->loaded = set->loader.loaded;
    counters->rejected = set->loader.rejected;
    counters->compile_ms = (double)set->loader.compile_ns / 1e6;
    counters->load_ms = (double)set->loader.load_ns / 1e6;
}
