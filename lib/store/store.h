// The directories of compiled programs: one that is written, and any number that are only read.
#pragma once

#include "store/entry.h"
#include "store/key.h"

enum { WRITABLE_DIR = 0 };

typedef struct store {
    // In the order of lookup. The writable one is empty if there is no place for it.
    file_path *directories;
    int count;
    bool is_default; // Nobody named the writable directory, so it is its user's alone.
    int64_t limit;   // Bytes.
} store;

// Creates no file. `settings` are resolved.
ndcl_status open_store(const ndcl_open_options *settings, store *cache);
void close_store(store *cache);

// Creates the writable directory if need be.
ndcl_status make_writable_directory(const store *cache);

file_path entry_path(const store *cache, int directory, const char *file_name);

// An entry that is absent is no failure, and leaves `file` empty. The caller frees its data.
ndcl_status read_entry(const store *cache, int directory, const char *file_name, blob *file,
                       entry *contents);

ndcl_status write_entry(const store *cache, const char *file_name, const entry *contents);
