// Choosing an open device's sizes: from its settings, else from a profile, else the usual ones.
#pragma once

#include "base/os.h"
#include "program/tuning.h"
#include "runtime/programs/programs.h"

typedef struct {
    tuned_sizes tuned;
    file_path source; // The profile that gave them, if any.
} device_sizes;

// Makes the device's traits point to `sizes`. Only bad settings are a failure.
ndcl_status choose_sizes(physical_device *device, const ndcl_open_options *settings,
                         const program_set *programs, device_sizes *sizes);

struct profile_owner owner_for(const physical_device *device);
