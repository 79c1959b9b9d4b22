#include "store/profile.h"

#include "base/status.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#define HEADING "ndcl profile 1\n"
#define SIZES "sizes:\n"
#define END "\nend\n"

enum { LARGEST_PROFILE = 1 << 16 };

profile_owner name_owner(const profile_parts *parts)
{
    profile_owner owner;
    snprintf(owner.text, sizeof owner.text,
             "release: %s\ndevice: %s%s%s\nplatform: %s\nkernels: %s\n", parts->release,
             parts->device, *parts->chip ? " " : "", parts->chip, parts->platform, parts->kernels);
    const int length =
        snprintf(owner.file_name, sizeof owner.file_name, "%.60s-%08x", parts->device,
                 (unsigned)XXH3_64bits(owner.text, strlen(owner.text)));
    for (char *c = owner.file_name; *c; c++) {
        if (*c & 0x80 || !isalnum((unsigned char)*c)) *c = '-';
    }
    memcpy(owner.file_name + length, ".txt", sizeof ".txt");
    return owner;
}

file_path profile_path(const store *cache, int directory, const char *file_name)
{
    return entry_path(cache, directory,
                      os_path("profiles%s%s", *file_name ? "/" : "", file_name).text);
}

// Mail and Windows's editors add them.
static void drop_carriage_returns(char *text)
{
    char *kept = text;
    for (; *text; text++) {
        if (*text != '\r') *kept++ = *text;
    }
    *kept = '\0';
}

static ndcl_status decode_profile(char *text, const profile_owner *owner, const char **sizes)
{
    drop_carriage_returns(text);
    if (strncmp(text, HEADING, strlen(HEADING)) != 0)
        return FAIL(NDCL_ERROR_FILE, "its first line is not \"%.*s\"", (int)strlen(HEADING) - 1,
                    HEADING);
    char *list = strstr(text, "\n" SIZES), *end = list ? strstr(list, END) : NULL;
    if (!end) return FAIL(NDCL_ERROR_FILE, "it is not whole");
    key_phrase changes;
    if (compare_keys(text, owner->text, &changes)) return FAIL(NDCL_ERROR_FILE, "%s", changes.text);
    *end = '\0';
    *sizes = list + strlen(SIZES);
    return NDCL_OK;
}

ndcl_status read_profile(const char *path, const profile_owner *owner, blob *file,
                         const char **sizes)
{
    *file = (blob){0};
    file_facts facts;
    int error = os_examine(path, &facts);
    if (error == ENOENT || error == ENOTDIR) return NDCL_OK;
    if (!error) error = facts.size > LARGEST_PROFILE ? EFBIG : os_read_file(path, file);
    if (error) return FAIL(NDCL_ERROR_FILE, "it cannot be read: %s", strerror(error));
    return decode_profile(file->data, owner, sizes);
}

ndcl_status write_profile(const store *cache, const profile_owner *owner, const char *sizes)
{
    TRY(make_writable_directory(cache));
    const size_t room = sizeof HEADING SIZES END + strlen(owner->text) + strlen(sizes);
    char *text = malloc(room);
    if (!text) return OUT_OF_HOST_MEMORY();
    const int length = snprintf(text, room, HEADING "%s" SIZES "%send\n", owner->text, sizes);

    const file_path path = profile_path(cache, WRITABLE_DIR, owner->file_name);
    int error = os_make_directory(profile_path(cache, WRITABLE_DIR, "").text, cache->is_default);
    if (!error) error = os_replace_file(path.text, (blob){text, (size_t)length});
    free(text);
    if (!error) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "cannot write %s: %s", path.text, strerror(error));
}

typedef struct {
    const store *cache;
    int directory;
    const profile_owner *owner;
    logger log;
} survey;

static void log_if_other(const char *name, void *context)
{
    const survey *of = context;
    if (!os_name_matches(name, "*.txt") || strcmp(name, of->owner->file_name) == 0) return;
    const file_path path = profile_path(of->cache, of->directory, name);
    blob file;
    const char *sizes;
    if (!read_profile(path.text, of->owner, &file, &sizes))
        set_message("it is not named %s", of->owner->file_name);
    free(file.data);
    LOG_INFO(of->log, "ignored the profile %s: %s", path.text, ndcl_last_error());
}

void log_other_profiles(const store *cache, int directory, const profile_owner *owner, logger log)
{
    if (log.level < NDCL_LOG_INFO) return;
    os_list_directory(profile_path(cache, directory, "").text, log_if_other,
                      &(survey){cache, directory, owner, log});
}
