#include "bench/workloads/workload.h"

#include <string.h>

ndcl_axes list_axes(axis_set set)
{
    ndcl_axes axes = {0};
    for (int axis = 0; axis < NDCL_MAX_RANK; axis++)
        if (set & AXIS(axis)) axes.axis[axes.count++] = axis;
    return axes;
}

int64_t count_elements(ndcl_shape shape)
{
    int64_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        count *= shape.length[axis];
    return count;
}

int stored_axis(const workload *work, int axis)
{
    return work->order.count ? work->order.axis[axis] : axis;
}

ndcl_type result_type(const workload *work)
{
    return work->job->result_type ? work->job->result_type : work->type;
}

int64_t elements_per_result(const workload *work)
{
    int64_t count = 1;
    for (int axis = 0; axis < work->shape.rank && work->job->combines; axis++)
        if (work->axes & AXIS(axis)) count *= work->shape.length[stored_axis(work, axis)];
    return count;
}

static int64_t source_bytes(const workload *work, int64_t offset)
{
    const int64_t inputs = 1 + work->job->has_second_input;
    return (offset + inputs * count_elements(work->shape)) * (int64_t)ndcl_type_size(work->type);
}

static int64_t result_bytes(const workload *work, int64_t offset)
{
    const int64_t count = count_elements(work->job->result_shape(work));
    return (offset + count) * (int64_t)ndcl_type_size(result_type(work));
}

int64_t traffic(const workload *work)
{
    const int64_t read = work->job->route == HOST_TO_DEVICE ? 0 : source_bytes(work, 0);
    const int64_t written = work->job->route == DEVICE_TO_HOST ? 0 : result_bytes(work, 0);
    return read + written * (work->job->route == ACCUMULATING ? 2 : 1);
}

int64_t footprint(const workload *work)
{
    const int64_t source = source_bytes(work, work->offset);
    const int64_t result = result_bytes(work, work->destination_offset);
    return source > result ? source : result;
}

// A square that is turned in place must stay one.
static bool has_room_for_result(const workload *work)
{
    const ndcl_shape result = work->job->result_shape(work);
    return work->job->route != IN_PLACE || work->job->reshapes ||
           memcmp(result.length, work->shape.length, (size_t)result.rank * sizeof(int64_t)) == 0;
}

void shrink_to_fit(workload *work, int64_t bytes)
{
    int64_t *length = work->shape.length;
    while (footprint(work) > bytes || !has_room_for_result(work)) {
        int longest = 0;
        for (int axis = 1; axis < work->shape.rank; axis++)
            if (length[axis] > length[longest]) longest = axis;
        const int halved = work->is_batch && length[0] > 1 ? 0 : longest;
        length[halved] = (length[halved] + 1) / 2;
    }
}
