#include "runtime/lifetime.h"

#include "base/os.h"
#include "base/status.h"
#include "device/fork.h"

#include <stdlib.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void *create_object(object_kind *kind)
{
    pthread_mutex_lock(&lock);
    lifetime *object = kind->retired > REMEMBERED_OBJECTS ? kind->oldest : NULL;
    if (object) {
        kind->oldest = object->next_retired;
        kind->retired--;
    }
    pthread_mutex_unlock(&lock);

    if (!object) object = calloc(1, kind->size);
    if (object) *object = (lifetime){.is_live = true};
    return object;
}

void retire_object(object_kind *kind, void *object)
{
    memset(object, 0, kind->size);
    pthread_mutex_lock(&lock);
    *(kind->retired++ ? &kind->newest->next_retired : &kind->oldest) = object;
    kind->newest = object;
    pthread_mutex_unlock(&lock);
}

bool is_live(const void *object)
{
    return object && ((const lifetime *)object)->is_live && !is_forked();
}

ndcl_status check_live(const char *name, const object_kind *kind, const void *object)
{
    if (is_live(object)) return NDCL_OK;
    TRY(check_not_forked());
    TRY(check_pointer(name, object));
    return FAIL(NDCL_ERROR_HANDLE, "%s %s", name, kind->fate);
}
