// The public call that shows a program's text.
#include "base/sized.h"
#include "base/status.h"
#include "device/vendors/models.h"
#include "runtime/device.h"
#include "runtime/programs/library.h"
#include "runtime/programs/manifest.h"
#include "runtime/programs/recipe.h"

#include <stdio.h>
#include <stdlib.h>

static ndcl_status describe_target(const ndcl_source_options *given, physical_device *target)
{
    ndcl_source_options options;
    TRY(READ_UNRESERVED(&options, given));
    if (!options.device == !options.vendor)
        return FAIL(NDCL_ERROR_ARGUMENT, "the options must give a device or a vendor, not %s",
                    options.device ? "both" : "neither");
    if (options.vendor) return model_gpu(options.vendor, !options.without_fp64, target);

    device_state *device;
    TRY(resolve_device(options.device, &device));
    *target = device->physical;
    if (options.without_fp64) target->traits.has_fp64 = false;
    return NDCL_OK;
}

static ndcl_status format_source(const ndcl_manifest *manifest, int index, char *text,
                                 size_t capacity, size_t *length,
                                 const ndcl_source_options *options)
{
    physical_device target;
    TRY(check_manifest_index(manifest, index));
    if (capacity) TRY(check_pointer("text", text));
    TRY(describe_target(options, &target));

    const listed_signature *listed = &manifest->items[index];
    if (needs_fp64(listed->id) && !target.traits.has_fp64)
        return FAIL(NDCL_ERROR_UNSUPPORTED, "%s needs fp64", listed->name.text);
    const library_programs *library = listed->id.family->library;
    if (library && !target.id)
        return FAIL(NDCL_ERROR_ARGUMENT, "%s is %s's, which needs the device to write it",
                    listed->name.text, library->name);

    char *whole;
    TRY(assemble_for_device(&target, listed->id, &whole));
    const int written = snprintf(text, capacity, "// %s, built with %s\n%s", listed->name.text,
                                 target.build_options, whole);
    free(whole);
    if (length) *length = (size_t)written;
    return NDCL_OK;
}

ndcl_status ndcl_format_source(const ndcl_manifest *manifest, int index, char *text,
                               size_t capacity, size_t *length, const ndcl_source_options *options)
{
    return blame(__func__, format_source(manifest, index, text, capacity, length, options));
}
