// The public calls that look after the cache without a device.
#include "base/sized.h"
#include "base/status.h"
#include "runtime/settings.h"
#include "store/inventory.h"

#include <string.h>

static ndcl_status find_store(const ndcl_open_options *options, store *cache)
{
    ndcl_open_options settings;
    TRY(resolve_settings(options, &settings));
    return open_store(&settings, cache);
}

ndcl_status ndcl_describe_cache(const ndcl_open_options *options, ndcl_cache_info *info)
{
    store cache;
    TRY(find_store(options, &cache));
    ndcl_cache_info ours = {.limit = (uint64_t)cache.limit};
    memccpy(ours.directory, cache.directories[WRITABLE_DIR].text, '\0', sizeof ours.directory - 1);
    close_store(&cache);
    return blame(__func__, write_sized("info", info, &ours, sizeof ours));
}

ndcl_status ndcl_list_cache(const ndcl_open_options *options, ndcl_entry_visitor *visit,
                            void *context)
{
    if (!visit) return FAIL(NDCL_ERROR_ARGUMENT, "%s: visit is null", __func__);
    store cache;
    TRY(find_store(options, &cache));
    const ndcl_status status = list_entries(&cache, visit, context);
    close_store(&cache);
    return status;
}

ndcl_status ndcl_prune_cache(const ndcl_open_options *options, ndcl_pruned *outcome)
{
    ndcl_pruned ours = {0};
    if (outcome) TRY(blame(__func__, write_sized("outcome", outcome, &ours, sizeof ours)));
    store cache;
    TRY(find_store(options, &cache));
    const ndcl_status status = evict_entries(&cache, &ours);
    close_store(&cache);
    if (outcome) write_sized("outcome", outcome, &ours, sizeof ours);
    return status;
}
