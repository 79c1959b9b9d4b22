#include "runtime/programs/loader.h"

#include "base/log.h"
#include "base/status.h"
#include "runtime/programs/library.h"
#include "runtime/programs/recipe.h"
#include "store/claim.h"
#include "store/inventory.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    recipe wanted;
    bool must_save; // The entry is the aim, not the kernels.
    executable built;
    bool compiled;
    int directory; // Where the entry is.
    key_phrase rejection;
} request;

ndcl_status open_loader(const physical_device *device, cl_context context,
                        const ndcl_open_options *settings, loader *self)
{
    const logger log = {settings->log, settings->log_callback, settings->log_context};
    *self = (loader){
        .driver = {device, context},
        .cache_only = settings->cache_only,
        .log = log,
        .native = {&self->driver, &self->cache, log, NULL, false},
    };
    TRY(open_store(settings, &self->cache));
    const worker_job job = native_code_job(&self->native);
    return open_worker(&job, &self->translating);
}

void close_loader(loader *self)
{
    close_worker(self->translating);
    close_store(&self->cache);
}

static double charge(atomic_uint_fast64_t *total_ns, double start)
{
    const double ms = os_now_ms() - start;
    atomic_fetch_add(total_ns, (uint64_t)(ms * 1e6));
    return ms;
}

static ndcl_status save(loader *self, const recipe *wanted, blob binary)
{
    const entry contents = {
        wanted->key.text, binary, {0}, self->driver.device->quirks->ptx_linker != NULL};
    TRY(write_entry(&self->cache, wanted->key.file_name, &contents));
    return contents.awaits_native ? queue_work(self->translating, wanted->id) : NDCL_OK;
}

static void reject(loader *self, request *job, const char *what, const char *path)
{
    self->rejected++;
    set_message("rejected %s %s: %s", what, path, ndcl_last_error());
    LOG_INFO(self->log, "%s: %s", job->wanted.name.text, ndcl_last_error());
    memccpy(job->rejection.text, ndcl_last_error(), '\0', sizeof job->rejection.text - 1);
}

// Native code, else the driver's binary. An entry that falls short is mended where that is allowed.
static ndcl_status build_entry(loader *self, request *job, const entry *stored, const char *path)
{
    const recipe *wanted = &job->wanted;
    if (stored->native.size) {
        if (!build_binary(&self->driver, stored->native, &wanted->specs, &job->built))
            return NDCL_OK;
        reject(self, job, "the native code in", path);
    }
    TRY(build_binary(&self->driver, stored->binary, &wanted->specs, &job->built));
    if (self->driver.device->quirks->ptx_linker)
        LOG_INFO(self->log, "%s: the driver compiled its PTX again", wanted->name.text);

    if (job->directory != WRITABLE_DIR || self->cache_only) return NDCL_OK;
    if (stored->native.size) save(self, wanted, stored->binary);
    if (stored->awaits_native) queue_work(self->translating, wanted->id);
    return NDCL_OK;
}

static bool load_from(loader *self, int directory, request *job)
{
    const char *name = job->wanted.name.text, *file_name = job->wanted.key.file_name;
    const file_path path = entry_path(&self->cache, directory, file_name);
    const double start = os_now_ms();
    job->directory = directory;

    blob file;
    entry stored;
    ndcl_status status = read_entry(&self->cache, directory, file_name, &file, &stored);
    if (!status && !file.data) {
        LOG_DEBUG(self->log, "%s: there is no %s", name, *path.text ? path.text : "writable cache");
        return false;
    }
    if (!status) status = build_entry(self, job, &stored, path.text);
    free(file.data);

    const double ms = charge(&self->load_ns, start);
    if (status) {
        reject(self, job, "the entry", path.text);
        return false;
    }
    if (directory == WRITABLE_DIR) os_touch(path.text); // For eviction.
    self->loaded++;
    LOG_INFO(self->log, "%s: hit, loaded in %.1f ms from %s", name, ms, path.text);
    return true;
}

static ndcl_status save_built(loader *self, const request *job)
{
    // On PoCL, asking for the binary costs another compile of each kernel.
    TRY(make_writable_directory(&self->cache));
    if (!self->cache.limit && !job->must_save)
        return FAIL(NDCL_ERROR_FILE, "the cache's limit is 0");
    blob binary;
    ndcl_status status = extract_binary(&job->built, &binary);
    if (!status) status = save(self, &job->wanted, binary);
    free(binary.data);
    if (!status && !job->must_save) make_room(&self->cache, self->log);
    return status;
}

// A library's kernels are not in the recipe's list.
static ndcl_status build_recipe(const compiler *driver, const recipe *wanted, executable *built)
{
    TRY(build_text(driver, wanted->text, &wanted->specs, built));
    const library_programs *library = wanted->id.family->library;
    if (!library) return NDCL_OK;
    const ndcl_status status = library->finish(driver, wanted->id, built->handle);
    if (status) release_executable(built);
    return status;
}

static ndcl_status compile(loader *self, request *job)
{
    const recipe *wanted = &job->wanted;
    const double start = os_now_ms();
    const ndcl_status built = build_recipe(&self->driver, wanted, &job->built);
    const user_programs *users = wanted->id.family->users;
    if (built && users && users->explain_failure) users->explain_failure(wanted->id, wanted->text);
    TRY(built);
    job->compiled = true;
    job->directory = WRITABLE_DIR;
    self->compiled++;

    const ndcl_status saved = save_built(self, job);
    const double ms = charge(&self->compile_ns, start);
    LOG_INFO(self->log, "%s: compiled in %.0f ms%s%s", wanted->name.text, ms,
             saved ? ", but not saved: " : "", saved ? ndcl_last_error() : "");
    return job->must_save ? saved : NDCL_OK;
}

// Of the processes that miss together, one compiles and the rest load its entry. `missed` is how
// the entry looked before the miss, so that a rejected one is not tried twice.
static ndcl_status compile_once(loader *self, request *job, const char *path, file_facts missed)
{
    const ndcl_status writable = make_writable_directory(&self->cache);
    if (writable) return job->must_save ? writable : compile(self, job);

    const double start = os_now_ms();
    claim turn;
    claim_or_wait(path, USUAL_PATIENCE, &turn);
    if (turn.state != CLAIM_HELD || turn.generation > 0)
        LOG_INFO(self->log, "%s: waited %.0f ms for another process", job->wanted.name.text,
                 charge(&self->load_ns, start));

    file_facts now;
    const bool is_new = !os_examine(path, &now) && now.modified != missed.modified;
    const ndcl_status status =
        is_new && load_from(self, WRITABLE_DIR, job) ? NDCL_OK : compile(self, job);
    release_claim(&turn);
    return status;
}

static key_phrase reason_for_miss(const loader *self, const request *job)
{
    return *job->rejection.text ? job->rejection : explain_miss(&self->cache, &job->wanted.key);
}

static ndcl_status refuse_to_compile(const loader *self, const request *job)
{
    set_message("not in the cache (%s), and cache-only mode is on; build it with: "
                "ndcl precompile --device %d",
                reason_for_miss(self, job).text, self->driver.device->info.index);
    if (!self->cache.is_default) {
        set_message("%s --cache-dir '", ndcl_last_error());
        for (const char *c = self->cache.directories[WRITABLE_DIR].text; *c; c++)
            set_message("%s%s%c", ndcl_last_error(), *c == '\'' ? "'\\'" : "", *c);
        set_message("%s'", ndcl_last_error());
    }
    if (listing_of(job->wanted.id))
        return FAIL(NDCL_ERROR_NOT_CACHED, "%s --manifest FILE, after a run with NDCL_RECORD=FILE",
                    ndcl_last_error());
    return FAIL(NDCL_ERROR_NOT_CACHED, "%s %s", ndcl_last_error(), job->wanted.name.text);
}

static ndcl_status load_or_compile(loader *self, request *job)
{
    const file_path path = entry_path(&self->cache, WRITABLE_DIR, job->wanted.key.file_name);
    file_facts before;
    os_examine(path.text, &before);
    for (int directory = 0; directory < self->cache.count; directory++) {
        if (load_from(self, directory, job)) return NDCL_OK;
    }
    LOG_INFO(self->log, "%s: miss, %s", job->wanted.name.text, reason_for_miss(self, job).text);
    if (self->cache_only) return refuse_to_compile(self, job);
    return compile_once(self, job, path.text, before);
}

static ndcl_status obtain(loader *self, signature id, request *job)
{
    TRY(blame(name_signature(id).text, make_recipe(self->driver.device, id, &job->wanted)));
    // Trouble that is overcome must not show as the caller's latest error.
    const saved_message earlier = save_message();
    const ndcl_status status = load_or_compile(self, job);
    if (!status) restore_message(&earlier);
    free(job->wanted.text);
    return blame(job->wanted.name.text, status);
}

ndcl_status load_program(loader *self, signature id, executable *built)
{
    request job = {0};
    self->native.evicts = true;
    TRY(obtain(self, id, &job));
    *built = job.built;
    return NDCL_OK;
}

ndcl_status store_program(loader *self, signature id, ndcl_precompiled *outcome)
{
    request job = {.must_save = true};
    ndcl_status status = obtain(self, id, &job);
    release_executable(&job.built);
    TRY(status);
    TRY(await_worker(self->translating));

    blob file;
    entry stored = {0};
    status = read_entry(&self->cache, job.directory, job.wanted.key.file_name, &file, &stored);
    if (!status && !file.data) status = FAIL(NDCL_ERROR_FILE, "another process removed its entry");
    *outcome = (ndcl_precompiled){
        .bytes = file.size,
        .was_present = !job.compiled,
        .lacks_native = self->driver.device->quirks->ptx_linker && stored.native.size == 0,
    };
    free(file.data);
    return blame(job.wanted.name.text, status);
}
