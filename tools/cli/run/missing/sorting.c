#include "cli/run/missing/sorting.h"

#include "cli/run/missing/mask.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

exact_real last_in_order(ndcl_type type)
{
    return is_integer(type) ? greatest_integer(type) : exactly(NAN);
}

exit_status set_missing_aside(workpiece *work, unsorted *before)
{
    const ndcl_type type = (ndcl_type)work->view.type;
    before->elements = malloc(bytes_of(work->view) + 1);
    if (!before->elements) return OUT_OF_MEMORY();

    host_buffer buffer = {0};
    ndcl_array host;
    exit_status status = download_owner(work, &buffer, &host);
    if (!status) {
        ndcl_array view = work->view;
        view.payload.host = buffer.data;
        gather(before->elements, &view, ndcl_type_size(type));
        put_marker(&host, work->mask, last_in_order(type));
        status = upload_owner(work, host);
    }
    free(buffer.data);
    TRY(status);
    TRY(straighten_mask(work));
    before->mask = work->mask;
    work->mask = NULL;
    return SUCCEEDED;
}

// The offset of a line's first element.
static int64_t start_of(three_axes axes, int64_t line)
{
    return line / axes.inner * axes.length * axes.inner + line % axes.inner;
}

static void restore_line(char *sorted, bool *mask, const unsorted *before, size_t size,
                         three_axes axes, int64_t start)
{
    const int64_t last = start + (axes.length - 1) * axes.inner;
    for (int64_t from = last, to = last; from >= start; from -= axes.inner) {
        if (!before->mask[from]) continue;
        memcpy(sorted + (size_t)to * size, before->elements + (size_t)from * size, size);
        mask[to] = true;
        to -= axes.inner;
    }
}

exit_status put_missing_last(workpiece *work, int axis, const unsorted *before)
{
    work->mask = calloc((size_t)ndcl_count(work->owner) + 1, sizeof *work->mask);
    if (!work->mask) return OUT_OF_MEMORY();
    if (!ndcl_count(work->owner)) return SUCCEEDED;

    const three_axes axes = around_axes(ndcl_shape_of(work->view), axis, 1);
    const size_t size = ndcl_type_size((ndcl_type)work->view.type);
    host_buffer buffer = {0};
    ndcl_array host;
    exit_status status = download_owner(work, &buffer, &host);
    for (int64_t line = 0; !status && line < axes.outer * axes.inner; line++)
        restore_line(buffer.data, work->mask, before, size, axes, start_of(axes, line));
    if (!status) status = upload_owner(work, host);
    free(buffer.data);
    return status;
}

// Both arrays begin at the line, whose elements lie `axes.inner` apart.
static void partition_line(int64_t *order, const bool *mask, three_axes axes)
{
    int64_t placed = 0;
    for (int64_t i = 0; i < axes.length; i++) {
        const int64_t index = order[i * axes.inner];
        if (!mask[index * axes.inner]) order[placed++ * axes.inner] = index;
    }
    for (int64_t index = 0; index < axes.length; index++)
        if (mask[index * axes.inner]) order[placed++ * axes.inner] = index;
}

exit_status put_missing_indices_last(workpiece *work, int axis)
{
    const three_axes axes = around_axes(ndcl_shape_of(work->view), axis, 1);
    host_buffer buffer = {0};
    ndcl_array host;
    exit_status status = download_owner(work, &buffer, &host);
    for (int64_t line = 0; !status && axes.length && line < axes.outer * axes.inner; line++) {
        const int64_t start = start_of(axes, line);
        partition_line((int64_t *)buffer.data + start, work->mask + start, axes);
    }
    if (!status) status = upload_owner(work, host);
    free(buffer.data);
    drop_mask(work);
    return status;
}
