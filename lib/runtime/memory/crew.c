#include "runtime/memory/crew.h"

#include "base/integers.h"
#include "base/os.h"

void open_crew(crew *self)
{
    *self = (crew){0};
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->called, NULL);
    pthread_cond_init(&self->finished, NULL);
}

void close_crew(crew *self)
{
    pthread_mutex_lock(&self->lock);
    self->is_closing = true;
    pthread_cond_broadcast(&self->called);
    pthread_mutex_unlock(&self->lock);

    for (int i = 0; i < self->started; i++)
        os_join_thread(self->helpers[i]);
    pthread_cond_destroy(&self->finished);
    pthread_cond_destroy(&self->called);
    pthread_mutex_destroy(&self->lock);
}

static void *help(void *argument)
{
    crew *self = argument;
    pthread_mutex_lock(&self->lock);
    while (!self->is_closing) {
        if (self->wanted == 0) {
            pthread_cond_wait(&self->called, &self->lock);
            continue;
        }
        self->wanted--;
        self->busy++;
        pthread_mutex_unlock(&self->lock);
        self->task(self->work);
        pthread_mutex_lock(&self->lock);
        if (--self->busy == 0) pthread_cond_signal(&self->finished);
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static bool call_helpers(crew *self, int helpers, crew_task *task, void *work)
{
    pthread_mutex_lock(&self->lock);
    const bool is_free = !self->task;
    if (is_free) {
        while (self->started < smaller(helpers, MAX_HELPERS) &&
               os_start_thread(&self->helpers[self->started], help, self) == 0)
            self->started++;
        self->task = task;
        self->work = work;
        self->wanted = helpers;
        pthread_cond_broadcast(&self->called);
    }
    pthread_mutex_unlock(&self->lock);
    return is_free;
}

static void await_helpers(crew *self)
{
    pthread_mutex_lock(&self->lock);
    self->wanted = 0;
    while (self->busy)
        pthread_cond_wait(&self->finished, &self->lock);
    self->task = NULL;
    pthread_mutex_unlock(&self->lock);
}

void work_together(crew *self, int helpers, crew_task *task, void *work)
{
    const bool has_help = call_helpers(self, helpers, task, work);
    task(work);
    if (has_help) await_helpers(self);
}
