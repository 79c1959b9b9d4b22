// The sizes that a profile may change. docs/tuning.md is the manual.
#pragma once

#include "base/traits.h"
#include "base/types.h"

#include <stdio.h>

enum { MAX_TUNABLES = 10, MAX_CANDIDATES = 5 };

typedef struct {
    const char *name;
    kernel_shape shape;
    int32_t candidates[MAX_CANDIDATES]; // A zero ends them. The usual value is among them.
} tunable;

// A family has one set of values for each *variety* of its programs: each element width, or each
// type.
typedef struct family_tuning {
    int (*type_of)(int type); // The variety that serves a type, or zero. Null if they are widths.
    tunable sizes[MAX_TUNABLES]; // In the order in which to tune them.
    // Zero if the variety has no such size.
    int (*usual)(int which, int variety, const device_traits *traits);
    // Whether the values in `traits` work together on that device. Null if any do.
    bool (*fits)(int variety, const device_traits *traits);
} family_tuning;

typedef struct {
    const family_tuning *tuning;
    int variety;
    int32_t values[MAX_TUNABLES]; // Zero for the usual.
} tuned_variety;

// Tests check that it has room for all.
enum { MAX_TUNED_VARIETIES = 64 };

typedef struct tuned_sizes {
    int count;
    tuned_variety varieties[MAX_TUNED_VARIETIES];
} tuned_sizes;

// The value in force.
int tuned(const family_tuning *tuning, int which, int variety, const device_traits *traits);

// One size of one variety, such as copy.w4.tile_width.
typedef struct {
    const char *family;
    const family_tuning *tuning;
    int which, variety;
    char name[64];
} tunable_place;

// Steps through all that such a device has. A zeroed place stands before the first.
bool next_tunable(tunable_place *place, const device_traits *traits);

static inline int usual_at(const tunable_place *place, const device_traits *traits)
{
    return place->tuning->usual(place->which, place->variety, traits);
}

static inline int tuned_at(const tunable_place *place, const device_traits *traits)
{
    return tuned(place->tuning, place->which, place->variety, traits);
}

void set_size(tuned_sizes *sizes, const tunable_place *place, int value);

// Lists the values that the size may take while the others keep theirs. Returns how many.
int list_candidates(const tunable_place *place, const device_traits *traits,
                    int32_t candidates[MAX_CANDIDATES]);

// Sets each NAME=VALUE of a list that commas or white space separate, and checks the whole.
ndcl_status parse_sizes(const char *text, const device_traits *traits, tuned_sizes *sizes);

// Writes such a list of the sizes that are not the usual ones, one on each line.
void write_sizes(FILE *out, const device_traits *traits);
