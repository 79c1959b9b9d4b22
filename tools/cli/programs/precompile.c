// ndcl precompile: worker processes take programs from one list, and report to the parent.
// Processes rather than threads, since drivers compile one program at a time.
#include "cli/commands.h"
#include "cli/programs/selection.h"
#include "cli/programs/sizes.h"
#include "cli/system/workers.h"

#include <errno.h>
#include <inttypes.h>
#include <ndcl_cache.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

// Each worker holds a context, which takes hundreds of megabytes of a GPU's memory.
enum { MOST_DEFAULT_JOBS = 16, MOST_JOBS = 256 };

// Shared between the processes.
typedef struct {
    atomic_int next;
    atomic_bool abandoned;
} work_queue;

// Small enough for a pipe to carry in one piece.
typedef struct {
    enum { OPENED, NOT_OPENED, STORED, NOT_STORED } event;
    int total;
    ndcl_precompiled outcome;
    char text[2048]; // The device's name, the signature or the error.
} report;

typedef struct {
    report opening;
    int compiled, present, failed, lacking_native;
    uint64_t bytes;
    const char *erase_line; // Empty unless progress is shown.
} tally;

typedef struct {
    ndcl_manifest *manifest;
    ndcl_open_options open;
    int jobs;
} task;

static bool send_with_text(report message, const char *text)
{
    snprintf(message.text, sizeof message.text, "%s", text);
    return send_report(&message, sizeof message);
}

static void work(void *shared, const void *context)
{
    work_queue *queue = shared;
    const task *job = context;
    ndcl_device *device = NULL;
    ndcl_device_info info = {.size = sizeof info};
    const bool only_checks = job->open.cache_only > 0;
    if ((!only_checks && ship_profile(&job->open)) || ndcl_open(&job->open, &device) ||
        ndcl_get_device_info(device, &info) || ndcl_complete_manifest(job->manifest, device)) {
        send_with_text((report){.event = NOT_OPENED}, ndcl_last_error());
        ndcl_close(device);
        return;
    }
    const int total = ndcl_count_signatures(job->manifest);
    bool heard = send_with_text((report){.event = OPENED, .total = total}, info.name);
    for (int index; heard && !queue->abandoned && (index = queue->next++) < total;) {
        report done = {STORED, .outcome.size = sizeof done.outcome};
        const ndcl_status status = ndcl_precompile(device, job->manifest, index, &done.outcome);
        if (status) done.event = NOT_STORED;
        // What stops one program from being saved would stop the rest.
        if (status == NDCL_ERROR_FILE) queue->abandoned = true;
        heard = send_with_text(done, status ? ndcl_last_error()
                                            : ndcl_signature_at(job->manifest, index));
    }
    ndcl_close(device);
}

static void count_report(const report *message, tally *sum)
{
    // The others can do the share of a worker that found the device full.
    if (message->event == OPENED || (message->event == NOT_OPENED && !sum->opening.total))
        sum->opening = *message;
    if (message->event == NOT_STORED) sum->failed++;
    if (message->event != STORED) return;
    sum->compiled += !message->outcome.was_present;
    sum->present += message->outcome.was_present;
    sum->lacking_native += message->outcome.lacks_native;
    sum->bytes += message->outcome.bytes;
}

static void take_report(const void *received, void *receiver)
{
    const report *message = received;
    tally *sum = receiver;
    count_report(message, sum);
    fputs(sum->erase_line, stderr);
    if (message->event == NOT_STORED) print_error("%s", message->text);
    if (*sum->erase_line)
        fprintf(stderr, "[%d/%d] %s", sum->compiled + sum->present + sum->failed,
                sum->opening.total, message->event == STORED ? message->text : "");
}

static exit_status share_out(const task *job, tally *sum)
{
    *sum = (tally){.opening = {NOT_OPENED, .text = "no worker process got as far as the device"},
                   .erase_line = is_error_stream_a_terminal() ? "\r\033[K" : ""};
    const crew workers = {.count = job->jobs,
                          .work = work,
                          .context = job,
                          .shared = &(work_queue){0},
                          .shared_bytes = sizeof(work_queue),
                          .report = &(report){0},
                          .report_bytes = sizeof(report),
                          .receive = take_report,
                          .receiver = sum};
    if (!run_workers(&workers)) return FAIL(FAILED, "cannot start workers: %s", strerror(errno));
    fputs(sum->erase_line, stderr);
    return sum->opening.event == OPENED ? SUCCEEDED : FAIL(FAILED, "%s", sum->opening.text);
}

static exit_status precompile_all(const task *job)
{
    join_workers(work, job);
    const double start = now_ms();
    ndcl_cache_info cache = {.size = sizeof cache};
    TRY(checked(ndcl_describe_cache(&job->open, &cache)));
    tally sum;
    TRY(share_out(job, &sum));

    const int total = sum.opening.total, missing = total - sum.compiled - sum.present;
    const double mib = (double)sum.bytes / MIB;
    printf("%d programs for %s: %d compiled, %d present, %d missing; %.1f MiB in %s; %.1f s\n",
           total, sum.opening.text, sum.compiled, sum.present, missing, mib, cache.directory,
           (now_ms() - start) / 1e3);
    fflush(stdout);
    if (sum.lacking_native)
        print_error("%d programs have no native code and will load slowly; NDCL_LOG=info tells why",
                    sum.lacking_native);
    if (missing)
        return sum.failed ? FAILED : FAIL(FAILED, "a worker process died; run the command again");
    if (job->open.cache_only > 0) return SUCCEEDED;
    if (sum.bytes > cache.limit)
        return FAIL(FAILED,
                    "the programs take %" PRIu64 " bytes, so a limit of %" PRIu64
                    " would evict some; raise NDCL_CACHE_MAX",
                    sum.bytes, cache.limit);
    return checked(ndcl_prune_cache(&job->open, NULL));
}

static exit_status parse_jobs(const char *text, int *jobs)
{
    char *end = "";
    long count = text ? strtol(text, &end, 10) : count_processors();
    if (!text && count > MOST_DEFAULT_JOBS) count = MOST_DEFAULT_JOBS;
    if (text && (*end || count < 1 || count > MOST_JOBS))
        return FAIL(WRONG_CALL, "--jobs is \"%s\", not a number from 1 to %d", text, MOST_JOBS);
    *jobs = count < 1 ? 1 : (int)count;
    return SUCCEEDED;
}

static exit_status precompile(int argc, char **argv)
{
    selection wanted = {0};
    const char *jobs = NULL;
    bool only_checks = false;
    const command_option options[] = {
        {"types", .value = &wanted.types},   {"ops", .value = &wanted.operations},
        {"manifest", .value = &wanted.file}, {"jobs", .value = &jobs},
        {"check", .flag = &only_checks},     {0}};
    command_line line;
    TRY(parse_command_line(argc, argv, options, &line));

    task job = {.open = line.open};
    TRY(parse_jobs(jobs, &job.jobs));
    job.open.record = "";
    job.open.cache_only = only_checks ? 1 : -1;
    // The directory is for shipping: it must stand alone, and be readable by all.
    if (!only_checks) job.open.cache_path = "";
    share_new_files();

    TRY(checked(ndcl_create_manifest(&job.manifest)));
    exit_status status = select_programs(&wanted, &line, job.manifest);
    if (!status) status = precompile_all(&job);
    ndcl_destroy_manifest(job.manifest);
    return status;
}

const command precompile_command = {
    .name = "precompile",
    .synopsis = "[--types LIST] [--ops LIST] [--manifest FILE] [--jobs N] [--check] [SIGNATURE...]",
    .summary = "Compile programs into the cache: by default, all of them",
    .details = "  --types LIST      operations on these types, such as f32,f64\n"
               "  --ops LIST        these families or operators, such as reverse,reduce or sum\n"
               "  --manifest FILE   what NDCL_RECORD wrote to this file\n"
               "  --jobs N          processes to compile in; by default one a core, up to 16\n"
               "  --check           compile nothing, and fail if any program is missing\n",
    .run = precompile,
};
