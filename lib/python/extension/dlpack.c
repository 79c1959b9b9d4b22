#include "python/extension/binding.h"

#include <ndcl_dlpack.h>
#include <stdatomic.h>
#include <stdlib.h>

// As much of DLPack's structs as leads to their last two fields. Both layouts are frozen.
typedef struct {
    void *context;
    void (*deleter)(void *tensor);
} manager;

struct DLManagedTensorVersioned {
    uint32_t version[2];
    manager owner;
};

struct DLManagedTensor {
    void *data;
    int32_t device[2], rank, type;
    int64_t *shape, *strides;
    uint64_t byte_offset;
    manager owner;
};

// A consumer should rename the capsule when it takes the tensor over. But PyTorch, when it refuses
// a device, runs the deleter and does not. So this outlives the tensor, to tell the capsule.
typedef struct {
    manager library;
    atomic_bool is_deleted;
    atomic_int users; // The tensor and the capsule.
} watch;

static void stop_using(watch *shared)
{
    if (--shared->users == 0) free(shared);
}

static void delete_watched(void *tensor, manager *owner)
{
    watch *shared = owner->context;
    shared->is_deleted = true;
    *owner = shared->library;
    shared->library.deleter(tensor);
    stop_using(shared);
}

static void delete_plain(void *tensor)
{
    delete_watched(tensor, &((struct DLManagedTensor *)tensor)->owner);
}

static void delete_versioned(void *tensor)
{
    delete_watched(tensor, &((struct DLManagedTensorVersioned *)tensor)->owner);
}

static const struct {
    const char *name;
    void (*deleter)(void *tensor);
} forms[] = {{"dltensor", delete_plain}, {"dltensor_versioned", delete_versioned}};

static void destroy_capsule(PyObject *capsule)
{
    watch *shared = PyCapsule_GetContext(capsule);
    for (int form = 0; form < 2 && !shared->is_deleted; form++) {
        if (PyCapsule_IsValid(capsule, forms[form].name))
            forms[form].deleter(PyCapsule_GetPointer(capsule, forms[form].name));
    }
    stop_using(shared); // NOLINT(clang-analyzer-unix.Malloc): the capsule was still a user.
}

static PyObject *wrap_tensor(void *tensor, manager *owner, bool is_versioned)
{
    watch *shared = malloc(sizeof *shared);
    PyObject *capsule =
        shared ? PyCapsule_New(tensor, forms[is_versioned].name, destroy_capsule) : NULL;
    if (!capsule) {
        free(shared);
        owner->deleter(tensor);
        return PyErr_NoMemory();
    }
    *shared = (watch){*owner, .users = 2};
    *owner = (manager){shared, forms[is_versioned].deleter};
    PyCapsule_SetContext(capsule, shared);
    return capsule;
}

FUNCTION(export_dlpack)
{
    array_object *source;
    int is_versioned;
    PARSE("O!p", array_class, &source, &is_versioned);
    struct DLManagedTensor *plain = NULL;
    struct DLManagedTensorVersioned *versioned = NULL;
    target on;
    if (!to_target(&source->device->head, &on) || !await_array(&on, source->array)) return NULL;
    const ndcl_status status = UNLOCKED(
        &on.thread, is_versioned
                        ? ndcl_export_dlpack_versioned(on.stream, &versioned, source->array, NULL)
                        : ndcl_export_dlpack(on.stream, &plain, source->array, NULL));
    if (status) return raise_after_wait(status);
    return is_versioned ? wrap_tensor(versioned, &versioned->owner, true)
                        : wrap_tensor(plain, &plain->owner, false);
}

PyMethodDef dlpack_functions[] = {LIST(export_dlpack), {0}};
