// ndcl cache: shows and trims the compiled programs on disk.
#include "cli/commands.h"

#include <inttypes.h>
#include <ndcl_cache.h>
#include <string.h>
#include <time.h>

typedef struct {
    ndcl_open_options open;
    bool as_json;
} request;

static exit_status print_path(const request *asked)
{
    ndcl_cache_info info = {.size = sizeof info};
    TRY(checked(ndcl_describe_cache(&asked->open, &info)));
    if (!*info.directory) return FAIL(FAILED, "neither NDCL_CACHE_DIR nor HOME is usable");
    puts(info.directory);
    return SUCCEEDED;
}

static void print_json_entry(const ndcl_cache_entry *entry, void *printed)
{
    fputs(++*(int *)printed == 1 ? "[\n  " : ",\n  ", stdout);
    const char *const texts[][2] = {{"signature", entry->signature},
                                    {"device", entry->device},
                                    {"driver", entry->driver},
                                    {"path", entry->path},
                                    {"problem", entry->problem}};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        printf("%s\"%s\": ", i ? ", " : "{", texts[i][0]);
        print_json_string(stdout, texts[i][1]);
    }
    printf(", \"size\": %" PRIu64 ", \"last_use\": %" PRId64 ", \"native\": %s}", entry->bytes,
           entry->last_use, entry->has_native ? "true" : "false");
}

static void print_entry(const ndcl_cache_entry *entry, void *unused)
{
    (void)unused;
    char date[32] = "";
    const struct tm *local = localtime(&(time_t){(time_t)entry->last_use});
    if (local) strftime(date, sizeof date, "%Y-%m-%d %H:%M", local);
    printf("%-28s %6" PRIu64 " KiB  %s  ", entry->signature, (entry->bytes + 1023) / 1024, date);
    if (entry->state == NDCL_ENTRY_SOUND)
        printf("%s, driver %s%s\n", entry->device, entry->driver,
               entry->has_native ? ", native" : "");
    else
        printf("(%s)\n", entry->problem);
}

static exit_status list(const request *asked)
{
    if (!asked->as_json) return checked(ndcl_list_cache(&asked->open, print_entry, NULL));
    int printed = 0;
    TRY(checked(ndcl_list_cache(&asked->open, print_json_entry, &printed)));
    puts(printed ? "\n]" : "[]");
    return SUCCEEDED;
}

static void count_entry(const ndcl_cache_entry *entry, void *counts)
{
    ((int *)counts)[entry->state]++;
    if (entry->state != NDCL_ENTRY_SOUND) printf("%s: %s\n", entry->path, entry->problem);
}

static exit_status verify(const request *asked)
{
    int counts[NDCL_ENTRY_OTHER_FORMAT + 1] = {0};
    TRY(checked(ndcl_list_cache(&asked->open, count_entry, counts)));
    printf("%d sound, %d unusable, %d of another format\n", counts[NDCL_ENTRY_SOUND],
           counts[NDCL_ENTRY_UNUSABLE], counts[NDCL_ENTRY_OTHER_FORMAT]);
    return counts[NDCL_ENTRY_UNUSABLE] ? FAILED : SUCCEEDED;
}

static exit_status prune(const request *asked)
{
    ndcl_pruned done = {.size = sizeof done};
    const ndcl_status status = ndcl_prune_cache(&asked->open, &done);
    if (status == NDCL_ERROR_ARGUMENT) return FAIL(WRONG_CALL, "%s", ndcl_last_error());
    TRY(checked(status));
    const double mib = MIB;
    printf("removed %" PRIu64 " entries (%.1f MiB), kept %" PRIu64 " (%.1f MiB)\n", done.removed,
           (double)done.removed_bytes / mib, done.kept, (double)done.kept_bytes / mib);
    return SUCCEEDED;
}

static exit_status clear(const request *asked)
{
    request everything = *asked;
    everything.open.cache_max = "0";
    return prune(&everything);
}

static exit_status run_action(int argc, char **argv)
{
    static const struct {
        const char *name;
        exit_status (*run)(const request *asked);
    } actions[] = {
        {"path", print_path}, {"list", list},   {"verify", verify},
        {"prune", prune},     {"clear", clear},
    };
    request asked = {0};
    const char *limit = NULL;
    const command_option options[] = {
        {"json", .flag = &asked.as_json}, {"max", .value = &limit}, {0}};
    command_line line;
    TRY(parse_command_line(argc, argv, options, &line));
    asked.open = line.open;
    asked.open.cache_max = limit;

    for (size_t i = 0; i < COUNT_OF(actions) && line.count == 1; i++) {
        if (strcmp(line.operands[0], actions[i].name) != 0) continue;
        if (asked.as_json && actions[i].run != list) return FAIL(WRONG_CALL, "--json is for list");
        if (limit && actions[i].run != prune) return FAIL(WRONG_CALL, "--max is for prune");
        return actions[i].run(&asked);
    }
    return FAIL(WRONG_CALL, "name one of path, list, verify, prune and clear");
}

const command cache_command = {
    .name = "cache",
    .synopsis = "path | list [--json] | verify | prune [--max SIZE] | clear",
    .summary = "Show or trim the cache of compiled programs",
    .details =
        "  path              print the writable cache's directory\n"
        "  list              show each entry's signature, size, last use, device and driver\n"
        "  verify            check every entry, and fail if one is unusable\n"
        "  prune             remove the least recently used, down to SIZE or NDCL_CACHE_MAX\n"
        "  clear             remove every entry of the writable cache\n"
        "\n"
        "  --json            list as a JSON array\n"
        "  --max SIZE        prune to this size, such as 500M\n",
    .run = run_action,
};
