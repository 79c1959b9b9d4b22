// Whether CLBlast can be used. A product does not say, since it succeeds either way.
#pragma once

#include <ndcl_cache.h>

// Fails, with the reason, unless CLBlast loads and writes a program for the device. It builds none.
static inline ndcl_status find_clblast(ndcl_device *device)
{
    const ndcl_source_options target = {sizeof target, .device = device};
    ndcl_manifest *manifest = NULL;
    ndcl_status status = ndcl_create_manifest(&manifest);
    if (!status) status = ndcl_add_signature(manifest, "gemm.f32");
    if (!status) status = ndcl_format_source(manifest, 0, NULL, 0, NULL, &target);
    ndcl_destroy_manifest(manifest);
    return status;
}
