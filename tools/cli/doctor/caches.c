#include "cli/doctor/caches.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <ndcl_cache.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

// What the library asks for before it lets PoCL compile.
enum { LEAST_ROOM = 4 << 20 };

// Null if files can be written there. A directory that is missing will be made in its parent.
static const char *why_unwritable(const char *directory)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", directory);
    char *nearest = copy;
    struct stat facts;
    while (stat(nearest, &facts)) {
        if (errno != ENOENT || strcmp(nearest, ".") == 0) return strerror(errno);
        nearest = dirname(nearest);
    }
    if (!S_ISDIR(facts.st_mode)) return strerror(ENOTDIR);
    if (faccessat(AT_FDCWD, nearest, W_OK | X_OK, AT_EACCESS)) return strerror(errno);

    struct statvfs disk;
    const bool is_full =
        !statvfs(nearest, &disk) && disk.f_blocks && disk.f_bavail * disk.f_frsize < LEAST_ROOM;
    return is_full ? strerror(ENOSPC) : NULL;
}

static void examine_entry(const ndcl_cache_entry *entry, void *to)
{
    if (entry->state == NDCL_ENTRY_UNUSABLE)
        add_line(to, NOTE, "%s: %s", entry->path, entry->problem);
}

void examine_our_cache(report *to, const ndcl_open_options *options)
{
    ndcl_cache_info cache = {.size = sizeof cache};
    if (ndcl_describe_cache(options, &cache)) {
        add_line(to, PROBLEM, "%s", ndcl_last_error());
        return;
    }
    struct stat facts;
    const char *fix = "set NDCL_CACHE_DIR to a directory of your own, or every run will compile";
    const char *reason = why_unwritable(cache.directory);
    if (!*cache.directory) {
        add_line(to, PROBLEM, "ndcl has no cache, since neither NDCL_CACHE_DIR nor HOME is usable");
        add_line(to, FIX, "%s", fix);
    } else if (reason) {
        add_line(to, PROBLEM, "ndcl cannot write to %s: %s", cache.directory, reason);
        add_line(to, FIX, "%s", fix);
    } else if (!stat(cache.directory, &facts) && facts.st_mode & S_IWOTH) {
        add_line(to, PROBLEM, "%s is not trusted, since anyone may write to it", cache.directory);
        add_line(to, FIX, "chmod o-w that directory, or set NDCL_CACHE_DIR to another");
    } else {
        add_line(to, FINE, "ndcl's is %s", cache.directory);
        if (ndcl_list_cache(options, examine_entry, to))
            add_line(to, PROBLEM, "%s", ndcl_last_error());
    }
}

void examine_pocl_cache(report *to, finding severity)
{
    static const char *const places[][2] = {{"POCL_CACHE_DIR", ""},
                                            {"XDG_CACHE_HOME", "/pocl/kcache"},
                                            {"HOME", "/.cache/pocl/kcache"}};
    char directory[PATH_MAX] = "/tmp/pocl/kcache";
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *start = getenv(places[i][0]);
        if (!start || !*start) continue;
        snprintf(directory, sizeof directory, "%s%s", start, places[i][1]);
        break;
    }
    const char *reason = why_unwritable(directory);
    if (!reason) {
        add_line(to, FINE, "PoCL's is %s", directory);
        return;
    }
    add_line(to, severity, "PoCL cannot write to %s: %s", directory, reason);
    add_line(to, FIX, "set POCL_CACHE_DIR to a directory of your own");
}
