#include "view/axes.h"

#include "base/status.h"

fault normalise_axes(ndcl_axes *axes, int rank)
{
    if (axes->all) {
        *axes = (ndcl_axes){.count = rank};
        for (int axis = 0; axis < rank; axis++)
            axes->axis[axis] = axis;
        return NO_FAULT;
    }
    if (axes->count < 0 || axes->count > NDCL_MAX_RANK)
        return (fault){FAULT_AXIS_COUNT, axes->count, 0};

    axis_set seen = 0;
    for (int i = 0; i < axes->count; i++) {
        const int given = axes->axis[i];
        if (given < -rank || given >= rank) return (fault){FAULT_AXIS_RANGE, given, 0};

        const int axis = given < 0 ? given + rank : given;
        if (has_axis(seen, axis)) return (fault){FAULT_AXIS_REPEATED, axis, 0};
        seen |= only_axis(axis);
        axes->axis[i] = axis;
    }
    return NO_FAULT;
}

bool begin_view(ndcl_array *array, ndcl_axes *axes)
{
    fault found = find_fault(array);
    if (!found.reason && axes) found = normalise_axes(axes, array->rank);
    if (found.reason) *array = error_view(array, found);
    array->flags &= ~NDCL_FLAG_OWNER;
    return !found.reason;
}

axis_set set_of_axes(const ndcl_axes *axes)
{
    axis_set set = 0;
    for (int i = 0; i < axes->count; i++)
        set |= only_axis(axes->axis[i]);
    return set;
}

ndcl_status resolve_axes(ndcl_axes axes, const ndcl_array *array, axis_set *set)
{
    *set = 0;
    TRY(report_fault(array, normalise_axes(&axes, array->rank)));
    *set = set_of_axes(&axes);
    return NDCL_OK;
}

ndcl_status resolve_axis(int given, const ndcl_array *array, int *axis)
{
    ndcl_axes list = {.count = 1, .axis = {given}};
    const fault found = normalise_axes(&list, array->rank);
    *axis = list.axis[0];
    return report_fault(array, found);
}
