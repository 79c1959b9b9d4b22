// Where a run's time goes, for --stats.
#pragma once

#include "cli/command.h"

typedef enum {
    STAGE_OPEN,
    STAGE_READ,
    STAGE_UPLOAD,
    STAGE_PROGRAMS,
    STAGE_KERNELS,
    STAGE_DOWNLOAD,
    STAGE_WRITE,
    STAGE_COUNT
} stage;

typedef struct {
    double started, last_lap;
    double ms[STAGE_COUNT];
    ndcl_counters counters;
} stats;

stats start_stats(void);

// Books the time since the last call to `finished`, less what went on compiling and loading
// programs. `device` is null until one is open.
void end_stage(stats *s, stage finished, ndcl_device *device);

exit_status write_stats(const stats *s, const char *device_name, const char *path);
