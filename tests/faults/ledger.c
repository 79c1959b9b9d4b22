#include "faults/ledger.h"

#include "support/harness.h"

#include <pthread.h>
#include <stdatomic.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *held[4096]; // An object is here once for each reference.
static atomic_int references, stray_releases;

void *note_reference(void *object)
{
    if (!object) return NULL;
    pthread_mutex_lock(&lock);
    const bool has_room = references < LENGTH_OF(held);
    if (has_room) held[references++] = object;
    pthread_mutex_unlock(&lock);
    assert_true(has_room);
    return object;
}

void note_release(void *object)
{
    pthread_mutex_lock(&lock);
    int place = references - 1;
    while (place >= 0 && held[place] != object)
        place--;
    if (place < 0)
        stray_releases++;
    else
        held[place] = held[--references];
    pthread_mutex_unlock(&lock);
}

int count_references(void)
{
    return references;
}

int count_stray_releases(void)
{
    return stray_releases;
}
