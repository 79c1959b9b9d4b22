#include "runtime/settings.h"

#include "base/integers.h"
#include "base/os.h"
#include "base/sized.h"
#include "base/status.h"

#include <string.h>

static void fill_text(const char **setting, const char *variable)
{
    if (!*setting || !**setting) *setting = os_variable(variable);
}

static ndcl_status check_range(const char *name, int32_t value, int32_t last)
{
    if (value >= 0 && value <= last) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "options.%s is %d, not from 0 to %d", name, value, last);
}

static ndcl_status fill_log(int32_t *level, const char *by_default)
{
    static const char *const names[] = {
        [NDCL_LOG_OFF] = "off", [NDCL_LOG_INFO] = "info", [NDCL_LOG_DEBUG] = "debug"};
    if (*level) return check_range("log", *level, NDCL_LOG_DEBUG);

    const char *name = os_variable("NDCL_LOG");
    if (!name) name = by_default;
    for (*level = NDCL_LOG_OFF; *level < COUNT_OF(names); ++*level) {
        if (strcmp(name, names[*level]) == 0) return NDCL_OK;
    }
    return FAIL(NDCL_ERROR_ARGUMENT, "NDCL_LOG is \"%s\", not off, info or debug", name);
}

// An empty string is the caller's way to overrule the variable.
static void fill_optional_text(const char **setting, const char *variable)
{
    if (!*setting) *setting = os_variable(variable);
    if (*setting && !**setting) *setting = NULL;
}

static ndcl_status fill_cache_only(int32_t *setting)
{
    const char *value = *setting ? NULL : os_variable("NDCL_CACHE_ONLY");
    if (value && strcmp(value, "0") != 0 && strcmp(value, "1") != 0)
        return FAIL(NDCL_ERROR_ARGUMENT, "NDCL_CACHE_ONLY is \"%s\", not 0 or 1", value);
    *setting = value ? *value == '1' : *setting > 0;
    return NDCL_OK;
}

ndcl_status resolve_settings(const ndcl_open_options *given, ndcl_open_options *settings)
{
    TRY(read_sized("options", settings, sizeof *settings, given));
    settings->size = sizeof *settings;
    TRY(check_range("kernel_shape", settings->kernel_shape, NDCL_KERNELS_CPU));
    fill_text(&settings->device, "NDCL_DEVICE");
    fill_text(&settings->cache_dir, "NDCL_CACHE_DIR");
    fill_text(&settings->cache_max, "NDCL_CACHE_MAX");
    fill_text(&settings->sizes, "NDCL_SIZES");
    fill_optional_text(&settings->cache_path, "NDCL_CACHE_PATH");
    fill_optional_text(&settings->record, "NDCL_RECORD");
    TRY(fill_cache_only(&settings->cache_only));
    return fill_log(&settings->log, settings->log_callback ? "info" : "off");
}
