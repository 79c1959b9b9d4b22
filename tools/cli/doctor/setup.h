// What stands between a program and a device: the loader, the drivers that are registered with
// it, and the GPUs' files. Nothing here calls libndcl or OpenCL, which may fail to load.
#pragma once

#include "cli/doctor/report.h"
#include "cli/system/files.h"

#include <ndcl.h>

enum { MAX_REGISTERED = 32 };

typedef struct {
    const char *root; // Comes before /etc, /usr, /opt, /dev and /sys. Empty but in tests.
    const ndcl_device_info *devices;
    int device_count;

    // What examine_drivers finds.
    char directory[PATH_BYTES]; // Of the ICD files.
    bool is_overridden;         // A variable chooses the drivers.
    int registered_count;
    char registered[MAX_REGISTERED][256]; // The libraries that load, without directory.
} setup;

// Whether a device is a GPU whose vendor's name contains `vendor`.
bool shows_gpu(const setup *machine, const char *vendor);

// A driver that is left over from another installation does no harm while some device works.
finding severity(const setup *machine);

void add_registered(setup *machine, const char *library);

// Each system has its own.
void examine_drivers(report *to, setup *machine);

// These two need what that finds, and on Linux it ends with the second.
bool is_registered(const setup *machine, const char *library_start);
void examine_gpus(report *to, const setup *machine);
