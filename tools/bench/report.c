#include "bench/report.h"

#include "bench/page.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_list(bool as_json, const char *key, const int64_t *items, int64_t count)
{
    printf(as_json ? ", \"%s\": [" : " %s=", key);
    for (int64_t i = 0; i < count; i++)
        printf("%s%" PRId64, i ? "," : "", items[i]);
    if (as_json) putchar(']');
}

static void print_axes(bool as_json, const char *key, ndcl_axes axes)
{
    int64_t items[NDCL_MAX_RANK];
    for (int i = 0; i < axes.count; i++)
        items[i] = axes.axis[i];
    if (axes.count) print_list(as_json, key, items, axes.count);
}

static void print_layout(const workload *work, bool as_json)
{
    print_list(as_json, "shape", work->shape.length, work->shape.rank);
    print_axes(as_json, "flips", list_axes(work->flips));
    print_axes(as_json, "order", work->order);
    print_axes(as_json, "axes", list_axes(work->axes));
    print_axes(as_json, "destination_flips", list_axes(work->destination_flips));
    if (work->offset || work->destination_offset)
        print_list(as_json, "offsets", (int64_t[]){work->offset, work->destination_offset}, 2);
    if (work->job->searches && as_json) print_json_number(stdout, "threshold", work->threshold);
    if (work->job->searches && !as_json) printf(" threshold=%g", work->threshold);
}

static void begin_line(const char *name, const figure *measured, bool as_json)
{
    note_figure(name, measured->ms, measured->share);
    if (!as_json) {
        printf("%-22s %9.4f %8.1f %6.3f  ", name, measured->ms, measured->gbps, measured->share);
        return;
    }
    fputs("{\"name\": ", stdout);
    print_json_string(stdout, name);
    print_json_number(stdout, "ms", measured->ms);
    print_json_number(stdout, "gbps", measured->gbps);
    print_json_number(stdout, "share", measured->share);
    print_json_number(stdout, "copy_gbps", measured->copy_gbps);
}

static void end_line(bool as_json)
{
    puts(as_json ? "}" : "");
    fflush(stdout);
}

void print_heading(const char *device)
{
    printf("%s\n%-22s %9s %8s %6s\n", device, "", "ms", "GB/s", "share");
}

void print_figure(const figure *measured, const char *device, bool as_json)
{
    const workload *work = measured->work;
    begin_line(work->name, measured, as_json);
    if (as_json) {
        printf(", \"device\": ");
        print_json_string(stdout, device);
        if (work->group) printf(", \"group\": \"%s\"", work->group->name);
        printf(", \"bytes\": %" PRId64 ", \"op\": \"%s\"", traffic(work), work->job->name);
    }
    printf(as_json ? ", \"type\": \"%s\"" : "%s", ndcl_type_name(work->type));
    print_layout(work, as_json);
    if (work->job->waits && as_json) print_json_number(stdout, "empty_ms", measured->empty_ms);
    if (work->job->waits && !as_json) printf(" empty=%.4f ms", measured->empty_ms);
    end_line(as_json);
}

static void print_statistic(const char *name, const char *statistic, const figure *chosen,
                            bool as_json)
{
    if (!name) return;
    begin_line(name, chosen, as_json);
    printf(as_json ? ", \"statistic\": \"%s\", \"of\": \"%s\", \"case\": \"%s\""
                   : "the %s of %s: %s",
           statistic, chosen->work->group->name, chosen->work->name);
    end_line(as_json);
}

static int by_share(const void *left, const void *right)
{
    const double a = ((const figure *)left)->share, b = ((const figure *)right)->share;
    return (a > b) - (a < b);
}

void print_summary(figure *figures, size_t count, bool as_json)
{
    qsort(figures, count, sizeof *figures, by_share);
    const group *together = figures[0].work->group;
    print_statistic(together->median, "median", &figures[(count - 1) / 2], as_json);
    print_statistic(together->worst, "worst", &figures[0], as_json);
}
