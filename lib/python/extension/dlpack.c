#include "python/extension/binding.h"

#include <ndcl_dlpack.h>

// As much of DLPack's structs as leads to their deleters. Both layouts are frozen.
struct DLManagedTensorVersioned {
    uint32_t version[2];
    void *context;
    void (*deleter)(struct DLManagedTensorVersioned *self);
};

struct DLManagedTensor {
    void *data;
    int32_t device[2], rank, type;
    int64_t *shape, *strides;
    uint64_t byte_offset;
    void *context;
    void (*deleter)(struct DLManagedTensor *self);
};

static const char plain_name[] = "dltensor", versioned_name[] = "dltensor_versioned";

static void delete_tensor(void *tensor, bool is_versioned)
{
    if (is_versioned)
        ((struct DLManagedTensorVersioned *)tensor)->deleter(tensor);
    else
        ((struct DLManagedTensor *)tensor)->deleter(tensor);
}

// A consumer renames the capsule when it takes the tensor over.
static void destroy_capsule(PyObject *capsule)
{
    const bool is_versioned = PyCapsule_IsValid(capsule, versioned_name);
    if (is_versioned || PyCapsule_IsValid(capsule, plain_name))
        delete_tensor(PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)), is_versioned);
}

FUNCTION(export_dlpack)
{
    array_object *source;
    int is_versioned;
    PARSE("O!p", array_class, &source, &is_versioned);
    struct DLManagedTensor *plain = NULL;
    struct DLManagedTensorVersioned *versioned = NULL;
    target on;
    if (!to_target(&source->device->head, &on) || !await_queue(on.queue)) return NULL;
    const ndcl_status status = UNLOCKED(
        &on.thread, is_versioned
                        ? ndcl_export_dlpack_versioned(on.stream, &versioned, source->array, NULL)
                        : ndcl_export_dlpack(on.stream, &plain, source->array, NULL));
    if (status) return raise_after_wait(status);

    void *tensor = is_versioned ? (void *)versioned : (void *)plain;
    PyObject *capsule =
        PyCapsule_New(tensor, is_versioned ? versioned_name : plain_name, destroy_capsule);
    if (!capsule) delete_tensor(tensor, is_versioned);
    return capsule;
}

PyMethodDef dlpack_functions[] = {LIST(export_dlpack), {0}};
