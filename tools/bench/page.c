#include "bench/page.h"

#include "cli/doctor/kernels.h"
#include "cli/programs/sizes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// More than all suites have, but for a file of transpositions.
enum { MOST_FIGURES = 4096 };

static struct {
    char name[64];
    double ms, share;
} figures[MOST_FIGURES];
static int figure_count;

void note_figure(const char *name, double ms, double share)
{
    const int index = figure_count++;
    if (index >= MOST_FIGURES) return;
    snprintf(figures[index].name, sizeof figures[index].name, "%s", name);
    figures[index].ms = ms;
    figures[index].share = share;
}

static void write_character(FILE *out, int c)
{
    if (c == '<' || c == '>' || c == '&' || c == '"')
        fprintf(out, "&#%d;", c);
    else
        fputc(c, out);
}

static void write_text(FILE *out, const char *text)
{
    while (*text)
        write_character(out, *text++);
}

static void write_fact(FILE *out, const char *name, const char *value)
{
    fprintf(out, "<tr><th>%s<td>", name);
    write_text(out, value);
    fputc('\n', out);
}

static void write_head(FILE *out, const char *device)
{
    fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>ndcl on ", out);
    write_text(out, device);
    fputs("</title>\n<style>\n"
          "body { font: 15px sans-serif; max-width: 60em; margin: 2em auto; padding: 0 1em }\n"
          "th { text-align: left; padding-right: 1em; white-space: nowrap }\n"
          "td { overflow-wrap: anywhere }\n"
          ".figures td { text-align: right; padding-right: 1em; white-space: nowrap }\n"
          "svg { display: block }\nrect { fill: #2a6fb0 }\nline { stroke: #000 }\n"
          "</style>\n<h1>ndcl on ",
          out);
    write_text(out, device);
    fputs("</h1>\n", out);
}

static exit_status write_device(FILE *out, ndcl_device *device)
{
    ndcl_device_info info = {.size = sizeof info};
    size_list sizes;
    TRY(checked(ndcl_get_device_info(device, &info)));
    TRY(list_sizes(device, &sizes));
    write_head(out, info.name);

    char text[1024];
    fputs("<h2>Device</h2>\n<table>\n", out);
    write_fact(out, "Vendor", info.vendor);
    write_fact(out, "Version", info.version);
    write_fact(out, "Driver", info.driver);
    write_fact(out, "Platform", info.platform_version);
    snprintf(text, sizeof text,
             "%" PRIu32 " compute units, %" PRIu64 " MiB, %" PRIu64 " KiB of cache, %s",
             info.compute_units, info.memory >> 20, info.cache >> 10,
             info.has_fp64 ? "fp64" : "no fp64");
    write_fact(out, "Limits", text);
    describe_system(text, sizeof text);
    write_fact(out, "System", text);
    write_fact(out, "ndcl", ndcl_version());
    write_fact(out, "Sizes", sizes.text);
    fputs("</table>\n", out);
    return SUCCEEDED;
}

static exit_status write_checks(FILE *out, ndcl_device *device)
{
    report findings = {.out = tmpfile()};
    if (!findings.out) return FAIL(FAILED, "cannot make a temporary file");
    examine_kernels(&findings, device);
    const int status = finish_report(&findings);
    fputs("<h2>Checks</h2>\n<p>Kernels, against the host.\n<pre>\n", out);
    rewind(findings.out);
    for (int c; (c = fgetc(findings.out)) != EOF;)
        write_character(out, c);
    fputs("</pre>\n", out);
    fclose(findings.out);
    return status ? FAIL(FAILED, "a kernel failed its check; see the report") : SUCCEEDED;
}

// A search that stops early has a share far above 1.
static void write_bar(FILE *out, double share)
{
    enum { COPY_PIXELS = 320, ALL_PIXELS = 400 };
    fprintf(out,
            "%.2f<td><svg width=\"%d\" height=\"16\"><rect y=\"2\" width=\"%.0f\" height=\"12\"/>"
            "<line x1=\"%d\" x2=\"%d\" y2=\"16\"/></svg>",
            share, ALL_PIXELS, fmin(share * COPY_PIXELS, ALL_PIXELS), COPY_PIXELS, COPY_PIXELS);
}

static void write_figures(FILE *out, exit_status outcome)
{
    fputs("<h2>Speed</h2>\n<p>A share is the bytes that a workload reads and writes in a second, "
          "over "
          "those of a plain copy. The line marks 1. Each result was checked before it was timed.\n",
          out);
    if (outcome)
        fputs("<p><strong>Some workloads failed, and later ones may be missing.</strong>\n", out);
    if (figure_count > MOST_FIGURES) fprintf(out, "<p>These are the first %d.\n", MOST_FIGURES);
    fputs("<table class=\"figures\">\n<tr><th>Workload<th>ms<th>Share<th>\n", out);
    for (int i = 0; i < figure_count && i < MOST_FIGURES; i++) {
        fputs("<tr><th>", out);
        write_text(out, figures[i].name);
        if (isnan(figures[i].ms))
            fputs("<td>failed<td>", out);
        else
            fprintf(out, "<td>%.4f<td>", figures[i].ms);
        if (!isnan(figures[i].share)) write_bar(out, figures[i].share);
        fputc('\n', out);
    }
    fputs("</table>\n</html>\n", out);
}

exit_status write_page(FILE *out, ndcl_open_options options, exit_status outcome)
{
    ndcl_device *device;
    TRY(checked(ndcl_open(&options, &device)));
    exit_status status = write_device(out, device);
    if (!status) status = write_checks(out, device);
    ndcl_close(device);
    write_figures(out, outcome);
    return status;
}
