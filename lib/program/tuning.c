#include "program/tuning.h"

#include "base/status.h"
#include "program/family.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_ELEMENT = 16 };

static int find_variety(const tuned_sizes *sizes, const family_tuning *tuning, int variety)
{
    int index = 0;
    while (index < sizes->count &&
           (sizes->varieties[index].tuning != tuning || sizes->varieties[index].variety != variety))
        index++;
    return index;
}

int tuned(const family_tuning *tuning, int which, int variety, const device_traits *traits)
{
    const tuned_sizes *sizes = traits->tuned;
    const int index = sizes ? find_variety(sizes, tuning, variety) : 0;
    const int value = sizes && index < sizes->count ? sizes->varieties[index].values[which] : 0;
    return value ? value : tuning->usual(which, variety, traits);
}

void set_size(tuned_sizes *sizes, const tunable_place *place, int value)
{
    const int index = find_variety(sizes, place->tuning, place->variety);
    if (index == sizes->count)
        sizes->varieties[sizes->count++] = (tuned_variety){place->tuning, place->variety, {0}};
    sizes->varieties[index].values[place->which] = value;
}

// ---- Listing ------------------------------------------------------------------------------------

static bool next_family(tunable_place *place)
{
    const program_family *const *family = all_families;
    while (place->tuning && (*family++)->tuning != place->tuning)
        continue;
    while (*family && !(*family)->tuning)
        family++;
    if (!*family) return false;
    const family_tuning *tuning = (*family)->tuning;
    *place = (tunable_place){(*family)->name, tuning, .variety = tuning->type_of ? FIRST_TYPE : 1};
    return true;
}

static bool next_place(tunable_place *place)
{
    const family_tuning *tuning = place->tuning;
    if (!tuning) return next_family(place);
    if (++place->which < MAX_TUNABLES && tuning->sizes[place->which].name) return true;
    place->which = 0;
    place->variety += tuning->type_of ? 1 : place->variety;
    return place->variety <= (tuning->type_of ? LAST_TYPE : WIDEST_ELEMENT) || next_family(place);
}

bool next_tunable(tunable_place *place, const device_traits *traits)
{
    do {
        if (!next_place(place)) return false;
    } while (place->tuning->sizes[place->which].shape != traits->shape || !usual_at(place, traits));

    const char *size = place->tuning->sizes[place->which].name;
    if (place->tuning->type_of)
        snprintf(place->name, sizeof place->name, "%s.%s.%s", place->family,
                 describe_type(place->variety)->name, size);
    else
        snprintf(place->name, sizeof place->name, "%s.w%d.%s", place->family, place->variety, size);
    return true;
}

static bool fits_with(const tunable_place *place, const tuned_sizes *sizes, device_traits traits)
{
    traits.tuned = sizes;
    return !place->tuning->fits || place->tuning->fits(place->variety, &traits);
}

int list_candidates(const tunable_place *place, const device_traits *traits,
                    int32_t candidates[MAX_CANDIDATES])
{
    const int32_t *all = place->tuning->sizes[place->which].candidates;
    tuned_sizes trial = traits->tuned ? *traits->tuned : (tuned_sizes){0};
    int count = 0;
    for (int i = 0; i < MAX_CANDIDATES && all[i]; i++) {
        set_size(&trial, place, all[i]);
        if (fits_with(place, &trial, *traits)) candidates[count++] = all[i];
    }
    return count;
}

// ---- Text ---------------------------------------------------------------------------------------

#define SEPARATORS ", \t\r\n"

static bool is_candidate(const tunable_place *place, long value)
{
    const int32_t *all = place->tuning->sizes[place->which].candidates;
    for (int i = 0; i < MAX_CANDIDATES && all[i]; i++) {
        if (all[i] == value) return true;
    }
    return false;
}

static ndcl_status parse_size(const char *item, int length, const device_traits *traits,
                              tuned_sizes *sizes)
{
    for (tunable_place place = {0}; next_tunable(&place, traits);) {
        const size_t name_length = strlen(place.name);
        if (strncmp(item, place.name, name_length) != 0 || item[name_length] != '=') continue;
        char *end;
        const long value = strtol(item + name_length + 1, &end, 10);
        if (end != item + length || !is_candidate(&place, value))
            return FAIL(NDCL_ERROR_ARGUMENT, "\"%.*s\" gives a value that the size cannot take",
                        length, item);
        set_size(sizes, &place, (int)value);
        return NDCL_OK;
    }
    return FAIL(NDCL_ERROR_ARGUMENT, "\"%.*s\" is not NAME=VALUE for a size of this device", length,
                item);
}

ndcl_status parse_sizes(const char *text, const device_traits *traits, tuned_sizes *sizes)
{
    while (*(text += strspn(text, SEPARATORS))) {
        const int length = (int)strcspn(text, SEPARATORS);
        TRY(parse_size(text, length, traits, sizes));
        text += length;
    }
    device_traits changed = *traits;
    changed.tuned = sizes;
    for (tunable_place place = {0}; next_tunable(&place, traits);) {
        if (tuned_at(&place, &changed) != usual_at(&place, traits) &&
            !fits_with(&place, sizes, *traits))
            return FAIL(NDCL_ERROR_ARGUMENT, "%s=%d does not suit the device and the other sizes",
                        place.name, tuned_at(&place, &changed));
    }
    return NDCL_OK;
}

void write_sizes(FILE *out, const device_traits *traits)
{
    for (tunable_place place = {0}; traits->tuned && next_tunable(&place, traits);) {
        const int value = tuned_at(&place, traits);
        if (value != usual_at(&place, traits)) fprintf(out, "%s=%d\n", place.name, value);
    }
}
