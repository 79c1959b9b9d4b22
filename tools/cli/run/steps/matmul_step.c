#include "cli/run/steps/matmul_step.h"

#include "cli/run/missing/gaps.h"
#include "cli/run/steps/arguments.h"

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

static exit_status load_factor(workpiece *factor)
{
    host_buffer buffer = {0};
    ndcl_array elements;
    findings found = {0};
    exit_status status =
        read_values(factor->source, &factor->trace, MASK_ALL, &buffer, &elements, &found);
    if (!status) status = upload_values(factor, elements, &found);
    free(found.mask);
    free(buffer.data);
    return status;
}

static exit_status multiply(const step *s, workpiece *work, const input *file)
{
    workpiece factor = stand_in_workpiece(file);
    factor.stream = work->stream;
    if (work->stream) TRY(load_factor(&factor));
    const exit_status prepared = make_gaps_nan(&factor);
    free(factor.mask);
    TRY(prepared);
    if (factor.gaps) work->gaps = GAPS_POSSIBLE;
    work->out_of_range += factor.out_of_range;
    work->unwritten += factor.unwritten;

    ndcl_type type;
    ndcl_shape shape;
    if (ndcl_describe_matmul(work->view, factor.view, &type, &shape))
        return REFUSE(s, "%s", library_reason());
    trace_product(work, factor.view.rank, shape);
    if (!work->stream) {
        if (bytes_of(factor.view) > work->largest) work->largest = bytes_of(factor.view);
        return pretend_result(s, work, type, shape);
    }

    ndcl_array result = {0};
    const ndcl_status status =
        ndcl_matmul(work->stream, ndcl_new(&result), work->view, factor.view, NULL);
    TRY(take_result(s, work, status, &result));
    return checked(ndcl_release(&factor.owner));
}

exit_status apply_matmul(const step *s, workpiece *work)
{
    input file;
    exit_status status = open_input(&file, s->argument, work->source->raw);
    if (!status) status = multiply(s, work, &file);
    close_input(&file);
    return status;
}
