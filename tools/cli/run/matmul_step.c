#include "cli/run/matmul_step.h"

#include "cli/run/arguments.h"

#include <ndcl_blas.h>
#include <stdlib.h>

// The last axis is summed over. The others keep their places from the end, unless they broadcast.
static void trace_product(workpiece *work, int factor_rank, ndcl_shape result)
{
    const int rank = work->view.rank, shift = (int)result.rank - rank + (factor_rank == 1);
    int destination[NDCL_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        const bool is_kept =
            axis < rank - 1 && result.length[axis + shift] == work->view.shape[axis];
        destination[axis] = is_kept ? axis + shift : AXIS_LOST;
    }
    trace_move(&work->trace, destination);
    trace_values(&work->trace, VALUES_REPLACED);
}

static exit_status upload_whole(const input *file, ndcl_stream *stream, ndcl_array *array)
{
    const trace whole = untouched_trace(file->shape);
    const region part = region_of(&whole);
    host_buffer buffer = {0};
    ndcl_array elements;
    exit_status status = file->format->read(file, &part, &buffer, &elements);
    if (!status) status = checked(ndcl_upload(stream, ndcl_new(array), elements));
    free(buffer.data);
    return status;
}

static exit_status multiply(const step *s, workpiece *work, const input *file)
{
    ndcl_array factor = stand_in(file->type, file->shape), result = {0};
    ndcl_type type;
    ndcl_shape shape;
    if (ndcl_describe_matmul(work->view, factor, &type, &shape))
        return REFUSE(s, "%s", library_reason());
    trace_product(work, factor.rank, shape);
    if (!work->stream) {
        if (bytes_of(factor) > work->largest) work->largest = bytes_of(factor);
        return pretend_result(s, work, type, shape);
    }

    TRY(upload_whole(file, work->stream, &factor));
    const ndcl_status status =
        ndcl_matmul(work->stream, ndcl_new(&result), work->view, factor, NULL);
    TRY(take_result(s, work, status, &result));
    return checked(ndcl_release(&factor));
}

exit_status apply_matmul(const step *s, workpiece *work)
{
    input file;
    exit_status status = open_input(&file, s->argument, work->source->raw);
    if (!status) status = multiply(s, work, &file);
    close_input(&file);
    return status;
}
