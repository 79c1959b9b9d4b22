/*
 * Exchanging arrays with other libraries through DLPack. docs/embedding.md is the manual.
 *
 * ndcl needs no DLPack header. To look inside a tensor, include any release of <dlpack/dlpack.h>.
 */
#ifndef NDCL_DLPACK_H
#define NDCL_DLPACK_H

#include <ndcl.h>

#ifdef __cplusplus
extern "C" {
#endif

struct DLManagedTensor;
struct DLManagedTensorVersioned;

typedef struct ndcl_import_options {
    size_t size;
    /** Nonzero makes a row-major copy. Only so can a device with its own memory take kDLCPU. */
    int32_t copy;
    int32_t reserved; /**< Zero. */
} ndcl_import_options;

/**
 * Makes `*result` the owner of an array that shares the tensor's memory: a buffer of the stream's
 * context as ndcl_adopt_buffer does, or the host's memory as ndcl_wrap does. `options` may be null.
 * The `data` of a kDLOpenCL tensor must be the cl_mem itself. TVM's is not, and is refused.
 *
 * On failure the tensor stays the caller's. On success it is ndcl's: the call that lets go of the
 * memory, such as ndcl_release, waits for the device's streams and then runs the deleter.
 */
NDCL_API ndcl_status ndcl_import_dlpack(ndcl_stream *stream, ndcl_array *result,
                                        struct DLManagedTensor *tensor,
                                        const ndcl_import_options *options);

/** The same for DLPack 1. An array that shares a read-only tensor cannot be a destination. */
NDCL_API ndcl_status ndcl_import_dlpack_versioned(ndcl_stream *stream, ndcl_array *result,
                                                  struct DLManagedTensorVersioned *tensor,
                                                  const ndcl_import_options *options);

typedef struct ndcl_export_options {
    size_t size;
    /** Nonzero gives a row-major copy in the host's memory, which NumPy and its like can read. */
    int32_t to_host;
    int32_t reserved; /**< Zero. */
} ndcl_export_options;

/**
 * Waits for the stream, and describes a view as a kDLOpenCL tensor whose `data` is the cl_mem. It
 * owns the buffer as ndcl_retain would, until its deleter runs or the device is closed. The deleter
 * must run in either case. `options` may be null.
 */
NDCL_API ndcl_status ndcl_export_dlpack(ndcl_stream *stream, struct DLManagedTensor **tensor,
                                        ndcl_array view, const ndcl_export_options *options);

/** The same for DLPack 1, which alone can share a read-only array. */
NDCL_API ndcl_status ndcl_export_dlpack_versioned(ndcl_stream *stream,
                                                  struct DLManagedTensorVersioned **tensor,
                                                  ndcl_array view,
                                                  const ndcl_export_options *options);

#ifdef __cplusplus
}
#endif

#endif
