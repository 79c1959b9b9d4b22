// What the cache's directories hold: for listing, for eviction, and to explain a miss.
#pragma once

#include "base/log.h"
#include "store/store.h"

#include <ndcl_cache.h>

ndcl_status list_entries(const store *cache, ndcl_entry_visitor *visit, void *context);

// Brings the writable directory within its limit, and removes what dead writers left there.
ndcl_status evict_entries(const store *cache, ndcl_pruned *outcome);

// The same after an entry was written, which a failure here must not undo: it is only logged.
void make_room(const store *cache, logger log);

// How `key` differs from the nearest entry of the same signature, if there is one.
key_phrase explain_miss(const store *cache, const cache_key *key);
