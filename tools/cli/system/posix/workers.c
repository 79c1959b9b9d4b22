#include "cli/system/workers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static int channel[2];

bool run_workers(const crew *workers)
{
    void *shared = mmap(NULL, workers->shared_bytes, PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED || pipe(channel)) return false;
    memcpy(shared, workers->shared, workers->shared_bytes);

    fflush(stdout);
    for (int i = 0; i < workers->count; i++) {
        if (fork() != 0) continue;
        close(channel[0]);
        workers->work(shared, workers->context);
        exit(0);
    }
    close(channel[1]);
    while (read(channel[0], workers->report, workers->report_bytes) ==
           (ssize_t)workers->report_bytes)
        workers->receive(workers->report, workers->receiver);
    close(channel[0]);
    while (wait(NULL) > 0)
        continue;
    munmap(shared, workers->shared_bytes);
    return true;
}

void join_workers(worker_body *work, const void *context)
{
    (void)work, (void)context;
}

bool send_report(const void *report, size_t bytes)
{
    return write(channel[1], report, bytes) == (ssize_t)bytes;
}
