#include "cli/doctor/caches.h"

#include "cli/system/process.h"

#include <ndcl_cache.h>
#include <stdlib.h>

// What the library asks for before it lets PoCL compile.
enum { LEAST_ROOM = 4 << 20 };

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
    const char *fix = "set NDCL_CACHE_DIR to a directory of your own, or every run will compile";
    const char *reason = why_unwritable(cache.directory, LEAST_ROOM);
    const char *protection = how_to_protect(cache.directory);
    if (!*cache.directory) {
        add_line(to, PROBLEM, "ndcl has no cache, since neither NDCL_CACHE_DIR nor %s is usable",
                 home_variable);
        add_line(to, FIX, "%s", fix);
    } else if (reason) {
        add_line(to, PROBLEM, "ndcl cannot write to %s: %s", cache.directory, reason);
        add_line(to, FIX, "%s", fix);
    } else if (protection) {
        add_line(to, PROBLEM, "%s is not trusted, since anyone may write to it", cache.directory);
        add_line(to, FIX, "%s, or set NDCL_CACHE_DIR to another", protection);
    } else {
        add_line(to, FINE, "ndcl's is %s", cache.directory);
        if (ndcl_list_cache(options, examine_entry, to))
            add_line(to, PROBLEM, "%s", ndcl_last_error());
    }
}

void examine_pocl_cache(report *to, finding severity)
{
    char usual[PATH_BYTES];
    find_pocl_cache(usual);
    const char *named = getenv("POCL_CACHE_DIR"), *directory = named && *named ? named : usual;
    const char *reason = why_unwritable(directory, LEAST_ROOM);
    if (!reason) {
        add_line(to, FINE, "PoCL's is %s", directory);
        return;
    }
    add_line(to, severity, "PoCL cannot write to %s: %s", directory, reason);
    add_line(to, FIX, "set POCL_CACHE_DIR to a directory of your own");
}
