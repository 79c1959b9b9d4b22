#include "store/claim.h"

#include <errno.h>
#include <stdlib.h>

enum { BEAT_MS = 200, POLL_MS = 20, GENERATIONS = 10 };

// A dead holder's successor takes the next name. If it removed the old claim instead, a second
// waiter could remove the new one too.
static file_path claim_path(const claim *self)
{
    return os_path("%s.%d.claim", self->subject.text, self->generation);
}

static void *beat(void *argument)
{
    claim *self = argument;
    const file_path path = claim_path(self);
    pthread_mutex_lock(&self->mutex);
    while (self->beats) {
        os_append_to_file(path.text, (blob){".", 1});
        os_wait_ms(&self->released, &self->mutex, BEAT_MS);
    }
    pthread_mutex_unlock(&self->mutex);
    return NULL;
}

// Returns true once the holder has died. Waits are counted, not timed, so that neither another
// host's clock nor the suspension of a whole job makes a holder look dead.
static bool outlive_holder(claim *self, patience *left)
{
    const file_path path = claim_path(self);
    size_t last_size = 0;
    for (int silent_ms = 0; silent_ms < left->silence_ms; silent_ms += POLL_MS) {
        // Unlike stat, opening a file gets past a network file system's cache.
        blob beats;
        const int error = os_read_file(path.text, &beats);
        free(beats.data);
        if (error == ENOENT) self->state = CLAIM_RELEASED;
        if (error == ENOENT || left->total_ms <= 0) return false;

        if (beats.size != last_size) silent_ms = 0;
        last_size = beats.size;
        os_sleep_ms(POLL_MS);
        left->total_ms -= POLL_MS;
    }
    return true;
}

void claim_or_wait(const char *path, patience limits, claim *result)
{
    *result = (claim){
        .state = CLAIM_UNAVAILABLE,
        .subject = os_path("%s", path),
        .mutex = PTHREAD_MUTEX_INITIALIZER,
        .released = PTHREAD_COND_INITIALIZER,
    };
    for (; result->generation < GENERATIONS; result->generation++) {
        const int error = os_create_file(claim_path(result).text);
        if (!error) {
            result->state = CLAIM_HELD;
            result->beats = true;
            if (os_start_thread(&result->heart, beat, result)) result->beats = false;
        }
        if (error != EEXIST || !outlive_holder(result, &limits)) return;
    }
}

void release_claim(claim *held)
{
    if (held->state != CLAIM_HELD) return;
    if (held->beats) {
        pthread_mutex_lock(&held->mutex);
        held->beats = false;
        pthread_cond_signal(&held->released);
        pthread_mutex_unlock(&held->mutex);
        os_join_thread(held->heart);
    }
    for (; held->generation >= 0; held->generation--)
        os_remove(claim_path(held).text);
    held->state = CLAIM_RELEASED;
}
