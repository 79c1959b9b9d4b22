// The public calls that list a device's tunable sizes, and save them.
#include "base/sized.h"
#include "base/status.h"
#include "program/text.h"
#include "runtime/device.h"
#include "store/profile.h"

#include <ndcl_tune.h>
#include <stdlib.h>

static ndcl_status list_tunables(ndcl_device *handle, ndcl_type type, ndcl_tunable_visitor *visit,
                                 void *context)
{
    device_state *device;
    TRY(resolve_device(handle, &device));
    if (!visit) return FAIL(NDCL_ERROR_ARGUMENT, "visit is null");
    if (type && !ndcl_type_size(type)) return FAIL(NDCL_ERROR_ARGUMENT, "%d is no type", (int)type);

    const device_traits *traits = &device->physical.traits;
    for (tunable_place place = {0}; next_tunable(&place, traits);) {
        int (*const type_of)(int) = place.tuning->type_of;
        if (type && place.variety != (type_of ? type_of((int)type) : (int)ndcl_type_size(type)))
            continue;
        int32_t candidates[MAX_CANDIDATES];
        const ndcl_tunable size = {
            .size = sizeof size,
            .name = place.name,
            .family = place.family,
            .candidates = candidates,
            .candidate_count = list_candidates(&place, traits, candidates),
            .value = tuned_at(&place, traits),
            .usual = usual_at(&place, traits),
        };
        visit(&size, context);
    }
    return NDCL_OK;
}

ndcl_status ndcl_list_tunables(ndcl_device *device, ndcl_type type, ndcl_tunable_visitor *visit,
                               void *context)
{
    return blame(__func__, list_tunables(device, type, visit, context));
}

ndcl_status ndcl_describe_profile(ndcl_device *device, ndcl_profile_info *info)
{
    device_state *self;
    TRY(blame(__func__, resolve_device(device, &self)));
    const profile_owner owner = owner_for(&self->physical);
    const file_path path = profile_path(cache_of(self->programs), WRITABLE_DIR, owner.file_name);
    ndcl_profile_info ours = {0};
    snprintf(ours.source, sizeof ours.source, "%s", self->sizes.source.text);
    snprintf(ours.destination, sizeof ours.destination, "%s", path.text);
    return blame(__func__, write_sized("info", info, &ours, sizeof ours));
}

static ndcl_status save_profile(ndcl_device *handle)
{
    device_state *device;
    TRY(resolve_device(handle, &device));
    text_buffer text;
    TRY(begin_text(&text));
    write_sizes(text.out, &device->physical.traits);
    char *lines;
    TRY(end_text(&text, &lines));
    const profile_owner owner = owner_for(&device->physical);
    const ndcl_status status = write_profile(cache_of(device->programs), &owner, lines);
    free(lines);
    return status;
}

ndcl_status ndcl_save_profile(ndcl_device *device)
{
    return blame(__func__, save_profile(device));
}
