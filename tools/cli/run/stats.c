#include "cli/run/stats.h"

#include "cli/files/writing.h"

#include <inttypes.h>
#include <math.h>

stats start_stats(void)
{
    const double now = now_ms();
    return (stats){.started = now, .last_lap = now, .counters.size = sizeof(ndcl_counters)};
}

void end_stage(stats *s, stage finished, ndcl_device *device)
{
    if (device) ndcl_get_counters(device, &s->counters);
    const double now = now_ms();
    const double programs = s->counters.compile_ms + s->counters.load_ms;
    s->ms[finished] += fmax(0, now - s->last_lap - (programs - s->ms[STAGE_PROGRAMS]));
    s->ms[STAGE_PROGRAMS] = programs;
    s->last_lap = now;
}

exit_status write_stats(const stats *s, const char *device_name, const char *path)
{
    static const char *const names[STAGE_COUNT] = {"open",    "read",     "upload", "programs",
                                                   "kernels", "download", "write"};
    // The path may be standard output, where the array comes first and must not be cut off.
    fflush(stdout);
    FILE *file = is_same_file(path, "/dev/stdout") ? stdout : fopen(path, "w");
    if (!file) return cannot_write(path);
    fputs("{\"device\": ", file);
    print_json_string(file, device_name);
    fprintf(file, ", \"compiled\": %" PRIu64 ", \"loaded\": %" PRIu64 ", \"launches\": %" PRIu64,
            s->counters.compiled, s->counters.loaded, s->counters.launches);
    fputs(", \"ms\": {", file);
    for (int i = 0; i < STAGE_COUNT; i++)
        fprintf(file, "\"%s\": %.3f, ", names[i], s->ms[i]);
    fprintf(file, "\"total\": %.3f}}\n", s->last_lap - s->started);
    return file == stdout ? SUCCEEDED : close_written(file, path);
}
