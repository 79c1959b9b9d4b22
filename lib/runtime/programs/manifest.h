// The list of signatures behind ndcl_manifest.
#pragma once

#include "base/traits.h"
#include "program/signature.h"

#include <ndcl_cache.h>

typedef struct {
    signature id;
    signature_name name;
    bool is_demanded; // Asked for by its name, so wanted even where no default would use it.
    int older;        // In its bucket, counted from 1.
} listed_signature;

enum { MANIFEST_BUCKETS = 4096 };

struct ndcl_manifest {
    listed_signature *items;
    int count, capacity;
    int newest[MANIFEST_BUCKETS]; // By the signature's hash, counted from 1.
};

ndcl_status check_manifest_index(const ndcl_manifest *manifest, int index);

// Adds nothing if it is there already.
ndcl_status add_to_manifest(ndcl_manifest *manifest, signature id);

// As ndcl_complete_manifest, into a new manifest.
ndcl_status complete_manifest(const ndcl_manifest *listed, const device_traits *traits,
                              ndcl_manifest **complete);
