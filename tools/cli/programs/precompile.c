// ndcl precompile: worker processes take programs from one list, and report to the parent.
// Processes rather than threads, since drivers compile one program at a time.
#include "cli/commands.h"
#include "cli/programs/selection.h"

#include <errno.h>
#include <inttypes.h>
#include <ndcl_cache.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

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
} tally;

typedef struct {
    ndcl_manifest *manifest;
    ndcl_open_options open;
    int jobs;
} task;

static bool send_report(int channel, report message, const char *text)
{
    snprintf(message.text, sizeof message.text, "%s", text);
    return write(channel, &message, sizeof message) == sizeof message;
}

static void work(const task *job, work_queue *queue, int channel)
{
    ndcl_device *device = NULL;
    ndcl_device_info info = {.size = sizeof info};
    if (ndcl_open(&job->open, &device) || ndcl_get_device_info(device, &info) ||
        ndcl_complete_manifest(job->manifest, device)) {
        send_report(channel, (report){.event = NOT_OPENED}, ndcl_last_error());
        ndcl_close(device);
        return;
    }
    const int total = ndcl_count_signatures(job->manifest);
    bool heard = send_report(channel, (report){.event = OPENED, .total = total}, info.name);
    for (int index; heard && !queue->abandoned && (index = queue->next++) < total;) {
        report done = {STORED, .outcome.size = sizeof done.outcome};
        const ndcl_status status = ndcl_precompile(device, job->manifest, index, &done.outcome);
        if (status) done.event = NOT_STORED;
        // What stops one program from being saved would stop the rest.
        if (status == NDCL_ERROR_FILE) queue->abandoned = true;
        heard = send_report(channel, done,
                            status ? ndcl_last_error() : ndcl_signature_at(job->manifest, index));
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

static void collect_reports(int channel, tally *sum)
{
    const char *erase_line = isatty(STDERR_FILENO) ? "\r\033[K" : "";
    report message;
    while (read(channel, &message, sizeof message) == sizeof message) {
        count_report(&message, sum);
        fputs(erase_line, stderr);
        if (message.event == NOT_STORED) print_error("%s", message.text);
        if (*erase_line)
            fprintf(stderr, "[%d/%d] %s", sum->compiled + sum->present + sum->failed,
                    sum->opening.total, message.event == STORED ? message.text : "");
    }
    fputs(erase_line, stderr);
}

// A context does not survive fork, so this process never opens the device itself.
static exit_status run_workers(const task *job, tally *sum)
{
    int channel[2];
    work_queue *queue =
        mmap(NULL, sizeof *queue, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (queue == MAP_FAILED || pipe(channel))
        return FAIL(FAILED, "cannot start workers: %s", strerror(errno));

    sum->opening = (report){NOT_OPENED, .text = "no worker process got as far as the device"};
    for (int i = 0; i < job->jobs; i++) {
        if (fork() != 0) continue;
        close(channel[0]);
        work(job, queue, channel[1]);
        exit(SUCCEEDED);
    }
    close(channel[1]);
    collect_reports(channel[0], sum);
    close(channel[0]);
    while (wait(NULL) > 0)
        continue;
    munmap(queue, sizeof *queue);
    return sum->opening.event == OPENED ? SUCCEEDED : FAIL(FAILED, "%s", sum->opening.text);
}

static exit_status precompile_all(const task *job)
{
    const double start = now_ms();
    ndcl_cache_info cache = {.size = sizeof cache};
    TRY(checked(ndcl_describe_cache(&job->open, &cache)));
    tally sum = {0};
    TRY(run_workers(job, &sum));

    const int total = sum.opening.total, missing = total - sum.compiled - sum.present;
    const double mib = (double)sum.bytes / (1 << 20);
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
    long count = text ? strtol(text, &end, 10) : sysconf(_SC_NPROCESSORS_ONLN);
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
    umask((umask(0) & S_IWGRP) | S_IWOTH);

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
