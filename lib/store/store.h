// The directories of compiled programs.
#ifndef NDCL_STORE_STORE_H
#define NDCL_STORE_STORE_H

#include "store/entry.h"
#include "store/key.h"

typedef struct {
    file_path directory; // Empty when there is no place to write.
    bool is_private;
} store;

// Touches no file. `settings` are resolved.
void open_store(const ndcl_open_options *settings, store *cache);

// An entry that is absent is no failure, and leaves `file` empty. The caller frees its data.
ndcl_status read_entry(const char *directory, const cache_key *key, blob *file, entry *contents);

ndcl_status write_entry(const store *cache, const cache_key *key, blob binary, blob native);

#endif
