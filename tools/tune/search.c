#include "tune/search.h"

#include <ndcl_opencl.h>
#include <ndcl_tune.h>
#include <string.h>

enum { MOST_SIZES = 16, MOST_CANDIDATES = 8 };

typedef struct {
    char prefix[80]; // "NAME="
    int value, count, candidates[MOST_CANDIDATES];
} one_size;

typedef struct {
    const char *family;
    int count;
    one_size sizes[MOST_SIZES];
} family_sizes;

static void keep_size(const ndcl_tunable *size, void *context)
{
    family_sizes *list = context;
    if (strcmp(size->family, list->family) != 0 || list->count == MOST_SIZES) return;
    one_size *kept = &list->sizes[list->count++];
    *kept = (one_size){.value = size->value};
    snprintf(kept->prefix, sizeof kept->prefix, "%s=", size->name);
    for (int i = 0; i < size->candidate_count && kept->count < MOST_CANDIDATES; i++)
        if (size->candidates[i] != size->value)
            kept->candidates[kept->count++] = size->candidates[i];
}

static exit_status list_family(ndcl_device *device, const probed_family *family, ndcl_type type,
                               family_sizes *list)
{
    *list = (family_sizes){.family = family->name};
    return checked(ndcl_list_tunables(device, type, keep_size, list));
}

static exit_status save_best(const search *state)
{
    ndcl_open_options options = state->saving;
    options.sizes = state->best.text;
    cl_context context;
    cl_device_id id;
    ndcl_device *device;
    TRY(checked(ndcl_get_cl_context(state->place.judge, &context, &id)));
    if (ndcl_adopt_context(&options, &device, context, id))
        return FAIL(FAILED, "%s is damaged; remove it to start again: %s", state->notes.path,
                    ndcl_last_error());
    const exit_status status = checked(ndcl_save_profile(device));
    ndcl_close(device);
    return status;
}

exit_status begin_search(search *state, ndcl_device *device)
{
    const char *start = next_note(&state->notes, "start", NULL);
    if (start)
        snprintf(state->first.text, sizeof state->first.text, "%s", start);
    else
        TRY(list_sizes(device, &state->first));
    state->best = state->first;
    for (const char *setting = NULL; (setting = next_note(&state->notes, "tried", setting));)
        append_size(&state->best, setting);
    TRY(save_best(state));
    if (start) fprintf(stderr, "Resuming from %s\n", state->notes.path);
    return start ? SUCCEEDED : add_note(&state->notes, "start", state->first.text);
}

exit_status count_sizes(search *state, const probed_family *family, ndcl_type type)
{
    family_sizes list;
    TRY(list_family(state->place.judge, family, type, &list));
    state->total += list.count;
    return SUCCEEDED;
}

// The first contestant stays to the end, for the table.
typedef struct {
    contestant first, champion;
    bool first_holds;
} standings;

static const contestant *holder_of(const standings *field)
{
    return field->first_holds ? &field->first : &field->champion;
}

// A candidate that the driver cannot build or run rightly is passed over, after its error line.
static exit_status try_candidate(search *state, standings *field, const char *setting, bool *wins)
{
    size_list sizes = state->best;
    append_size(&sizes, setting);
    contestant challenger;
    exit_status status = SUCCEEDED;
    *wins = false;
    if (enter(&state->place, sizes.text, &challenger))
        print_error("passing over %s", setting);
    else
        status = challenge(&state->place, holder_of(field), &challenger, wins);
    if (status || !*wins) {
        withdraw(&challenger);
        return status;
    }
    withdraw(&field->champion);
    field->champion = challenger;
    field->first_holds = false;
    return SUCCEEDED;
}

static exit_status tune_size(search *state, standings *field, const one_size *size)
{
    char setting[128];
    int best = size->value;
    for (int i = 0; i < size->count; i++) {
        bool wins;
        snprintf(setting, sizeof setting, "%s%d", size->prefix, size->candidates[i]);
        TRY(try_candidate(state, field, setting, &wins));
        if (wins) best = size->candidates[i];
    }
    snprintf(setting, sizeof setting, "%s%d", size->prefix, best);
    append_size(&state->best, setting);
    TRY(add_note(&state->notes, "tried", setting));
    fprintf(stderr, "[%d/%d] %s", state->tried + 1, state->total, setting);
    if (best != size->value) fprintf(stderr, ", in place of %d", size->value);
    fputc('\n', stderr);
    return best == size->value ? SUCCEEDED : save_best(state);
}

static bool holds_first_sizes(const search *state, const family_sizes *list)
{
    bool has_begun = false;
    for (int i = 0; i < list->count; i++)
        has_begun |= has_note(&state->notes, "tried", list->sizes[i].prefix);
    return !has_begun;
}

static exit_status hold_contest(search *state, standings *field, family_sizes *list, bool *is_done)
{
    const arena *place = &state->place;
    TRY(enter(place, state->first.text, &field->first));
    field->first_holds = holds_first_sizes(state, list);
    if (!field->first_holds) TRY(enter(place, state->best.text, &field->champion));

    for (int i = 0; i < list->count; i++, state->tried++) {
        if (has_note(&state->notes, "tried", list->sizes[i].prefix)) continue;
        // Each size that changes may change the candidates of those after it.
        TRY(list_family(holder_of(field)->device, place->family, (ndcl_type)place->data.type,
                        list));
        TRY(tune_size(state, field, &list->sizes[i]));
        if (i + 1 < list->count && now_ms() > state->deadline_ms) return SUCCEEDED;
    }
    *is_done = true;
    return tabulate(place, &field->first, holder_of(field), &state->notes);
}

exit_status tune_family(search *state, const probed_family *family, ndcl_type type, bool *is_done)
{
    char name[64];
    snprintf(name, sizeof name, "%s %s.", ndcl_type_name(type), family->name);
    family_sizes list;
    TRY(list_family(state->place.judge, family, type, &list));
    *is_done = !list.count || has_note(&state->notes, "done", name);
    if (*is_done) state->tried += list.count;
    if (*is_done) return SUCCEEDED;

    standings field = {0};
    exit_status status = open_arena(&state->place, family, type);
    if (!status) status = hold_contest(state, &field, &list, is_done);
    withdraw(&field.first);
    withdraw(&field.champion);
    close_arena(&state->place);
    return status || !*is_done ? status : add_note(&state->notes, "done", name);
}
