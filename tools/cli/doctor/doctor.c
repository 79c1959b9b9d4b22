// ndcl doctor: the set-up, the devices, the caches, and then the kernels on one device.
#include "cli/commands.h"
#include "cli/doctor/caches.h"
#include "cli/doctor/kernels.h"
#include "cli/doctor/setup.h"

#include <inttypes.h>
#include <stdlib.h>

static void list_devices(report *to, const setup *machine)
{
    for (int i = 0; i < machine->device_count; i++) {
        const ndcl_device_info *device = &machine->devices[i];
        add_line(to, FINE, "%d: %s%s", i, device->name, device->is_default ? " (default)" : "");
        add_line(to, DETAIL, "%s; %s; driver %s", device->vendor, device->version, device->driver);
        add_line(to, DETAIL, "%s; %s", device->platform, device->platform_version);
        add_line(to, DETAIL,
                 "%" PRIu32 " compute units, %" PRIu64 " MiB, arrays up to %" PRIu64 " MiB, %s",
                 device->compute_units, device->memory >> 20, device->max_allocation >> 20,
                 device->has_fp64 ? "fp64" : "no fp64");
    }
}

static void examine_device(report *to, ndcl_open_options options)
{
    options.record = "";
    ndcl_device *device = NULL;
    ndcl_device_info info = {.size = sizeof info};
    if (ndcl_open(&options, &device) || ndcl_get_device_info(device, &info)) {
        add_line(to, PROBLEM, "%s", ndcl_last_error());
    } else {
        add_line(to, FINE, "opened %d: %s", (int)info.index, info.name);
        examine_kernels(to, device);
        examine_clblast(to, device, options);
    }
    ndcl_close(device);
}

static exit_status doctor(int argc, char **argv)
{
    command_line line;
    TRY(parse_command_line(argc, argv, NULL, &line));
    if (line.count) return FAIL(WRONG_CALL, "unexpected argument \"%s\"", line.operands[0]);

    report findings = start_report(stdout);
    add_heading(&findings, "Devices");
    setup machine = {.root = ""};
    if (ndcl_count_devices(&machine.device_count))
        add_line(&findings, PROBLEM, "%s", ndcl_last_error());
    ndcl_device_info *devices = calloc((size_t)machine.device_count + 1, sizeof *devices);
    if (!devices) return OUT_OF_MEMORY();
    for (int i = 0; i < machine.device_count; i++) {
        devices[i].size = sizeof *devices;
        ndcl_describe_device(i, &devices[i]);
    }
    machine.devices = devices;
    list_devices(&findings, &machine);

    examine_drivers(&findings, &machine);

    add_heading(&findings, "Caches");
    examine_our_cache(&findings, &line.open);
    if (is_registered(&machine, "libpocl") || is_registered(&machine, "pocl"))
        examine_pocl_cache(&findings, shows_gpu(&machine, "") ? NOTE : PROBLEM);

    if (machine.device_count) {
        add_heading(&findings, "Kernels, against the host");
        examine_device(&findings, line.open);
    }
    free(devices);
    return (exit_status)finish_report(&findings);
}

const command doctor_command = {
    .name = "doctor",
    .synopsis = "",
    .summary = "Check the set-up and the kernels, and say how to fix what is wrong",
    .run = doctor,
};
