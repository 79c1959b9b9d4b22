#include "cli/doctor/setup.h"

#include <string.h>

bool shows_gpu(const setup *machine, const char *vendor)
{
    for (int i = 0; i < machine->device_count; i++) {
        const ndcl_device_info *device = &machine->devices[i];
        if (device->kind == NDCL_DEVICE_GPU && strstr(device->vendor, vendor)) return true;
    }
    return false;
}

finding severity(const setup *machine)
{
    return machine->device_count ? NOTE : PROBLEM;
}

void add_registered(setup *machine, const char *library)
{
    if (machine->registered_count < MAX_REGISTERED)
        snprintf(machine->registered[machine->registered_count++], sizeof *machine->registered,
                 "%.255s", library);
}

bool is_registered(const setup *machine, const char *library_start)
{
    for (int i = 0; i < machine->registered_count; i++) {
        if (strncmp(machine->registered[i], library_start, strlen(library_start)) == 0) return true;
    }
    return false;
}
