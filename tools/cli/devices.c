#include "cli/commands.h"

#include <inttypes.h>

static const char *kind_name(int32_t kind)
{
    if (kind == NDCL_DEVICE_GPU) return "gpu";
    return kind == NDCL_DEVICE_CPU ? "cpu" : "other";
}

static const char *json_bool(bool value)
{
    return value ? "true" : "false";
}

static void print_json(const ndcl_device_info *info)
{
    const char *const texts[][2] = {
        {"kind", kind_name(info->kind)},
        {"name", info->name},
        {"vendor", info->vendor},
        {"version", info->version},
        {"driver", info->driver},
        {"platform", info->platform},
        {"platform_version", info->platform_version},
    };
    printf("{\"index\": %" PRId32, info->index);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        printf(", \"%s\": ", texts[i][0]);
        print_json_string(stdout, texts[i][1]);
    }
    printf(", \"memory\": %" PRIu64 ", \"max_allocation\": %" PRIu64 ", \"compute_units\": %" PRIu32
           ", \"fp64\": %s, \"shares_host_memory\": %s, \"default\": %s}",
           info->memory, info->max_allocation, info->compute_units, json_bool(info->has_fp64),
           json_bool(info->shares_host_memory), json_bool(info->is_default));
}

static void print_text(const ndcl_device_info *info)
{
    const double gib = 1 << 30;
    printf("%" PRId32 ": %s (%s%s)\n", info->index, info->name, kind_name(info->kind),
           info->is_default ? ", default" : "");
    printf("   %s, driver %s\n", info->platform, info->driver);
    printf("   %" PRIu32 " compute units, %.1f GiB, arrays up to %.1f GiB, %s\n",
           info->compute_units, (double)info->memory / gib, (double)info->max_allocation / gib,
           info->has_fp64 ? "fp64" : "no fp64");
}

static exit_status list_devices(int argc, char **argv)
{
    bool as_json = false;
    command_line line;
    TRY(parse_command_line(argc, argv, (const command_option[]){{"json", .flag = &as_json}, {0}},
                           &line));
    if (line.count) return FAIL(WRONG_CALL, "unexpected argument \"%s\"", line.operands[0]);

    int count = 0;
    TRY(checked(ndcl_count_devices(&count)));
    for (int index = 0; index < count; index++) {
        ndcl_device_info info = {.size = sizeof info};
        TRY(checked(ndcl_describe_device(index, &info)));
        if (as_json) fputs(index ? ",\n " : "[", stdout);
        (as_json ? print_json : print_text)(&info);
    }
    if (as_json) puts("]");
    return SUCCEEDED;
}

const command devices_command = {
    .name = "devices",
    .synopsis = "[--json]",
    .summary = "List the OpenCL devices",
    .details = "  --json            print a JSON array\n",
    .run = list_devices,
};
