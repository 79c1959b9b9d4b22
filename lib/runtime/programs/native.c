#include "runtime/programs/native.h"

#include "base/status.h"
#include "runtime/programs/recipe.h"
#include "store/claim.h"
#include "store/inventory.h"

#include <stdlib.h>

// Creating a context stalls the driver's other calls, so let the application's first ones pass.
enum { DELAY_MS = 2000 };

// That the driver takes a cubin is undocumented, so it must show that it does.
static ndcl_status make_accepted_cubin(translator *self, const recipe *wanted, blob ptx,
                                       blob *cubin)
{
    executable trial;
    TRY(make_cubin(self->linker, ptx, cubin));
    TRY(build_binary(self->driver, *cubin, &wanted->specs, &trial));
    release_executable(&trial);
    return NDCL_OK;
}

// Without a linker the entry goes on waiting, since a later process may have one. Code that
// cannot be translated is not tried again.
static ndcl_status complete_entry(translator *self, const recipe *wanted, entry stored)
{
    const double start = os_now_ms();
    if (!self->linker) TRY(open_cuda_linker(self->driver->device, &self->linker));
    const double opened = os_now_ms();

    blob cubin;
    const ndcl_status made = make_accepted_cubin(self, wanted, stored.binary, &cubin);
    stored.native = made ? (blob){0} : cubin;
    stored.awaits_native = false;
    const ndcl_status written = write_entry(self->cache, wanted->key.file_name, &stored);
    free(cubin.data);
    TRY(written);
    if (self->evicts) make_room(self->cache, self->log); // The entry has grown.
    TRY(made);
    LOG_INFO(self->log, "%s: added native code in %.0f ms, after %.0f ms for a CUDA context",
             wanted->name.text, os_now_ms() - opened, opened - start);
    return NDCL_OK;
}

static ndcl_status complete_if_waiting(translator *self, const recipe *wanted)
{
    blob file;
    entry stored = {0};
    ndcl_status status =
        read_entry(self->cache, WRITABLE_DIR, wanted->key.file_name, &file, &stored);
    if (!status && stored.awaits_native) status = complete_entry(self, wanted, stored);
    free(file.data);
    return status;
}

static ndcl_status translate(translator *self, signature id)
{
    recipe wanted;
    TRY(make_writable_directory(self->cache));
    TRY(make_recipe(self->driver->device, id, &wanted));
    free(wanted.text);

    claim turn;
    claim_or_wait(entry_path(self->cache, WRITABLE_DIR, wanted.key.file_name).text, USUAL_PATIENCE,
                  &turn);
    const ndcl_status status = complete_if_waiting(self, &wanted);
    release_claim(&turn);
    return status;
}

static ndcl_status translate_or_log(void *owner, signature id)
{
    translator *self = owner;
    if (translate(self, id))
        LOG_INFO(self->log, "%s: no native code: %s", name_signature(id).text, ndcl_last_error());
    return NDCL_OK;
}

static void close_linker(void *owner)
{
    translator *self = owner;
    close_cuda_linker(self->linker);
    self->linker = NULL;
}

worker_job native_code_job(translator *self)
{
    return (worker_job){translate_or_log, close_linker, self, DELAY_MS, .must_finish = true};
}
