// The list of signatures behind ndcl_manifest.
#ifndef NDCL_RUNTIME_MANIFEST_H
#define NDCL_RUNTIME_MANIFEST_H

#include "base/traits.h"
#include "source/signature.h"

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

// As ndcl_complete_manifest, into a new manifest.
ndcl_status complete_manifest(const ndcl_manifest *listed, const device_traits *traits,
                              ndcl_manifest **complete);

#endif
