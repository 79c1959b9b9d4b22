#include "support/devices/any_sizes.h"

#include "support/devices/inside.h"
#include "support/harness.h"

#include <string.h>
#include <xxhash.h>

void draw_tuned_sizes(device_traits traits, uint64_t seed, tuned_sizes *sizes)
{
    sizes->count = 0;
    traits.tuned = sizes;
    for (tunable_place place = {0}; next_tunable(&place, &traits);) {
        int32_t candidates[MAX_CANDIDATES];
        const int count = list_candidates(&place, &traits, candidates);
        if (count == 0) fail_case("%s has no candidate", place.name);
        const uint64_t chance = XXH3_64bits_withSeed(place.name, strlen(place.name), seed);
        set_size(sizes, &place, candidates[chance % (uint64_t)count]);
    }
}

void draw_sizes(ndcl_open_options options, uint64_t seed, char text[SIZES_TEXT])
{
    ndcl_device *device;
    expect_ok(ndcl_open(&options, &device));
    device_traits traits = device_behind(device)->physical.traits;
    ndcl_close(device);

    tuned_sizes sizes;
    draw_tuned_sizes(traits, seed, &sizes);
    traits.tuned = &sizes;
    int used = sprintf(text, "usual");
    for (tunable_place place = {0}; next_tunable(&place, &traits);)
        used += snprintf(text + used, (size_t)(SIZES_TEXT - used), ",%s=%d", place.name,
                         tuned_at(&place, &traits));
    assert_true(used < SIZES_TEXT);
}
