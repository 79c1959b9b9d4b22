#include "store/store.h"

#include "base/status.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static file_path default_directory(void)
{
    // The XDG specification has relative paths ignored.
    const char *caches = os_variable("XDG_CACHE_HOME");
    if (caches && caches[0] == '/') return os_path("%s/ndcl", caches);
    const char *home = os_variable("HOME");
    return home ? os_path("%s/.cache/ndcl", home) : (file_path){""};
}

void open_store(const ndcl_open_options *settings, store *cache)
{
    const char *named = settings->cache_dir;
    *cache = (store){named ? os_absolute_path(named) : default_directory(), .is_private = !named};
}

// A cache holds code that will run.
static ndcl_status check_trust(const char *path)
{
    file_facts facts;
    if (os_examine(path, &facts) || !facts.anyone_may_write) return NDCL_OK;
    return FAIL(NDCL_ERROR_FILE, "%s is not trusted, since anyone may write to it", path);
}

ndcl_status read_entry(const char *directory, const cache_key *key, blob *file, entry *contents)
{
    const file_path path = os_path("%s/%s", directory, key->file_name);
    const int error = os_read_file(path.text, file);
    if (error == ENOENT || error == ENOTDIR) return NDCL_OK;
    if (error) return FAIL(NDCL_ERROR_FILE, "%s", strerror(error));

    TRY(check_trust(directory));
    TRY(check_trust(path.text));
    TRY(decode_entry(*file, contents));
    if (strcmp(contents->key, key->text) != 0)
        return FAIL(NDCL_ERROR_FILE, "it holds another program");
    return NDCL_OK;
}

ndcl_status write_entry(const store *cache, const cache_key *key, blob binary, blob native)
{
    const char *directory = cache->directory.text;
    if (!*directory) return FAIL(NDCL_ERROR_FILE, "neither NDCL_CACHE_DIR nor HOME is set");
    TRY(check_trust(directory));

    blob file;
    TRY(encode_entry(&(entry){key->text, binary, native}, &file));
    int error = os_make_directory(directory, cache->is_private);
    if (!error) error = os_replace_file(os_path("%s/%s", directory, key->file_name).text, file);
    free(file.data);
    if (error) return FAIL(NDCL_ERROR_FILE, "cannot write to %s: %s", directory, strerror(error));
    return NDCL_OK;
}
