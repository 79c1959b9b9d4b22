// Importing and exporting DLPack's tensors, in both of their forms.
#include "base/integers.h"
#include "base/os.h"
#include "base/sized.h"
#include "call/call.h"
#include "device/fork.h"
#include "interop/tensor.h"
#include "runtime/memory/owners.h"

#include <ndcl_dlpack.h>
#include <ndcl_opencl.h>
#include <stdlib.h>

// What DLPack asks of a tensor's `data`.
enum { DATA_ALIGNMENT = 256 };

static ndcl_status share_tensor(ndcl_stream *stream, ndcl_array *result, const dl_tensor *tensor,
                                const ndcl_array *view)
{
    if (view->kind == NDCL_KIND_HOST) return ndcl_wrap(stream, result, *view);
    return ndcl_adopt_buffer(stream, result, tensor->data, tensor->byte_offset,
                             (ndcl_type)view->type, ndcl_shape_of(*view), view->strides);
}

static ndcl_status copy_tensor(ndcl_stream *stream, ndcl_array *result, const dl_tensor *tensor,
                               const ndcl_array *view)
{
    if (view->kind == NDCL_KIND_HOST) return ndcl_upload(stream, ndcl_new(result), *view);
    // OpenCL has no empty buffer for an empty tensor to name.
    if (element_count(view) == 0)
        return ndcl_allocate(stream, result, (ndcl_type)view->type, ndcl_shape_of(*view));

    ndcl_array shared, copy = {0};
    TRY(share_tensor(stream, &shared, tensor, view));
    ndcl_status status = ndcl_copy(stream, ndcl_new(&copy), shared);
    if (!status) status = ndcl_wait(stream);
    ndcl_release(&shared);
    if (status)
        ndcl_release(&copy);
    else
        *result = copy;
    return status;
}

static ndcl_status import_tensor(ndcl_stream *stream, ndcl_array *result, const dl_tensor *tensor,
                                 lender producer, bool is_read_only,
                                 const ndcl_import_options *given)
{
    ndcl_import_options options;
    ndcl_array view;
    TRY(resolve_stream(stream, &(stream_state *){0}, &(scope_state *){0}));
    TRY(check_pointer("result", result));
    TRY(READ_UNRESERVED(&options, given));
    TRY(read_tensor(tensor, &view));

    const bool copies = options.copy || element_count(&view) == 0;
    TRY((copies ? copy_tensor : share_tensor)(stream, result, tensor, &view));
    if (copies) {
        producer.give_back(producer.token);
        return NDCL_OK;
    }
    // The buffer is new, so no other thread has it yet.
    buffer *lent = borrow_owned(result);
    lent->is_read_only |= is_read_only;
    lent->lent_by = producer;
    release_buffer(lent);
    return NDCL_OK;
}

static void delete_theirs(void *token)
{
    dl_managed *managed = token;
    if (managed->deleter) managed->deleter(managed);
}

static void delete_theirs_versioned(void *token)
{
    dl_versioned *managed = token;
    if (managed->deleter) managed->deleter(managed);
}

ndcl_status ndcl_import_dlpack(ndcl_stream *stream, ndcl_array *result, dl_managed *tensor,
                               const ndcl_import_options *options)
{
    ndcl_status status = check_pointer("tensor", tensor);
    if (!status)
        status = import_tensor(stream, result, &tensor->tensor, (lender){delete_theirs, tensor},
                               false, options);
    return conclude(stream, __func__, status);
}

ndcl_status ndcl_import_dlpack_versioned(ndcl_stream *stream, ndcl_array *result,
                                         dl_versioned *tensor, const ndcl_import_options *options)
{
    ndcl_status status = check_pointer("tensor", tensor);
    if (!status && tensor->major != DL_MAJOR)
        status = FAIL(NDCL_ERROR_UNSUPPORTED, "the tensor is of DLPack %u.%u, not of DLPack %d",
                      tensor->major, tensor->minor, DL_MAJOR);
    if (!status)
        status = import_tensor(stream, result, &tensor->tensor,
                               (lender){delete_theirs_versioned, tensor},
                               tensor->flags & DL_READ_ONLY, options);
    return conclude(stream, __func__, status);
}

// Both forms are filled in, and the consumer is given one.
typedef struct {
    dl_managed plain;
    dl_versioned versioned;
    ndcl_array array; // An owner on the device, or a view of host memory that is ours to free.
} exported;

static void destroy_export(exported *unused)
{
    if (unused->array.kind == NDCL_KIND_HOST) os_free_aligned(unused->array.payload.host);
    // After ndcl_close the handle is stale, which is no fault of the consumer's.
    if (unused->array.kind == NDCL_KIND_DEVICE && !is_forked()) drop_owner(&unused->array);
    free(unused);
}

static void delete_ours(dl_managed *self)
{
    destroy_export(self->manager);
}

static void delete_ours_versioned(dl_versioned *self)
{
    destroy_export(self->manager);
}

static ndcl_status export_copy(ndcl_stream *stream, exported *out, const operand *source)
{
    const ndcl_array *view = &source->view;
    const int64_t bytes = larger(element_count(view), 1) * element_width(view);
    void *data = os_allocate_aligned(DATA_ALIGNMENT, (size_t)round_up(bytes, DATA_ALIGNMENT));
    if (!data) return OUT_OF_HOST_MEMORY();

    out->array = ndcl_host(data, (ndcl_type)view->type, ndcl_shape_of(*view));
    out->versioned.tensor = (dl_tensor){.data = data, .device_type = DL_CPU};
    out->versioned.flags = DL_IS_COPIED;
    return ndcl_download(stream, out->array, *view);
}

static ndcl_status export_shared(ndcl_stream *stream, exported *out, const operand *source)
{
    cl_mem memory;
    size_t offset;
    TRY(ndcl_wait(stream));
    TRY(ndcl_get_cl_buffer(source->view, &memory, &offset));
    out->versioned.tensor =
        (dl_tensor){.data = memory,
                    .device_type = DL_OPENCL,
                    .device_id = source->memory->pool->context->physical->info.index,
                    .byte_offset = offset};
    out->versioned.flags = source->memory->is_read_only ? DL_READ_ONLY : 0;
    return ndcl_retain(&out->array, source->view);
}

// Gives the tensor in the form whose pointer is not null.
static ndcl_status export_view(op_call *call, dl_managed **plain, dl_versioned **versioned,
                               const ndcl_array *view, const ndcl_export_options *given)
{
    ndcl_export_options options;
    operand source;
    if (!versioned) TRY(check_pointer("tensor", plain));
    TRY(READ_UNRESERVED(&options, given));
    TRY(take_input(call, "view", view, &source));
    if (source.memory->is_read_only && !versioned && !options.to_host)
        return FAIL(NDCL_ERROR_UNSUPPORTED,
                    "view is read-only, which only a versioned tensor can say");

    exported *out = calloc(1, sizeof *out);
    if (!out) return OUT_OF_HOST_MEMORY();
    const ndcl_status status =
        (options.to_host ? export_copy : export_shared)(call->stream->handle, out, &source);
    if (status) {
        destroy_export(out);
        return status;
    }
    write_tensor(&out->versioned.tensor, &out->array);
    out->versioned.major = DL_MAJOR;
    out->versioned.manager = out;
    out->versioned.deleter = delete_ours_versioned;
    out->plain = (dl_managed){out->versioned.tensor, out, delete_ours};
    if (plain) *plain = &out->plain;
    if (versioned) *versioned = &out->versioned;
    return NDCL_OK;
}

ndcl_status ndcl_export_dlpack(ndcl_stream *stream, dl_managed **tensor, ndcl_array view,
                               const ndcl_export_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, export_view(&call, tensor, NULL, &view, options));
}

ndcl_status ndcl_export_dlpack_versioned(ndcl_stream *stream, dl_versioned **tensor,
                                         ndcl_array view, const ndcl_export_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, export_view(&call, NULL, tensor, &view, options));
}
