// Each job: its call into the library, and how its result is judged.
#include "bench/reference.h"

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

static ndcl_status reverse(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                           const workload *work)
{
    (void)destination;
    return ndcl_reverse(stream, source, list_axes(work->axes));
}

static ndcl_status sum(ndcl_stream *stream, ndcl_array destination, ndcl_array source,
                       const workload *work)
{
    return ndcl_reduce(stream, destination, NDCL_SUM, source, list_axes(work->axes), NULL);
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

const job copy_job = {"copy", DEVICE_TO_DEVICE, NDCL_NO_TYPE, shape_of_source, copy, is_copied};
const job rot90_job = {"rot90", DEVICE_TO_DEVICE, NDCL_NO_TYPE, shape_turned, rot90, is_turned};
const job reverse_job = {"reverse", IN_PLACE, NDCL_NO_TYPE, shape_as_stored, reverse, is_reversed};
const job sum_job = {"sum", DEVICE_TO_DEVICE, NDCL_NO_TYPE, shape_reduced, sum, is_summed};
const job upload_job = {"upload", HOST_TO_DEVICE, NDCL_NO_TYPE, shape_of_source, upload, is_copied};
const job download_job = {"download",      DEVICE_TO_HOST, NDCL_NO_TYPE,
                          shape_of_source, download,       is_copied};
