// DLPack's tensors, to and from views. The layouts are restated here because they are frozen, and
// because the header that distributions package predates bool and the versioned form.
#pragma once

#include <ndcl.h>

enum { DL_MAJOR = 1 };
enum { DL_CPU = 1, DL_CUDA_HOST = 3, DL_OPENCL = 4, DL_ROCM_HOST = 11 };
enum { DL_READ_ONLY = 1, DL_IS_COPIED = 2 };

typedef struct {
    void *data;
    int32_t device_type, device_id;
    int32_t rank;
    uint8_t code, bits;
    uint16_t lanes;
    int64_t *shape;
    int64_t *strides; // In elements. Null for row-major.
    uint64_t byte_offset;
} dl_tensor;

typedef struct DLManagedTensor {
    dl_tensor tensor;
    void *manager;
    void (*deleter)(struct DLManagedTensor *self);
} dl_managed;

typedef struct DLManagedTensorVersioned {
    uint32_t major, minor;
    void *manager;
    void (*deleter)(struct DLManagedTensorVersioned *self);
    uint64_t flags;
    dl_tensor tensor;
} dl_versioned;

// A host view, or for DL_OPENCL a device view that has only its type, shape and strides.
ndcl_status read_tensor(const dl_tensor *tensor, ndcl_array *view);

// Sets the type, and points the shape and strides into `view`.
void write_tensor(dl_tensor *tensor, ndcl_array *view);
