#include "cli/programs/sizes.h"

#include <ndcl_cache.h>
#include <ndcl_tune.h>
#include <string.h>
#include <sys/stat.h>

void append_size(size_list *list, const char *setting)
{
    const size_t used = strlen(list->text);
    snprintf(list->text + used, sizeof list->text - used, ",%s", setting);
}

static void append_if_unusual(const ndcl_tunable *size, void *list)
{
    char setting[128];
    snprintf(setting, sizeof setting, "%s=%d", size->name, (int)size->value);
    if (size->value != size->usual) append_size(list, setting);
}

static ndcl_status gather_sizes(ndcl_device *device, size_list *list)
{
    copy_text(list->text, "usual");
    return ndcl_list_tunables(device, 0, append_if_unusual, list);
}

exit_status list_sizes(ndcl_device *device, size_list *list)
{
    return checked(gather_sizes(device, list));
}

static bool is_newer(const char *path, const char *other)
{
    struct stat ours, theirs;
    return !stat(path, &ours) && (stat(other, &theirs) || ours.st_mtime >= theirs.st_mtime);
}

// Opening a device takes long, so this is asked first.
static bool has_any_profile(const ndcl_open_options *options)
{
    ndcl_cache_info cache = {.size = sizeof cache};
    char folder[sizeof cache.directory + 16];
    if (ndcl_describe_cache(options, &cache)) return false;
    snprintf(folder, sizeof folder, "%s/profiles", cache.directory);
    return is_name_taken(folder);
}

ndcl_status ship_profile(const ndcl_open_options *options)
{
    ndcl_open_options own = *options, shipped = *options;
    own.cache_dir = NULL;
    if (!options->cache_dir || !has_any_profile(&own)) return NDCL_OK;

    size_list sizes;
    shipped.sizes = sizes.text;
    ndcl_device *tuned = NULL, *target = NULL;
    ndcl_profile_info from = {.size = sizeof from}, to = from;
    ndcl_status status = ndcl_open(&own, &tuned);
    if (!status) status = ndcl_describe_profile(tuned, &from);
    if (!status && *from.source) {
        status = gather_sizes(tuned, &sizes);
        if (!status) status = ndcl_open(&shipped, &target);
        if (!status) status = ndcl_describe_profile(target, &to);
        if (!status && is_newer(from.source, to.destination)) status = ndcl_save_profile(target);
    }
    ndcl_close(target);
    ndcl_close(tuned);
    return status;
}
