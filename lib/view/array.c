#include "view/array.h"

#include "base/integers.h"
#include "base/status.h"
#include "view/fault.h"

#include <string.h>

// Leaves headroom, so that sums of a few offsets in bytes cannot overflow.
#define MAX_BYTES (INT64_C(1) << 60)

static bool reaches_too_far(const ndcl_array *array)
{
    const int64_t limit = MAX_BYTES >> __builtin_ctzll((uint64_t)element_width(array));
    if (array->offset < -limit || array->offset > limit) return true;

    int64_t reach = 0;
    for (int axis = 0; axis < array->rank; axis++) {
        const int64_t stride = array->strides[axis];
        int64_t span;
        if (stride < -limit || stride > limit ||
            multiply_overflows(magnitude(stride), larger(array->shape[axis] - 1, 0), &span) ||
            add_overflows(reach, span, &reach))
            return true;
    }
    return reach > limit;
}

// As in NumPy, a length of 0 does not excuse an overflow of the others.
static fault find_shape_fault(const ndcl_array *array)
{
    if (!is_type(array->type)) return (fault){FAULT_TYPE, array->type, 0};
    if (array->rank < 0 || array->rank > NDCL_MAX_RANK) return (fault){FAULT_RANK, array->rank, 0};

    int64_t bytes = element_width(array);
    for (int axis = 0; axis < array->rank; axis++) {
        if (array->shape[axis] < 0) return (fault){FAULT_NEGATIVE_LENGTH, 0, 0};
        if (multiply_overflows(bytes, larger(array->shape[axis], 1), &bytes) || bytes > MAX_BYTES)
            return (fault){FAULT_TOO_LARGE, 0, 0};
    }
    return NO_FAULT;
}

fault find_fault(const ndcl_array *array)
{
    if (array->kind != NDCL_KIND_DEVICE && array->kind != NDCL_KIND_HOST)
        return (fault){FAULT_KIND, array->kind, 0};

    const fault found = find_shape_fault(array);
    if (found.reason) return found;
    if (reaches_too_far(array)) return (fault){FAULT_STRIDES, 0, 0};
    if (array->kind == NDCL_KIND_HOST && !array->payload.host && element_count(array))
        return (fault){FAULT_NULL_DATA, 0, 0};
    return NO_FAULT;
}

ndcl_status check_array(const char *name, const ndcl_array *array, ndcl_kind kind)
{
    if (array->kind == NDCL_KIND_ERROR) return blame(name, report_error_view(array));
    if (array->kind != (int32_t)kind)
        return FAIL(NDCL_ERROR_ARGUMENT, "%s is %s, but must be %s", name,
                    describe_kind(array->kind), describe_kind((int)kind));
    const fault found = find_fault(array);
    return found.reason ? blame(name, report_fault(array, found)) : NDCL_OK;
}

ndcl_status ndcl_check(ndcl_array view)
{
    if (view.kind == NDCL_KIND_ERROR) return report_error_view(&view);
    return report_fault(&view, find_fault(&view));
}

ndcl_array row_major(ndcl_kind kind, int type, ndcl_shape shape)
{
    ndcl_array array = {.kind = (int32_t)kind, .type = type};
    if (shape.rank < 0 || shape.rank > NDCL_MAX_RANK)
        return error_view(&array, (fault){FAULT_RANK, shape.rank, 0});

    array.rank = (int32_t)shape.rank;
    memcpy(array.shape, shape.length, (size_t)shape.rank * sizeof *array.shape);
    const fault found = find_shape_fault(&array);
    if (found.reason) return error_view(&array, found);

    int64_t stride = 1;
    for (int axis = array.rank - 1; axis >= 0; axis--) {
        array.strides[axis] = stride;
        stride *= larger(array.shape[axis], 1);
    }
    return array;
}

bool is_one_run(const ndcl_array *array)
{
    int64_t run = 1;
    for (int axis = array->rank - 1; axis >= 0; run *= array->shape[axis--]) {
        if (array->shape[axis] > 1 && array->strides[axis] != run) return element_count(array) == 0;
    }
    return true;
}

bool same_shape(const ndcl_shape *a, const ndcl_shape *b)
{
    return a->rank == b->rank &&
           memcmp(a->length, b->length, (size_t)a->rank * sizeof *a->length) == 0;
}

bool has_shape(const ndcl_array *array, const ndcl_shape *shape)
{
    return array->rank == shape->rank &&
           memcmp(array->shape, shape->length, (size_t)array->rank * sizeof *array->shape) == 0;
}

extent extent_of(const ndcl_array *array)
{
    extent reach = {array->offset, array->offset};
    for (int axis = 0; axis < array->rank; axis++) {
        const int64_t span = (array->shape[axis] - 1) * array->strides[axis];
        reach.first += smaller(span, 0);
        reach.last += larger(span, 0);
    }
    return reach;
}

int64_t ndcl_count(ndcl_array array)
{
    return find_fault(&array).reason ? -1 : element_count(&array);
}
