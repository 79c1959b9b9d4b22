// ndcl tune: chooses families and types, and searches their sizes until its time is up.
#include "cli/commands.h"
#include "tune/search.h"

#include <ndcl_tune.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TYPES = 16 };

typedef struct {
    bool families[PROBED_FAMILIES];
    int type_count;
    ndcl_type types[MOST_TYPES];
    bool types_are_named;
    double minutes;
} wishes;

// Takes the first word off a list that commas separate. Returns false after the last.
static bool take_word(const char **list, char word[64])
{
    if (!*list) return false;
    const size_t length = strcspn(*list, ",");
    snprintf(word, 64, "%.*s", (int)length, *list);
    *list = (*list)[length] ? *list + length + 1 : NULL;
    return true;
}

static exit_status parse_families(const char *list, wishes *wanted)
{
    for (int i = 0; i < PROBED_FAMILIES; i++)
        wanted->families[i] = !list;
    for (char word[64]; take_word(&list, word);) {
        int i = 0;
        while (i < PROBED_FAMILIES && strcmp(word, probed_families[i].name) != 0)
            i++;
        if (i == PROBED_FAMILIES)
            return FAIL(WRONG_CALL,
                        "\"%s\" is not copy, reverse, reduce, scan, map, sort, matmul or fft",
                        word);
        wanted->families[i] = true;
    }
    return SUCCEEDED;
}

static exit_status parse_types(const char *list, wishes *wanted)
{
    wanted->types_are_named = list;
    if (!list) list = "f32,u8,f64,f16";
    for (char word[64]; take_word(&list, word);) {
        const ndcl_type type = ndcl_type_named(word);
        if (!type) return FAIL(WRONG_CALL, "\"%s\" is not a type, such as f32 or u8", word);
        int i = 0;
        while (i < wanted->type_count && wanted->types[i] != type)
            i++;
        if (i == wanted->type_count) wanted->types[wanted->type_count++] = type;
    }
    return SUCCEEDED;
}

static exit_status parse_minutes(const char *text, wishes *wanted)
{
    char *end;
    wanted->minutes = strtod(text, &end);
    if (end > text && !*end && wanted->minutes >= 0) return SUCCEEDED;
    return FAIL(WRONG_CALL, "--minutes is \"%s\", not a number from 0 up", text);
}

static exit_status drop_doubles(ndcl_device *device, wishes *wanted)
{
    ndcl_device_info info = {.size = sizeof info};
    TRY(checked(ndcl_get_device_info(device, &info)));
    int kept = 0;
    for (int i = 0; i < wanted->type_count; i++) {
        const ndcl_type type = wanted->types[i];
        if (info.has_fp64 || (type != NDCL_F64 && type != NDCL_C128))
            wanted->types[kept++] = type;
        else if (wanted->types_are_named)
            return FAIL(FAILED, "%s has no fp64, which %s needs", info.name, ndcl_type_name(type));
    }
    wanted->type_count = kept;
    fprintf(stderr, "Tuning %s for up to %g minutes\n", info.name, wanted->minutes);
    return SUCCEEDED;
}

static exit_status tune_all(search *state, const wishes *wanted, bool *is_done)
{
    const int jobs = wanted->type_count * PROBED_FAMILIES;
    for (int job = 0; job < jobs; job++) {
        if (wanted->families[job % PROBED_FAMILIES])
            TRY(count_sizes(state, &probed_families[job % PROBED_FAMILIES],
                            wanted->types[job / PROBED_FAMILIES]));
    }
    // Each run gets something done, however short its time.
    const size_t noted = state->notes.length;
    *is_done = true;
    for (int job = 0; job < jobs && *is_done; job++) {
        if (!wanted->families[job % PROBED_FAMILIES]) continue;
        *is_done = state->notes.length == noted || now_ms() <= state->deadline_ms;
        if (*is_done)
            TRY(tune_family(state, &probed_families[job % PROBED_FAMILIES],
                            wanted->types[job / PROBED_FAMILIES], is_done));
    }
    return SUCCEEDED;
}

// Candidates' programs stay out of the user's cache. On a GPU they pass through one of their own,
// since the machine code that a cache keeps may run at another speed than a new build.
static exit_status set_up_arena(search *state, const char *scratch)
{
    arena *place = &state->place;
    ndcl_device_info info = {.size = sizeof info};
    TRY(checked(ndcl_get_device_info(place->judge, &info)));
    place->reloads = info.kind != NDCL_DEVICE_CPU;
    place->entry = state->saving;
    place->entry.cache_dir = scratch;
    place->entry.cache_path = "";
    place->entry.cache_max = place->reloads ? "1G" : "0";
    return SUCCEEDED;
}

static exit_status run_search(search *state, ndcl_device *device, const wishes *wanted)
{
    ndcl_profile_info profile = {.size = sizeof profile};
    TRY(checked(ndcl_describe_profile(device, &profile)));
    TRY(open_journal(&state->notes, profile.destination));
    TRY(begin_search(state, device));

    char scratch[sizeof profile.destination + 16];
    snprintf(scratch, sizeof scratch, "%s.programs", profile.destination);
    bool is_done;
    exit_status status = set_up_arena(state, scratch);
    if (!status) status = tune_all(state, wanted, &is_done);
    state->place.entry.cache_dir = NULL;
    remove_tree(scratch);
    TRY(status);

    if (next_note(&state->notes, "row", NULL)) print_table(&state->notes);
    printf("The profile is %s\n", profile.destination);
    if (is_done)
        remove(state->notes.path);
    else
        puts("The time is up. Run the same command again to go on.");
    return SUCCEEDED;
}

static exit_status tune_device(ndcl_open_options options, wishes *wanted)
{
    search *state = calloc(1, sizeof *state);
    if (!state) return OUT_OF_MEMORY();
    state->deadline_ms = now_ms() + wanted->minutes * 60e3;
    options.record = "";
    options.cache_only = -1;
    state->saving = options;

    ndcl_device *device = NULL;
    exit_status status = checked(ndcl_open(&options, &device));
    if (!status) status = drop_doubles(device, wanted);
    options.sizes = "usual";
    if (!status) status = checked(ndcl_open(&options, &state->place.judge));
    if (!status) status = run_search(state, device, wanted);
    ndcl_close(state->place.judge);
    ndcl_close(device);
    free(state->notes.lines);
    free(state);
    return status;
}

static exit_status tune(int argc, char **argv)
{
    const char *families = NULL, *types = NULL, *minutes = "5";
    const command_option options[] = {{"ops", .value = &families},
                                      {"types", .value = &types},
                                      {"minutes", .value = &minutes},
                                      {0}};
    command_line line;
    TRY(parse_command_line(argc, argv, options, &line));
    if (line.count) return FAIL(WRONG_CALL, "unexpected argument \"%s\"", line.operands[0]);
    wishes wanted = {0};
    TRY(parse_families(families, &wanted));
    TRY(parse_types(types, &wanted));
    TRY(parse_minutes(minutes, &wanted));
    return tune_device(line.open, &wanted);
}

const command tune_command = {
    .name = "tune",
    .synopsis = "[--ops LIST] [--types LIST] [--minutes N]",
    .summary = "Find the fastest sizes of kernels on a device, and keep them in the cache",
    .details =
        "It may be interrupted. Run it again to go on.\n"
        "\n"
        "  --ops LIST        of copy,reverse,reduce,scan,map,sort,matmul,fft; by default all\n"
        "  --types LIST      in this order; by default f32,u8,f64,f16\n"
        "  --minutes N       stop after about this long; by default 5\n",
    .run = tune,
};
