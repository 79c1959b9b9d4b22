#include "runtime/programs/worker.h"

#include "base/os.h"
#include "base/status.h"
#include "device/fork.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

typedef struct item {
    signature id;
    struct item *next;
} item;

struct worker {
    worker_job job;
    worker *older; // In the list of open workers.
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    pthread_t thread;
    bool started, stopping;
    int waiters;
    double due_ms;
    item *first, **end; // The first stays queued while it runs.
    ndcl_status failure;
    saved_message message;
};

static pthread_mutex_t workers_mutex = PTHREAD_MUTEX_INITIALIZER;
static worker *newest_worker;

static void rest(worker *self)
{
    pthread_mutex_unlock(&self->mutex);
    if (self->job.rest) self->job.rest(self->job.owner);
    pthread_mutex_lock(&self->mutex);
}

static void run_first(worker *self)
{
    item *current = self->first;
    if (!self->stopping || self->job.must_finish) {
        pthread_mutex_unlock(&self->mutex);
        const ndcl_status status = self->job.run(self->job.owner, current->id);
        pthread_mutex_lock(&self->mutex);
        if (status && !self->failure) {
            self->failure = status;
            self->message = save_message();
        }
    }
    self->first = current->next;
    if (!self->first) self->end = &self->first;
    free(current);
    pthread_cond_broadcast(&self->changed);
    // Someone who waits is likely to bring more.
    if (!self->first && !self->waiters) rest(self);
}

static void *work(void *argument)
{
    worker *self = argument;
    pthread_mutex_lock(&self->mutex);
    while (self->first || !self->stopping) {
        const double early_ms = self->due_ms - os_now_ms();
        if (!self->first)
            pthread_cond_wait(&self->changed, &self->mutex);
        else if (early_ms > 0 && !self->stopping && !self->waiters)
            os_wait_ms(&self->changed, &self->mutex, early_ms);
        else
            run_first(self);
    }
    rest(self);
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

static void stop(worker *self)
{
    pthread_mutex_lock(&self->mutex);
    const bool runs = self->started && !self->stopping;
    self->stopping = true;
    pthread_cond_broadcast(&self->changed);
    pthread_mutex_unlock(&self->mutex);
    if (runs) os_join_thread(self->thread);
}

// A driver must not be torn down under a thread that is inside it. A forked child has none of the
// threads, and may have inherited the mutex locked.
static void stop_workers(void)
{
    if (is_forked()) return;
    pthread_mutex_lock(&workers_mutex);
    for (worker *each = newest_worker; each; each = each->older)
        stop(each);
    pthread_mutex_unlock(&workers_mutex);
}

ndcl_status open_worker(const worker_job *job, worker **self)
{
    worker *made = *self = calloc(1, sizeof *made);
    if (!made) return OUT_OF_HOST_MEMORY();
    made->job = *job;
    made->end = &made->first;
    pthread_mutex_init(&made->mutex, NULL);
    pthread_cond_init(&made->changed, NULL);

    pthread_mutex_lock(&workers_mutex);
    made->older = newest_worker;
    newest_worker = made;
    pthread_mutex_unlock(&workers_mutex);
    return NDCL_OK;
}

void close_worker(worker *self)
{
    if (!self) return;
    pthread_mutex_lock(&workers_mutex);
    worker **link = &newest_worker;
    while (*link != self)
        link = &(*link)->older;
    *link = self->older;
    pthread_mutex_unlock(&workers_mutex);

    stop(self);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->mutex);
    free(self);
}

static ndcl_status append(worker *self, signature id)
{
    if (self->stopping) return NDCL_OK;
    if (!self->started) {
        const int error = os_start_thread(&self->thread, work, self);
        if (error)
            return FAIL(NDCL_ERROR_HOST_MEMORY, "cannot start a thread: %s", strerror(error));
        self->started = true;
    }
    item *added = malloc(sizeof *added);
    if (!added) return OUT_OF_HOST_MEMORY();
    *added = (item){id, NULL};
    *self->end = added;
    self->end = &added->next;
    self->due_ms = os_now_ms() + self->job.delay_ms;
    pthread_cond_broadcast(&self->changed);
    return NDCL_OK;
}

ndcl_status queue_work(worker *self, signature id)
{
    // Once for each thread, since it works best from the main one.
    static _Thread_local bool guards_exit;
    if (!guards_exit) os_before_exit(stop_workers);
    guards_exit = true;

    pthread_mutex_lock(&self->mutex);
    const ndcl_status status = append(self, id);
    pthread_mutex_unlock(&self->mutex);
    return status;
}

ndcl_status await_worker(worker *self)
{
    pthread_mutex_lock(&self->mutex);
    self->waiters++;
    pthread_cond_broadcast(&self->changed);
    while (self->first)
        pthread_cond_wait(&self->changed, &self->mutex);
    self->waiters--;

    const ndcl_status status = self->failure;
    if (status) restore_message(&self->message);
    self->failure = NDCL_OK;
    pthread_mutex_unlock(&self->mutex);
    return status;
}
