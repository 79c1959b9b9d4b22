// The constructors of the plain values that calls take: shapes, axes, host arrays and requests.
#include "base/integers.h"
#include "view/array.h"
#include "view/fault.h"

#include <string.h>

ndcl_shape ndcl_make_shape(int rank, const int64_t *lengths)
{
    ndcl_shape shape = {.rank = rank > 0 && !lengths ? -1 : rank};
    for (int axis = 0; lengths && axis < smaller(rank, NDCL_MAX_RANK); axis++)
        shape.length[axis] = lengths[axis];
    return shape;
}

ndcl_shape ndcl_shape_of(ndcl_array array)
{
    return ndcl_make_shape(array.rank, array.shape);
}

ndcl_axes ndcl_make_axes(int count, const int *axes)
{
    ndcl_axes list = {.count = count > 0 && !axes ? -1 : count};
    for (int i = 0; axes && i < smaller(count, NDCL_MAX_RANK); i++)
        list.axis[i] = axes[i];
    return list;
}

ndcl_axes ndcl_all_axes(void)
{
    return (ndcl_axes){.all = 1};
}

static ndcl_array checked(const ndcl_array *array)
{
    const fault found = find_fault(array);
    return found.reason ? error_view(array, found) : *array;
}

ndcl_array ndcl_host(const void *data, ndcl_type type, ndcl_shape shape)
{
    ndcl_array array = row_major(NDCL_KIND_HOST, (int)type, shape);
    if (array.kind == NDCL_KIND_ERROR) return array;

    array.payload.host = (void *)data;
    return checked(&array);
}

ndcl_array ndcl_host_column_major(const void *data, ndcl_type type, ndcl_shape shape)
{
    ndcl_array array = ndcl_host(data, type, shape);
    if (array.kind == NDCL_KIND_ERROR) return array;

    int64_t stride = 1;
    for (int axis = 0; axis < array.rank; axis++) {
        array.strides[axis] = stride;
        stride *= larger(array.shape[axis], 1);
    }
    return array;
}

ndcl_array ndcl_host_strided(const void *first, ndcl_type type, ndcl_shape shape,
                             const int64_t *strides)
{
    ndcl_array array = ndcl_host(first, type, shape);
    if (array.kind == NDCL_KIND_ERROR || array.rank == 0) return array;
    if (!strides) return error_view(&array, (fault){FAULT_NULL_STRIDES, 0, 0});

    memcpy(array.strides, strides, (size_t)array.rank * sizeof *strides);
    return checked(&array);
}

ndcl_array ndcl_new(ndcl_array *result)
{
    return ndcl_new_as(result, NDCL_NO_TYPE);
}

ndcl_array ndcl_new_as(ndcl_array *result, ndcl_type type)
{
    return (ndcl_array){.kind = NDCL_KIND_NEW, .type = (int32_t)type, .payload.result = result};
}
