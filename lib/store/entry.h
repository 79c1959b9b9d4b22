// The file that holds one compiled program. docs/cache.md describes its format.
#pragma once

#include "base/os.h"

#include <ndcl.h>

typedef struct {
    const char *key;
    blob binary;        // As the driver gave it.
    blob native;        // Machine code made from the binary. Empty for most drivers.
    bool awaits_native; // The driver needs machine code, and nobody has yet tried to make it.
} entry;

// Far above any real program, to refuse a stray file without reading it.
enum { LARGEST_ENTRY_MIB = 256 };

ndcl_status check_entry_size(uint64_t bytes);

// The caller frees the file's data.
ndcl_status encode_entry(const entry *contents, blob *file);

// Verifies every byte. The result points into `file`.
ndcl_status decode_entry(blob file, entry *contents);
