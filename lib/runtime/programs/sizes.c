#include "runtime/programs/sizes.h"

#include "base/status.h"
#include "device/vendors/models.h"
#include "program/embedded.h"
#include "store/profile.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// Sizes that suited other kernels may not suit these, whatever the version's number says.
profile_owner owner_for(const physical_device *device)
{
    unsigned long long digest = 0;
    for (const embedded_file *file = embedded_files; file->name; file++)
        digest = XXH3_64bits_withSeed(file->text, strlen(file->text), digest);
    char release[64];
    snprintf(release, sizeof release, "%s %016llx", NDCL_VERSION, digest);
    return name_owner(&(profile_parts){release, device->info.name, device->chip,
                                       device->info.platform,
                                       device->traits.shape == SHAPE_GPU ? "gpu" : "cpu"});
}

// A first word without a value says whose sizes to start from.
static ndcl_status take_listed(const char *text, const device_traits *traits, tuned_sizes *sizes)
{
    const size_t length = strcspn(text, "=,");
    if (text[length] == '=') return parse_sizes(text, traits, sizes);

    char word[32];
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    device_traits theirs = *traits;
    if (strcmp(word, "usual") != 0 && !size_as_vendor(word, &theirs))
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "\"%s\" is not usual, amd, intel, nvidia, other or NAME=VALUE", word);
    for (tunable_place place = {0}; next_tunable(&place, traits);) {
        const int value = usual_at(&place, &theirs);
        if (value != usual_at(&place, traits)) set_size(sizes, &place, value);
    }
    return parse_sizes(text + length, traits, sizes);
}

static bool take_profile(const physical_device *device, const store *cache, int directory,
                         logger log, device_sizes *sizes)
{
    if (os_examine(profile_path(cache, directory, "").text, &(file_facts){0})) return false;
    const profile_owner owner = owner_for(device);
    const file_path path = profile_path(cache, directory, owner.file_name);
    log_other_profiles(cache, directory, &owner, log);

    blob file;
    const char *listed = NULL;
    ndcl_status status = read_profile(path.text, &owner, &file, &listed);
    if (!status && !listed) return false;
    if (!status) status = parse_sizes(listed, &device->traits, &sizes->tuned);
    free(file.data);
    if (status) {
        sizes->tuned.count = 0;
        LOG_INFO(log, "ignored the profile %s: %s", path.text, ndcl_last_error());
        return false;
    }
    sizes->source = path;
    LOG_INFO(log, "sizes come from the profile %s", path.text);
    return true;
}

ndcl_status choose_sizes(physical_device *device, const ndcl_open_options *settings,
                         const program_set *programs, device_sizes *sizes)
{
    const store *cache = cache_of(programs);
    const logger log = log_of(programs);
    if (settings->sizes) {
        TRY(blame("NDCL_SIZES", take_listed(settings->sizes, &device->traits, &sizes->tuned)));
    } else {
        // With the user's own sizes, an application could not run what was shipped with it.
        int directory = settings->cache_only && cache->count > 1 ? WRITABLE_DIR + 1 : WRITABLE_DIR;
        const saved_message earlier = save_message();
        while (directory < cache->count && !take_profile(device, cache, directory, log, sizes))
            directory++;
        restore_message(&earlier);
    }
    if (sizes->tuned.count) device->traits.tuned = &sizes->tuned;
    return NDCL_OK;
}
