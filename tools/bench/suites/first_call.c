#include "bench/suites/first_call.h"

#include "bench/names.h"
#include "bench/page.h"
#include "cli/system/workers.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <ndcl_blas.h>
#include <ndcl_cache.h>
#include <ndcl_fft.h>
#include <stdlib.h>
#include <string.h>

// Small, so that the figure is the call's and not the kernel's.
enum { ROWS = 100, COLUMNS = 1000, MOST_RUNS = 7 };

typedef enum { FIRST_REVERSE, FIRST_MATMUL, FIRST_FFT, FIRST_OF_LENGTH } first_operation;

typedef struct {
    first_operation operation;
    const char *name;
    bool is_warm;
    bool driver_on_disk; // Else the driver's empty cache is in memory.
    int runs;
} scenario;

static const scenario scenarios[] = {
    {FIRST_REVERSE, "first-call.cold", .runs = 3},
    {FIRST_REVERSE, "first-call.warm", .is_warm = true, .runs = MOST_RUNS},
    {FIRST_REVERSE, "first-call.warm.disk", .is_warm = true, .driver_on_disk = true, .runs = 3},
    {FIRST_MATMUL, "first-matmul.cold", .runs = 1},
    {FIRST_MATMUL, "first-matmul.warm", .is_warm = true, .runs = MOST_RUNS},
    {FIRST_MATMUL, "first-matmul.warm.disk", .is_warm = true, .driver_on_disk = true, .runs = 3},
    {FIRST_FFT, "first-fft.cold", .runs = 1},
    {FIRST_FFT, "first-fft.warm", .is_warm = true, .runs = 3},
    {FIRST_OF_LENGTH, "", .runs = 1}, // No name selects it, so it only fills the cache.
    {FIRST_OF_LENGTH, "first-fft.new-length", .is_warm = true, .runs = 3},
};

typedef struct {
    double ms;
    ndcl_counters counters;
    char device[256];
} sample;

// What the measuring process is to do.
typedef struct {
    first_operation operation;
    char cache[PATH_BYTES], driver_cache[PATH_BYTES];
} errand;

static exit_status make_scratch(bool on_disk, char path[PATH_BYTES])
{
    if (make_scratch_directory(!on_disk, path)) return SUCCEEDED;
    return FAIL(FAILED, "cannot create %s: %s", path, strerror(errno));
}

static ndcl_open_options isolate(const command_line *line, const char *cache)
{
    ndcl_open_options isolated = line->open;
    isolated.cache_dir = cache;
    isolated.cache_path = isolated.record = "";
    isolated.cache_max = "1G";
    isolated.cache_only = -1;
    return isolated;
}

static exit_status time_reverse(ndcl_device *device, sample *taken)
{
    static float data[ROWS * COLUMNS];
    for (int i = 0; i < ROWS * COLUMNS; i++)
        data[i] = (float)i;
    const ndcl_array host = ndcl_host(data, NDCL_F32, NDCL_SHAPE(ROWS, COLUMNS));
    ndcl_stream *stream = ndcl_default_stream(device);
    ndcl_array array = {0};
    TRY(checked(ndcl_upload(stream, ndcl_new(&array), host)));
    TRY(checked(ndcl_wait(stream)));

    const double start = now_ms();
    TRY(checked(ndcl_reverse(stream, ndcl_transpose(array), NDCL_AXES(1))));
    TRY(checked(ndcl_wait(stream)));
    taken->ms = now_ms() - start;

    TRY(checked(ndcl_download(stream, host, array)));
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const int source = (ROWS - 1 - i / COLUMNS) * COLUMNS + i % COLUMNS;
        if (data[i] != (float)source) return FAIL(FAILED, "first-call: element %d is wrong", i);
    }
    return SUCCEEDED;
}

static exit_status time_matmul(ndcl_device *device, sample *taken)
{
    enum { SIDE = 200 };
    static float data[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++)
        data[i] = (float)(i % SIDE);
    const ndcl_array host = ndcl_host(data, NDCL_F32, NDCL_SHAPE(SIDE, SIDE));
    const ndcl_matmul_options options = {sizeof options, .kernels = NDCL_MATMUL_CLBLAST};
    ndcl_stream *stream = ndcl_default_stream(device);
    ndcl_array array = {0}, square = {0};
    TRY(checked(ndcl_upload(stream, ndcl_new(&array), host)));
    TRY(checked(ndcl_wait(stream)));

    const double start = now_ms();
    TRY(checked(ndcl_matmul(stream, ndcl_new(&square), array, array, &options)));
    TRY(checked(ndcl_wait(stream)));
    taken->ms = now_ms() - start;

    ndcl_counters counters = {.size = sizeof counters};
    TRY(checked(ndcl_get_counters(device, &counters)));
    if (counters.compiled + counters.loaded < 2)
        return FAIL(FAILED, "first-matmul: CLBlast is not usable; NDCL_LOG=info tells why");
    TRY(checked(ndcl_download(stream, host, square)));
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int right = SIDE * (SIDE - 1) / 2 * (i % SIDE);
        if (data[i] != (float)right) return FAIL(FAILED, "first-matmul: element %d is wrong", i);
    }
    return SUCCEEDED;
}

// The first point of a constant line's spectrum is its sum.
static exit_status time_fft(ndcl_device *device, int length, sample *taken)
{
    static float data[COLUMNS * 4];
    for (int i = 0; i < length; i++)
        data[i] = 1;
    ndcl_stream *stream = ndcl_default_stream(device);
    ndcl_array line = {0}, spectrum = {0};
    TRY(checked(
        ndcl_upload(stream, ndcl_new(&line), ndcl_host(data, NDCL_F32, NDCL_SHAPE(length)))));
    TRY(checked(ndcl_wait(stream)));

    const double start = now_ms();
    TRY(checked(ndcl_fft(stream, ndcl_new(&spectrum), line, NDCL_ALL_AXES, NULL)));
    TRY(checked(ndcl_wait(stream)));
    taken->ms = now_ms() - start;

    TRY(checked(ndcl_download(stream, ndcl_host(data, NDCL_C64, NDCL_RANK_0),
                              ndcl_select(spectrum, 0, 0))));
    if (fabsf(data[0] - (float)length) > 0.01F) return FAIL(FAILED, "first-fft: the sum is wrong");
    return SUCCEEDED;
}

static exit_status time_operation(first_operation operation, ndcl_device *device, sample *taken)
{
    if (operation == FIRST_REVERSE) TRY(time_reverse(device, taken));
    if (operation == FIRST_MATMUL) TRY(time_matmul(device, taken));
    if (operation >= FIRST_FFT) TRY(time_fft(device, COLUMNS, taken));
    if (operation == FIRST_OF_LENGTH) TRY(time_fft(device, 3 * COLUMNS + 3, taken));
    ndcl_device_info info = {.size = sizeof info};
    TRY(checked(ndcl_get_device_info(device, &info)));
    memcpy(taken->device, info.name, sizeof taken->device);
    taken->counters.size = sizeof taken->counters;
    return checked(ndcl_get_counters(device, &taken->counters));
}

static void run_errand(void *shared, const void *line)
{
    const errand *asked = shared;
    const char *const variables[] = {"POCL_CACHE_DIR", "CUDA_CACHE_PATH", "XDG_CACHE_HOME"};
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        set_variable(variables[i], asked->driver_cache);

    const ndcl_open_options options = isolate(line, asked->cache);
    ndcl_device *device;
    sample taken = {0};
    if (checked(ndcl_open(&options, &device))) return;
    const exit_status status = time_operation(asked->operation, device, &taken);
    ndcl_close(device);
    if (!status) send_report(&taken, sizeof taken);
}

static void note_report(const void *report, void *is_reported)
{
    (void)report;
    *(bool *)is_reported = true;
}

static exit_status take_sample(errand *asked, const command_line *line, const scenario *kind,
                               sample *taken)
{
    bool is_reported = false;
    const crew child = {.count = 1,
                        .work = run_errand,
                        .context = line,
                        .shared = asked,
                        .shared_bytes = sizeof *asked,
                        .report = taken,
                        .report_bytes = sizeof *taken,
                        .receive = note_report,
                        .receiver = &is_reported};
    TRY(make_scratch(kind->driver_on_disk, asked->driver_cache));
    run_workers(&child);
    remove_tree(asked->driver_cache);
    if (!is_reported) return FAIL(FAILED, "%s: the measuring process failed", kind->name);
    if (kind->is_warm != (taken->counters.compiled == 0))
        return FAIL(FAILED, "%s: %" PRIu64 " programs were compiled", kind->name,
                    taken->counters.compiled);
    return SUCCEEDED;
}

static int by_time(const void *left, const void *right)
{
    const double a = ((const sample *)left)->ms, b = ((const sample *)right)->ms;
    return (a > b) - (a < b);
}

static void print_median(const scenario *kind, sample *samples, bool as_json)
{
    qsort(samples, (size_t)kind->runs, sizeof *samples, by_time);
    const sample *median = &samples[kind->runs / 2];
    const double fastest = samples[0].ms, slowest = samples[kind->runs - 1].ms;
    note_figure(kind->name, median->ms, NAN);
    if (!as_json) {
        printf("%-22s %9.2f ms (%.2f to %.2f in %d processes) on %s\n", kind->name, median->ms,
               fastest, slowest, kind->runs, median->device);
        return;
    }
    printf("{\"name\": \"%s\"", kind->name);
    print_json_number(stdout, "ms", median->ms);
    fputs(", \"gbps\": null, \"share\": null", stdout);
    print_json_number(stdout, "fastest", fastest);
    print_json_number(stdout, "slowest", slowest);
    printf(", \"processes\": %d, \"device\": ", kind->runs);
    print_json_string(stdout, median->device);
    puts("}");
}

// Warm runs use what a cold one saved, so that runs once even if it is not named.
static exit_status measure_scenarios(errand *asked, const command_line *line, bool as_json)
{
    ndcl_open_options emptying = isolate(line, asked->cache);
    emptying.cache_max = "0";
    for (const scenario *kind = scenarios; kind < scenarios + COUNT_OF(scenarios); kind++) {
        if (kind->operation != asked->operation) continue;
        const bool is_wanted = is_named(kind->name, line);
        sample samples[MOST_RUNS];
        for (int run = 0; run < (is_wanted ? kind->runs : !kind->is_warm); run++) {
            if (!kind->is_warm) TRY(checked(ndcl_prune_cache(&emptying, NULL)));
            TRY(take_sample(asked, line, kind, &samples[run]));
        }
        if (is_wanted) print_median(kind, samples, as_json);
    }
    return SUCCEEDED;
}

static exit_status measure_if_named(const command_line *line, first_operation operation,
                                    bool as_json)
{
    bool is_wanted = false;
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        is_wanted |= scenarios[i].operation == operation && is_named(scenarios[i].name, line);
    if (!is_wanted) return SUCCEEDED;

    errand asked = {.operation = operation};
    TRY(make_scratch(true, asked.cache));
    const exit_status status = measure_scenarios(&asked, line, as_json);
    remove_tree(asked.cache);
    return status;
}

bool names_a_first_call(const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(scenarios); i++)
        if (has_prefix(scenarios[i].name, prefix)) return true;
    return false;
}

exit_status measure_first_calls(const command_line *line, bool as_json)
{
    join_workers(run_errand, line);
    for (first_operation operation = FIRST_REVERSE; operation <= FIRST_OF_LENGTH; operation++)
        TRY(measure_if_named(line, operation, as_json));
    return SUCCEEDED;
}
