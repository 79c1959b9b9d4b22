#include "store/store.h"

#include "base/status.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Such as 4096, 500M or 1.5GiB. Not by strtod, whose decimal point follows the locale.
static ndcl_status parse_size(const char *text, int64_t *bytes)
{
    static const char units[] = "KMGT";
    const char *next = text;
    double value = 0, place = 1;
    for (; isdigit((unsigned char)*next); next++)
        value = value * 10 + (*next - '0');
    const bool has_digits = next > text;
    if (*next == '.') {
        while (isdigit((unsigned char)*++next))
            value += (*next - '0') * (place /= 10);
    }
    const char *unit = *next ? strchr(units, toupper((unsigned char)*next)) : NULL;
    if (unit) {
        value *= (double)(INT64_C(1) << 10 * (unit - units + 1));
        next += strcasecmp(next + 1, "iB") == 0 ? 2 : 1;
    }
    if (!has_digits || (*next && strcasecmp(next, "B") != 0) || value >= 0x1p63)
        return FAIL(NDCL_ERROR_ARGUMENT,
                    "the cache's limit (NDCL_CACHE_MAX) is \"%s\", not a size such as 500M", text);
    *bytes = (int64_t)value;
    return NDCL_OK;
}

static file_path default_directory(void)
{
    const file_path caches = os_user_caches();
    return *caches.text ? os_path("%s/ndcl", caches.text) : caches;
}

static ndcl_status add_directory(store *cache, const file_path *directory)
{
    file_path *grown = realloc(cache->directories, (size_t)(cache->count + 1) * sizeof *grown);
    if (!grown) return OUT_OF_HOST_MEMORY();
    cache->directories = grown;
    grown[cache->count++] = *directory->text ? os_absolute_path(directory->text) : *directory;
    return NDCL_OK;
}

ndcl_status open_store(const ndcl_open_options *settings, store *cache)
{
    const char *named = settings->cache_dir;
    *cache = (store){.is_default = !named};
    TRY(parse_size(settings->cache_max ? settings->cache_max : "1G", &cache->limit));

    file_path directory = named ? os_path("%s", named) : default_directory();
    ndcl_status status = add_directory(cache, &directory);
    for (const char *rest = settings->cache_path; rest && *rest && !status;) {
        const size_t length = strcspn(rest, os_path_separator);
        directory = os_path("%.*s", (int)length, rest);
        if (length) status = add_directory(cache, &directory);
        rest += length ? length : 1;
    }
    if (status) close_store(cache);
    return status;
}

void close_store(store *cache)
{
    free(cache->directories);
    *cache = (store){0};
}

// A cache holds code that will run.
static ndcl_status check_trust(const char *path)
{
    file_facts facts;
    if (os_examine(path, &facts) || !facts.anyone_may_write) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "%s is not trusted, since anyone may write to it", path);
}

ndcl_status make_writable_directory(const store *cache)
{
    const char *directory = cache->directories[WRITABLE_DIR].text;
    if (!*directory)
        return FAIL(NDCL_ERROR_FILE, "neither NDCL_CACHE_DIR nor %s is usable", os_home_variable);
    const int error = os_make_directory(directory, cache->is_default);
    if (error) return FAIL(NDCL_ERROR_FILE, "cannot create %s: %s", directory, strerror(error));
    if (!os_may_write(directory)) return FAIL(NDCL_ERROR_FILE, "%s is read-only", directory);
    return check_trust(directory);
}

file_path entry_path(const store *cache, int directory, const char *file_name)
{
    const file_path *parent = &cache->directories[directory];
    return *parent->text ? os_path("%s/%s", parent->text, file_name) : *parent;
}

ndcl_status read_entry(const store *cache, int directory, const char *file_name, blob *file,
                       entry *contents)
{
    const file_path path = entry_path(cache, directory, file_name);
    *file = (blob){0};
    file_facts facts;
    os_examine(path.text, &facts);
    TRY(check_entry_size((uint64_t)facts.size));
    const int error = os_read_file(path.text, file);
    if (error == ENOENT || error == ENOTDIR) return NDCL_OK;
    if (error) return FAIL(NDCL_ERROR_FILE, "it cannot be read: %s", strerror(error));

    TRY(check_trust(cache->directories[directory].text));
    TRY(check_trust(path.text));
    TRY(decode_entry(*file, contents));
    if (!is_named_for(file_name, contents->key))
        return FAIL(NDCL_ERROR_FILE, "it holds another program");
    return NDCL_OK;
}

ndcl_status write_entry(const store *cache, const char *file_name, const entry *contents)
{
    blob file;
    TRY(make_writable_directory(cache));
    TRY(encode_entry(contents, &file));
    const file_path path = entry_path(cache, WRITABLE_DIR, file_name);

    // The new entry must not inherit permissions for which it would be rejected.
    file_facts old;
    if (!os_examine(path.text, &old) && (old.anyone_may_write || !old.owner_may_read))
        os_remove(path.text);
    const int error = os_replace_file(path.text, file);
    free(file.data);
    if (!error) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "cannot write to %s: %s", cache->directories[WRITABLE_DIR].text,
                strerror(error));
}
