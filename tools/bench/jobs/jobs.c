// Each job: its call into the library, and how its result is judged.
#include "bench/jobs/reference.h"

static ndcl_status copy(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                        const workload *work)
{
    (void)work;
    return ndcl_copy(stream, destination, source);
}

static ndcl_status rot90(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                         const workload *work)
{
    const ndcl_axes plane = list_axes(work->axes);
    return ndcl_copy(stream, destination, ndcl_rot90(source, 1, plane.axis[0], plane.axis[1]));
}

static ndcl_status rearrange(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                             const workload *work)
{
    (void)work;
    return ndcl_rearrange(stream, &destination, source);
}

static ndcl_status reverse(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                           const workload *work)
{
    (void)destination;
    return ndcl_reverse(stream, source, list_axes(work->axes));
}

static ndcl_status reduce(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                          const workload *work)
{
    return ndcl_reduce(stream, destination, work->job->reduction, source, list_axes(work->axes),
                       NULL);
}

// The weights are the source's first line along the axis.
static ndcl_status average(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                           const workload *work)
{
    const ndcl_axes axes = list_axes(work->axes);
    const ndcl_weighted_mean_options options = {sizeof options, .skip_nan = 1};
    return ndcl_weighted_mean(stream, destination, source, ndcl_select(source, 1 - axes.axis[0], 0),
                              axes, &options);
}

static ndcl_status find(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                        const workload *work)
{
    return ndcl_find(stream, destination, source, NDCL_GT, ndcl_real(work->threshold),
                     list_axes(work->axes), NULL);
}

static ndcl_status cumsum(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                          const workload *work)
{
    return ndcl_scan(stream, destination, work->job->reduction, source,
                     list_axes(work->axes).axis[0], NULL);
}

static ndcl_status upload(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                          const workload *work)
{
    (void)work;
    return ndcl_upload(stream, destination, source);
}

static ndcl_status download(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                            const workload *work)
{
    (void)work;
    return ndcl_download(stream, destination, source);
}

const job copy_job = {"copy", copy, shape_of_source, .is_right = is_copied};
const job rot90_job = {"rot90", rot90, shape_turned, .is_right = is_turned};
const job copy_in_place_job = {"copy", copy, shape_of_source, is_copied, .route = IN_PLACE};
const job rot90_in_place_job = {"rot90", rot90, shape_turned, is_turned, .route = IN_PLACE};
const job rearrange_job = {"copy",    rearrange,         shape_of_source,
                           is_copied, .route = IN_PLACE, .reshapes = true};
const job reverse_job = {"reverse", reverse, shape_as_stored, is_reversed, .route = IN_PLACE};
const job upload_job = {"upload", upload, shape_of_source, is_copied, .route = HOST_TO_DEVICE};
const job download_job = {"download", download, shape_of_source, is_copied,
                          .route = DEVICE_TO_HOST};

#define COMBINES(operator) .combines = true, .reduction = (operator)

const job sum_job = {"sum", reduce, shape_reduced, is_summed, COMBINES(NDCL_SUM)};
const job var_job = {"var", reduce, shape_reduced, is_variance, COMBINES(NDCL_VAR)};
const job nanmean_job = {"nanmean", reduce, shape_reduced, is_mean, COMBINES(NDCL_NANMEAN)};
const job nanvar_job = {"nanvar", reduce, shape_reduced, is_variance, COMBINES(NDCL_NANVAR)};
const job average_job = {"average", average, shape_reduced, is_weighted_mean, .combines = true};
const job argmax_job = {
    "argmax", reduce, shape_reduced, is_argmax, COMBINES(NDCL_ARGMAX), .result_type = NDCL_I64};
const job find_job = {"find-first", find, SEARCHES};
const job cumsum_job = {"cumsum", cumsum, shape_of_source, is_running_sum, COMBINES(NDCL_SUM)};
