#include "store/inventory.h"

#include "base/status.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Seconds after which a draft or a claim can have no living owner.
enum { ABANDONED_AFTER = 3600 };

typedef struct {
    char name[256];
    int signature_length;
    bool is_entry; // Else a draft of one, or a claim on one.
    file_facts facts;
} our_file;

typedef struct {
    const store *cache;
    int directory;
    our_file *files;
    size_t count, capacity;
    bool out_of_memory;
} inventory;

static bool is_draft_or_claim(const char *remainder)
{
    return os_name_matches(remainder, ".????????????????.tmp") ||
           os_name_matches(remainder, ".[0-9].claim");
}

static void note_file(const char *name, void *context)
{
    inventory *found = context;
    our_file file;
    const char *remainder;
    if (!split_file_name(name, &file.signature_length, &remainder)) return;
    file.is_entry = !*remainder;
    if (!file.is_entry && !is_draft_or_claim(remainder)) return;
    if (os_examine(entry_path(found->cache, found->directory, name).text, &file.facts) ||
        !file.facts.is_regular)
        return;
    snprintf(file.name, sizeof file.name, "%s", name);

    if (found->count == found->capacity) {
        our_file *grown = realloc(found->files, (2 * found->capacity + 64) * sizeof *grown);
        found->out_of_memory |= !grown;
        if (!grown) return;
        found->files = grown;
        found->capacity = 2 * found->capacity + 64;
    }
    found->files[found->count++] = file;
}

// A directory that does not exist is empty. The caller frees the files, after a failure too.
static ndcl_status take_inventory(const store *cache, int directory, inventory *found)
{
    *found = (inventory){.cache = cache, .directory = directory};
    const char *path = cache->directories[directory].text;
    const int error = os_list_directory(path, note_file, found);
    if (error && error != ENOENT)
        return FAIL(NDCL_ERROR_FILE, "cannot read %s: %s", path, strerror(error));
    return found->out_of_memory ? OUT_OF_HOST_MEMORY() : NDCL_OK;
}

static ndcl_entry_state state_after(ndcl_status reading)
{
    if (reading == NDCL_ERROR_UNSUPPORTED) return NDCL_ENTRY_OTHER_FORMAT;
    return reading ? NDCL_ENTRY_UNUSABLE : NDCL_ENTRY_SOUND;
}

static void visit_entry(const inventory *found, const our_file *file, ndcl_entry_visitor *visit,
                        void *context)
{
    blob bytes;
    entry contents = {.key = ""};
    const ndcl_status status =
        read_entry(found->cache, found->directory, file->name, &bytes, &contents);
    if (!status && !bytes.data) return; // Pruned since the inventory.

    char signature[sizeof file->name];
    snprintf(signature, sizeof signature, "%.*s", file->signature_length, file->name);
    const file_path path = entry_path(found->cache, found->directory, file->name);
    const key_phrase device = read_field(contents.key, "device");
    const key_phrase driver = read_field(contents.key, "driver");
    const saved_message problem = save_message();
    const ndcl_cache_entry described = {
        .size = sizeof described,
        .path = path.text,
        .signature = signature,
        .device = device.text,
        .driver = driver.text,
        .problem = status ? problem.text : "",
        .bytes = (uint64_t)file->facts.size,
        .last_use = (int64_t)file->facts.modified,
        .state = (int32_t)state_after(status),
        .has_native = contents.native.size > 0,
    };
    visit(&described, context);
    free(bytes.data);
}

ndcl_status list_entries(const store *cache, ndcl_entry_visitor *visit, void *context)
{
    ndcl_status status = NDCL_OK;
    for (int directory = 0; directory < cache->count && !status; directory++) {
        inventory found;
        status = take_inventory(cache, directory, &found);
        for (size_t i = 0; i < found.count && !status; i++) {
            if (found.files[i].is_entry) visit_entry(&found, &found.files[i], visit, context);
        }
        free(found.files);
    }
    return status;
}

static int latest_first(const void *left, const void *right)
{
    const double a = ((const our_file *)left)->facts.modified;
    const double b = ((const our_file *)right)->facts.modified;
    return (a < b) - (a > b);
}

static ndcl_status remove_file(const store *cache, const our_file *file)
{
    const file_path path = entry_path(cache, WRITABLE_DIR, file->name);
    const int error = os_remove(path.text);
    if (!error || error == ENOENT) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "cannot remove %s: %s", path.text, strerror(error));
}

ndcl_status evict_entries(const store *cache, ndcl_pruned *outcome)
{
    *outcome = (ndcl_pruned){.size = sizeof *outcome};
    inventory found;
    ndcl_status status = take_inventory(cache, WRITABLE_DIR, &found);
    if (found.count) qsort(found.files, found.count, sizeof *found.files, latest_first);

    const bool clears = cache->limit == 0;
    int64_t total = 0;
    for (size_t i = 0; i < found.count && !status; i++) {
        const our_file *file = &found.files[i];
        if (!file->is_entry) {
            if (clears || os_date() - file->facts.modified > ABANDONED_AFTER)
                status = remove_file(cache, file);
            continue;
        }
        total += file->facts.size;
        if (clears || total > cache->limit) {
            status = remove_file(cache, file);
            outcome->removed++;
            outcome->removed_bytes += (uint64_t)file->facts.size;
        } else {
            outcome->kept++;
            outcome->kept_bytes += (uint64_t)file->facts.size;
        }
    }
    free(found.files);
    return status;
}

void make_room(const store *cache, logger log)
{
    ndcl_pruned pruned;
    if (evict_entries(cache, &pruned))
        LOG_INFO(log, "%s", ndcl_last_error());
    else if (pruned.removed)
        LOG_INFO(log, "evicted %d entries", (int)pruned.removed);
}

typedef struct {
    const store *cache;
    int directory;
    const cache_key *key;
    int fewest_changes;
    key_phrase explanation;
} miss;

static void compare_entry(const char *name, void *context)
{
    miss *search = context;
    int length;
    const char *remainder;
    if (!split_file_name(name, &length, &remainder) || *remainder ||
        strncmp(name, search->key->file_name, (size_t)length + 1) != 0)
        return;

    blob file;
    entry contents;
    key_phrase changes = {"entry format changed"};
    int count = INT_MAX;
    const ndcl_status status = read_entry(search->cache, search->directory, name, &file, &contents);
    if (status == NDCL_ERROR_UNSUPPORTED) count--;
    if (!status && file.data) count = compare_keys(contents.key, search->key->text, &changes);
    free(file.data);
    if (count > 0 && count < search->fewest_changes) {
        search->fewest_changes = count;
        search->explanation = changes;
    }
}

key_phrase explain_miss(const store *cache, const cache_key *key)
{
    miss search = {cache, 0, key, INT_MAX, {"no usable entry"}};
    for (; search.directory < cache->count; search.directory++)
        os_list_directory(cache->directories[search.directory].text, compare_entry, &search);
    return search.explanation;
}
