#include "device/choice.h"

#include "base/status.h"
#include "device/rank.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool contains_in_any_case(const char *text, const char *part)
{
    for (; *text; text++) {
        if (strncasecmp(text, part, strlen(part)) == 0) return true;
    }
    return false;
}

// A longer number is a model's, such as 4090.
static bool is_index(const char *selector)
{
    const size_t length = strlen(selector);
    return length <= 2 && strspn(selector, "-0123456789") == length;
}

static bool matches(const ndcl_device_info *device, const char *selector)
{
    if (!selector || !*selector) return true;
    if (is_index(selector)) {
        char *end;
        return strtol(selector, &end, 10) == device->index && !*end;
    }
    if (strcasecmp(selector, "gpu") == 0) return device->kind == NDCL_DEVICE_GPU;
    if (strcasecmp(selector, "cpu") == 0) return device->kind == NDCL_DEVICE_CPU;
    return contains_in_any_case(device->name, selector) ||
           contains_in_any_case(device->platform, selector) ||
           contains_in_any_case(device->platform_version, selector); // Where "PoCL" stands.
}

// Mesa's Clover offers OpenCL 1.1 on a GPU that a newer driver may serve too.
static bool is_too_old(const ndcl_device_info *device)
{
    return strncmp(device->version, "OpenCL 1.0", 10) == 0 ||
           strncmp(device->version, "OpenCL 1.1", 10) == 0;
}

static int standing(const ndcl_device_info *device)
{
    if (is_too_old(device)) return -1;
    if (device->kind == NDCL_DEVICE_GPU) return device->shares_host_memory ? 2 : 3;
    return device->kind == NDCL_DEVICE_CPU;
}

// Memory breaks ties, since compute units and clocks do not compare between vendors.
static bool is_better(const ndcl_device_info *device, const ndcl_device_info *other)
{
    if (standing(device) != standing(other)) return standing(device) > standing(other);
    return device->kind == NDCL_DEVICE_GPU && device->memory > other->memory;
}

static ndcl_status select_best(const ndcl_device_info *devices, int count, const char *selector,
                               int *index)
{
    const ndcl_device_info *best = NULL;
    for (int i = 0; i < count; i++) {
        if (matches(&devices[i], selector) && (!best || is_better(&devices[i], best)))
            best = &devices[i];
    }
    if (best) {
        *index = best->index;
        return NDCL_OK;
    }
    set_message("no device matches \"%.200s\"; the devices are", selector ? selector : "");
    for (int i = 0; i < count; i++)
        set_message("%s%s %d (%s)", ndcl_last_error(), i ? "," : "", i, devices[i].name);
    return NDCL_ERROR_NO_DEVICE;
}

// One GPU may show on two platforms, and an integrated one would hold the other ranks back.
static bool is_peer(const ndcl_device_info *device, const ndcl_device_info *best)
{
    return standing(device) == standing(best) && strcmp(device->platform, best->platform) == 0;
}

static ndcl_status select_by_rank(const ndcl_device_info *devices, int count, const char *selector,
                                  int *index)
{
    int rank, best;
    TRY(read_local_rank(&rank));
    TRY(select_best(devices, count, selector, &best));

    // Ranks beyond the peers go round again.
    for (int i = 0;; i = (i + 1) % count) {
        if (matches(&devices[i], selector) && is_peer(&devices[i], &devices[best]) && rank-- == 0) {
            *index = i;
            return NDCL_OK;
        }
    }
}

ndcl_status select_device(const ndcl_device_info *devices, int count, const char *selector,
                          int *index)
{
    if (selector && strcasecmp(selector, "rank") == 0)
        return select_by_rank(devices, count, NULL, index);
    if (selector && strncasecmp(selector, "rank:", strlen("rank:")) == 0)
        return select_by_rank(devices, count, selector + strlen("rank:"), index);
    return select_best(devices, count, selector, index);
}
