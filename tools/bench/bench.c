// ndcl bench: chooses workloads, and measures each against a plain copy.
#include "bench/measuring/measure.h"
#include "bench/names.h"
#include "bench/page.h"
#include "bench/report.h"
#include "bench/suites/algorithms.h"
#include "bench/suites/first_call.h"
#include "bench/suites/products.h"
#include "bench/workloads/catalogue.h"
#include "cli/commands.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool names_any(const char *prefix, const workload_list *list)
{
    for (int i = 0; i < list->count; i++)
        if (has_prefix(list->items[i].name, prefix)) return true;
    return names_a_first_call(prefix) || names_a_product(prefix) || names_an_algorithm(prefix);
}

// Drops what was not asked for. The file's cases come from `first_of_file` on, and all of them
// stay unless a name picks among them.
static void keep_named(workload_list *list, int first_of_file, const command_line *line)
{
    bool whole_file = true;
    for (int i = first_of_file; i < list->count; i++)
        if (is_named(list->items[i].name, line)) whole_file = false;

    int kept = 1; // The copy.
    for (int i = 1; i < list->count; i++)
        if (is_named(list->items[i].name, line) || (whole_file && i >= first_of_file))
            list->items[kept++] = list->items[i];
    list->count = kept;
}

static exit_status choose_workloads(const command_line *line, const char *transposes,
                                    workload_list *list)
{
    TRY(add_workload(list, &plain_copy));
    TRY(add_standard_workloads(list));
    if (!line->count && !transposes) return SUCCEEDED;

    TRY(add_random_workloads(list));
    const int first_of_file = list->count;
    if (transposes) TRY(add_transposes(list, transposes));
    for (int i = 0; i < line->count; i++)
        if (!names_any(line->operands[i], list))
            return FAIL(WRONG_CALL,
                        "no workload's name begins with \"%s\"; see `ndcl bench --help`",
                        line->operands[i]);
    keep_named(list, first_of_file, line);
    return SUCCEEDED;
}

static exit_status measure_figure(const pool *memory, const workload *work, const workload *copy,
                                  figure *measured)
{
    timing time, latency = {0};
    TRY(measure(memory, work, copy, &time));
    if (work->job->waits) {
        TRY(measure(memory, work, &empty_launch, &latency));
        time.ms = latency.ms;
    }
    *measured = (figure){work, time.ms, .gbps = (double)traffic(work) / time.ms / 1e6,
                         .copy_gbps = (double)traffic(copy) / time.other_ms / 1e6,
                         .empty_ms = latency.other_ms};
    measured->share = measured->gbps / measured->copy_gbps;
    return SUCCEEDED;
}

// A workload that fails does not stop the others, but its group gets no summary.
static exit_status measure_all(const pool *memory, const workload_list *list, figure *figures,
                               const char *device, bool as_json)
{
    exit_status status = SUCCEEDED;
    const workload *copy = &list->items[0];
    int last_failure = -1;
    for (int i = 0, first_of_group = 0; i < list->count; i++) {
        workload *work = &list->items[i];
        shrink_to_fit(work, work->job->has_second_input ? memory->bytes : memory->largest);
        if (work->group != list->items[first_of_group].group) first_of_group = i;

        if (measure_figure(memory, work, copy, &figures[i])) {
            note_figure(work->name, NAN, NAN);
            if (i == 0) return FAILED;
            status = FAILED;
            last_failure = i;
            continue;
        }
        print_figure(&figures[i], device, as_json);

        const bool ends_group = i + 1 == list->count || list->items[i + 1].group != work->group;
        if (work->group && ends_group && i > first_of_group && last_failure < first_of_group)
            print_summary(&figures[first_of_group], (size_t)(i - first_of_group) + 1, as_json);
    }
    return status;
}

static exit_status measure_on(ndcl_device *device, const workload_list *list, bool as_json)
{
    ndcl_device_info info = {.size = sizeof info};
    TRY(checked(ndcl_get_device_info(device, &info)));
    figure *figures = calloc((size_t)list->count, sizeof *figures);
    if (!figures) return FAIL(FAILED, "out of memory for the figures");
    if (!as_json) print_heading(info.name);

    pool memory;
    exit_status status = open_pool(device, &memory);
    if (!status) status = measure_all(&memory, list, figures, info.name, as_json);
    close_pool(&memory);
    free(figures);
    return status;
}

static exit_status measure_workloads(const command_line *line, const workload_list *list,
                                     bool as_json)
{
    if (list->count == 1 && !is_named(plain_copy.name, line)) return SUCCEEDED;
    ndcl_device *device;
    TRY(checked(ndcl_open(&line->open, &device)));
    const exit_status status = measure_on(device, list, as_json);
    ndcl_close(device);
    return status;
}

static exit_status measure_suites(const command_line *line, const workload_list *list, bool as_json)
{
    TRY(measure_first_calls(line, as_json));
    TRY(measure_products(line, as_json));
    TRY(measure_workloads(line, list, as_json));
    return measure_algorithms(line, as_json);
}

// The file is tried first, since the figures take minutes. It keeps its contents until they are in.
static exit_status measure_for_page(const command_line *line, const workload_list *list,
                                    bool as_json, const char *path)
{
    FILE *page = fopen(path, "a");
    if (!page || fclose(page)) return FAIL(FAILED, "cannot write %s: %s", path, strerror(errno));
    const exit_status measured = measure_suites(line, list, as_json);
    page = fopen(path, "w");
    const exit_status written = page ? write_page(page, line->open, measured) : FAILED;
    const bool is_whole = page && !ferror(page);
    if (!page || fclose(page) || !is_whole)
        return FAIL(FAILED, "cannot write %s: %s", path, strerror(errno));
    return measured ? measured : written;
}

static exit_status bench(int argc, char **argv)
{
    bool as_json = false;
    const char *transposes = NULL, *page = NULL;
    const command_option options[] = {{"json", .flag = &as_json},
                                      {"transposes", .value = &transposes},
                                      {"report", .value = &page},
                                      {0}};
    command_line line;
    TRY(parse_command_line(argc, argv, options, &line));
    workload_list list = {0};
    exit_status status = choose_workloads(&line, transposes, &list);
    if (!status)
        status = page ? measure_for_page(&line, &list, as_json, page)
                      : measure_suites(&line, &list, as_json);
    free(list.items);
    return status;
}

const command bench_command = {
    .name = "bench",
    .synopsis = "[--json] [--report FILE] [--transposes FILE] [NAME...]",
    .summary = "Measure operations as shares of a plain copy's speed",
    .details =
        "A NAME selects the workloads whose names begin so.\n"
        "  reverse           run by default; likewise permute rot90 turn read sum argmax var\n"
        "                    nanmean nanvar average find scan map dot search transfer\n"
        "  random.permute    200 seeded cases; likewise random.sum random.map random.reduce\n"
        "  apply             functions of mixed types and awkward broadcasts; likewise reduce\n"
        "  first-call        time a new process's first reverse, with ndcl's cache cold and warm\n"
        "  first-matmul      the same for its first product by CLBlast; likewise first-fft\n"
        "  matmul            time matrix products, by CLBlast's kernels and by ndcl's\n"
        "  algorithms        time sorts, selections, indexing, counting, FFTs and small programs\n"
        "\n"
        "  --json            print one JSON object a line\n"
        "  --report FILE     also write a web page with the device, its checks and a chart\n"
        "  --transposes FILE measure f32 transpositions, one a line, such as 384,64,2144 1,0,2\n",
    .run = bench,
};
