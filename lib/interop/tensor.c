#include "interop/tensor.h"

#include "base/status.h"
#include "base/types.h"
#include "view/array.h"

#include <string.h>

static ndcl_status read_type(const dl_tensor *tensor, int *type)
{
    for (*type = FIRST_TYPE; *type <= LAST_TYPE && tensor->lanes == 1; ++*type) {
        const type_info *info = describe_type(*type);
        if (tensor->code == info->dlpack && tensor->bits == 8 * info->width) return NDCL_OK;
    }
    return FAIL(NDCL_ERROR_TYPE, "ndcl has no type for DLPack's code %d with %d bits and %d lanes",
                tensor->code, tensor->bits, tensor->lanes);
}

static ndcl_status read_kind(const dl_tensor *tensor, ndcl_kind *kind)
{
    const int32_t place = tensor->device_type;
    *kind = place == DL_OPENCL ? NDCL_KIND_DEVICE : NDCL_KIND_HOST;
    if (place == DL_OPENCL || place == DL_CPU || place == DL_CUDA_HOST || place == DL_ROCM_HOST)
        return NDCL_OK;
    return FAIL(NDCL_ERROR_UNSUPPORTED,
                "the tensor's device type is %d, which is neither OpenCL nor the host", place);
}

ndcl_status read_tensor(const dl_tensor *tensor, ndcl_array *view)
{
    int type;
    ndcl_kind kind;
    TRY(read_kind(tensor, &kind));
    TRY(read_type(tensor, &type));
    if (tensor->rank > 0) TRY(check_pointer("the tensor's shape", tensor->shape));

    *view = row_major(kind, type, ndcl_make_shape(tensor->rank, tensor->shape));
    if (view->kind != NDCL_KIND_ERROR && tensor->strides)
        memcpy(view->strides, tensor->strides, (size_t)view->rank * sizeof *view->strides);
    if (view->kind == NDCL_KIND_HOST && tensor->data)
        view->payload.host = (char *)tensor->data + tensor->byte_offset;
    return check_array("tensor", view, kind);
}

void write_tensor(dl_tensor *tensor, ndcl_array *view)
{
    const type_info *info = describe_type(view->type);
    tensor->code = info->dlpack;
    tensor->bits = (uint8_t)(8 * info->width);
    tensor->lanes = 1;
    tensor->rank = view->rank;
    tensor->shape = view->shape;
    tensor->strides = view->strides;
}
