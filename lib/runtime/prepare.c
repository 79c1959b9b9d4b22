// The public calls that compile ahead of time.
#include "base/sized.h"
#include "base/status.h"
#include "runtime/device.h"
#include "runtime/programs/library.h"
#include "runtime/programs/manifest.h"
#include "runtime/programs/programs.h"

// Libraries are slow to load, so one is looked for only if one of its programs is wanted.
static const signature *find_unusable(const ndcl_manifest *manifest)
{
    for (int i = 0; i < manifest->count; i++) {
        const library_programs *library = manifest->items[i].id.family->library;
        if (library && library->load()) return &manifest->items[i].id;
    }
    return NULL;
}

static ndcl_status complete_for_machine(const ndcl_manifest *listed, device_state *device,
                                        ndcl_manifest **complete)
{
    device_traits traits = device->physical.traits;
    TRY(complete_manifest(listed, &traits, complete));
    const saved_message earlier = save_message();
    const signature *unusable = find_unusable(*complete);
    if (!unusable) return NDCL_OK;

    excuse_library(device->programs, *unusable, &earlier);
    ndcl_destroy_manifest(*complete);
    traits.has_blas = false;
    return complete_manifest(listed, &traits, complete);
}

ndcl_status ndcl_complete_manifest(ndcl_manifest *manifest, ndcl_device *device)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    TRY(blame(__func__, check_pointer("manifest", manifest)));
    ndcl_manifest *complete;
    TRY(complete_for_machine(manifest, self, &complete));
    const ndcl_manifest old = *manifest;
    *manifest = *complete;
    *complete = old;
    ndcl_destroy_manifest(complete);
    return NDCL_OK;
}

static ndcl_status for_all_needed(ndcl_device *handle, const ndcl_manifest *manifest,
                                  ndcl_status (*act)(program_set *, signature))
{
    device_state *device;
    TRY(resolve_device(handle, &device));
    TRY(check_pointer("manifest", manifest));
    ndcl_manifest *complete;
    TRY(complete_manifest(manifest, &device->physical.traits, &complete));
    ndcl_status status = NDCL_OK;
    for (int i = 0; i < complete->count && !status; i++)
        status = act(device->programs, complete->items[i].id);
    ndcl_destroy_manifest(complete);
    return status;
}

ndcl_status ndcl_prepare(ndcl_device *device, const ndcl_manifest *manifest)
{
    return blame(__func__, for_all_needed(device, manifest, prepare_program));
}

ndcl_status ndcl_prepare_async(ndcl_device *device, const ndcl_manifest *manifest)
{
    return blame(__func__, for_all_needed(device, manifest, prepare_program_later));
}

ndcl_status ndcl_wait_prepared(ndcl_device *device)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    return blame(__func__, await_prepared(self->programs));
}

ndcl_status ndcl_precompile(ndcl_device *device, const ndcl_manifest *manifest, int index,
                            ndcl_precompiled *outcome)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    TRY(blame(__func__, check_manifest_index(manifest, index)));
    ndcl_precompiled ours;
    TRY(precompile_program(self->programs, manifest->items[index].id, &ours));
    return outcome ? blame(__func__, write_sized("outcome", outcome, &ours, sizeof ours)) : NDCL_OK;
}
