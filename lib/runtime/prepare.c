// The public calls that compile ahead of time.
#include "base/sized.h"
#include "base/status.h"
#include "runtime/device.h"
#include "runtime/manifest.h"
#include "runtime/programs.h"

static ndcl_status check_arguments(const ndcl_device *device, const ndcl_manifest *manifest)
{
    TRY(check_device(device));
    return check_pointer("manifest", manifest);
}

ndcl_status ndcl_complete_manifest(ndcl_manifest *manifest, ndcl_device *device)
{
    TRY(blame(__func__, check_arguments(device, manifest)));
    ndcl_manifest *complete;
    TRY(complete_manifest(manifest, &device->physical.traits, &complete));
    const ndcl_manifest old = *manifest;
    *manifest = *complete;
    *complete = old;
    ndcl_destroy_manifest(complete);
    return NDCL_OK;
}

static ndcl_status for_all_needed(ndcl_device *device, const ndcl_manifest *manifest,
                                  ndcl_status (*act)(program_set *, signature))
{
    TRY(check_arguments(device, manifest));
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
    TRY(blame(__func__, check_device(device)));
    return blame(__func__, await_prepared(device->programs));
}

ndcl_status ndcl_precompile(ndcl_device *device, const ndcl_manifest *manifest, int index,
                            ndcl_precompiled *outcome)
{
    TRY(blame(__func__, check_device(device)));
    TRY(blame(__func__, check_manifest_index(manifest, index)));
    ndcl_precompiled ours;
    TRY(precompile_program(device->programs, manifest->items[index].id, &ours));
    return outcome ? blame(__func__, write_sized("outcome", outcome, &ours, sizeof ours)) : NDCL_OK;
}
