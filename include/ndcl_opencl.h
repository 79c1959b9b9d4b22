/*
 * Sharing contexts, queues, buffers and events with the application's own OpenCL code.
 * docs/embedding.md is the manual.
 *
 *     ndcl_status status = ndcl_adopt_context(NULL, &device, context, NULL);
 *     if (!status) status = ndcl_adopt_queue(device, &stream, queue);
 *     if (!status) status = ndcl_adopt_buffer(stream, &image, memory, 0, NDCL_F32, shape, NULL);
 *     if (!status) status = ndcl_reverse(stream, image, NDCL_AXES(1));
 *
 * What ndcl adopts it retains, so the application may release its own reference at any time. What
 * ndcl hands out is borrowed: retain it to keep it longer than the object that it came from.
 */
#ifndef NDCL_OPENCL_H
#define NDCL_OPENCL_H

#include <CL/cl.h>
#include <ndcl.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Adopting the application's objects --------------------------------------------------- */

/**
 * As ndcl_open, within `context`. `id` is one of its devices, and may be null if there is only one.
 * The selector in `options` and NDCL_DEVICE play no part.
 */
NDCL_API ndcl_status ndcl_adopt_context(const ndcl_open_options *options, ndcl_device **device,
                                        cl_context context, cl_device_id id);

/**
 * Makes a stream of an in-order queue for the same context and device. The application's commands
 * and ndcl's then run in the order of the calls, with no events between them.
 */
NDCL_API ndcl_status ndcl_adopt_queue(ndcl_device *device, ndcl_stream **stream,
                                      cl_command_queue queue);

/**
 * Makes `*result` the owner of an array in a buffer or sub-buffer of the stream's context. Element
 * (0, 0, ...) lies `offset` bytes in. `strides` are in elements, and null stands for row-major.
 * An array in a CL_MEM_READ_ONLY buffer cannot be a destination.
 */
NDCL_API ndcl_status ndcl_adopt_buffer(ndcl_stream *stream, ndcl_array *result, cl_mem memory,
                                       size_t offset, ndcl_type type, ndcl_shape shape,
                                       const int64_t *strides);

/** The event may be of any context. It is timed if its queue is a profiling one. */
NDCL_API ndcl_status ndcl_adopt_event(ndcl_event **event, cl_event handle);

/* ---- Handing ours out --------------------------------------------------------------------- */

/** Either pointer may be null. */
NDCL_API ndcl_status ndcl_get_cl_context(ndcl_device *device, cl_context *context,
                                         cl_device_id *id);

/** An in-order queue. Commands added to it keep their place among ndcl's. */
NDCL_API ndcl_status ndcl_get_cl_queue(ndcl_stream *stream, cl_command_queue *queue);

/**
 * The buffer behind a view, and the bytes from its start to element (0, 0, ...). `offset` may be
 * null. ndcl never reuses the buffer for another array, so work that the application has queued on
 * it is safe even if the array is released.
 */
NDCL_API ndcl_status ndcl_get_cl_buffer(ndcl_array view, cl_mem *memory, size_t *offset);

/** For the wait list of one of the application's commands. */
NDCL_API ndcl_status ndcl_get_cl_event(ndcl_event *event, cl_event *handle);

#ifdef __cplusplus
}
#endif

#endif
