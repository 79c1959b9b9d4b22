#include "cli/run/missing/mask.h"

#include <stdlib.h>
#include <string.h>

static ndcl_array flat_owner(const workpiece *work)
{
    ndcl_array flat = work->owner;
    flat.shape[0] = ndcl_count(work->owner);
    flat.strides[0] = 1;
    flat.rank = 1;
    return flat;
}

exit_status download_owner(const workpiece *work, host_buffer *buffer, ndcl_array *host)
{
    const ndcl_array flat = flat_owner(work);
    TRY(reserve_host_buffer(buffer, bytes_of(flat)));
    *host = ndcl_host(buffer->data, (ndcl_type)flat.type, ndcl_shape_of(flat));
    return checked(ndcl_download(work->stream, *host, flat));
}

exit_status upload_owner(const workpiece *work, ndcl_array host)
{
    return checked(ndcl_upload(work->stream, flat_owner(work), host));
}

void drop_mask(workpiece *work)
{
    free(work->mask);
    work->mask = NULL;
}

exit_status mask_equal(workpiece *work, exact_real value)
{
    free(work->mask);
    work->mask = calloc((size_t)ndcl_count(work->owner) + 1, sizeof *work->mask);
    if (!work->mask) return OUT_OF_MEMORY();
    host_buffer buffer = {0};
    ndcl_array host;
    const exit_status status = download_owner(work, &buffer, &host);
    if (!status) find_equal(&host, value, work->mask);
    free(buffer.data);
    return status;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank.
static void copy_bools(bool *target, const ndcl_array *to, const bool *source,
                       const ndcl_array *from, int axis)
{
    if (axis == to->rank) {
        *target = *source;
        return;
    }
    for (int64_t i = 0; i < to->shape[axis]; i++)
        copy_bools(target + i * to->strides[axis], to, source + i * from->strides[axis], from,
                   axis + 1);
}

exit_status move_mask(workpiece *work, ndcl_array to, ndcl_array from, int64_t count)
{
    if (!work->mask) return SUCCEEDED;
    bool *moved = malloc((size_t)count + 1);
    if (!moved) return OUT_OF_MEMORY();
    memset(moved, true, (size_t)count);
    if (ndcl_count(to)) copy_bools(moved + to.offset, &to, work->mask + from.offset, &from, 0);
    free(work->mask);
    work->mask = moved;
    return SUCCEEDED;
}

exit_status straighten_mask(workpiece *work)
{
    const ndcl_array straight = stand_in(NDCL_BOOL, ndcl_shape_of(work->view));
    return move_mask(work, straight, work->view, ndcl_count(straight));
}

exit_status take_from_mask(workpiece *work, three_axes axes, const int64_t *indices, int64_t count)
{
    if (!work->mask) return SUCCEEDED;
    TRY(straighten_mask(work));
    bool *taken = malloc((size_t)(axes.outer * count * axes.inner) + 1);
    if (!taken) return OUT_OF_MEMORY();
    for (int64_t outer = 0; axes.inner && outer < axes.outer; outer++)
        for (int64_t i = 0; i < count; i++)
            memcpy(taken + (outer * count + i) * axes.inner,
                   work->mask + (outer * axes.length + indices[i]) * axes.inner,
                   (size_t)axes.inner);
    free(work->mask);
    work->mask = taken;
    return SUCCEEDED;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank.
static bool marks_any(const bool *mask, const ndcl_array *view, int axis)
{
    if (axis == view->rank) return *mask;
    for (int64_t i = 0; i < view->shape[axis]; i++)
        if (marks_any(mask + i * view->strides[axis], view, axis + 1)) return true;
    return false;
}

void drop_idle_mask(workpiece *work)
{
    if (!work->mask || !is_integer((ndcl_type)work->view.type)) return;
    if (ndcl_count(work->view) && marks_any(work->mask + work->view.offset, &work->view, 0)) return;
    drop_mask(work);
}

exit_status fill_masked(workpiece *work, exact_real value, bool must_differ)
{
    host_buffer buffer = {0};
    ndcl_array host;
    exit_status status = download_owner(work, &buffer, &host);
    if (!status && !(must_differ && array_holds(&host, work->mask, value))) {
        put_marker(&host, work->mask, value);
        drop_mask(work);
        status = upload_owner(work, host);
    }
    free(buffer.data);
    return status;
}
