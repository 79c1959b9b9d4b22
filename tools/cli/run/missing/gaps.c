#include "cli/run/missing/gaps.h"

#include "cli/run/missing/mask.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

workpiece stand_in_workpiece(const input *file)
{
    return (workpiece){.view = stand_in(file->type, file->shape),
                       .gaps = file->has_marker ? GAPS_DECLARED : GAPS_NONE,
                       .trace = untouched_trace(file->shape),
                       .source = file};
}

exit_status read_values(const input *file, const trace *needed, masking wanted, host_buffer *buffer,
                        ndcl_array *elements, findings *found)
{
    const region part = region_of(needed);
    TRY(file->format->read(file, &part, buffer, elements));
    return file->format->decode ? file->format->decode(file, wanted, elements, found) : SUCCEEDED;
}

// Decodes a copy of the stored numbers, and keeps only which of them are missing.
static exit_status find_mask(const input *file, ndcl_array stored, host_buffer *copy, bool **mask)
{
    TRY(reserve_host_buffer(copy, bytes_of(stored)));
    stored.payload.host = memcpy(copy->data, stored.payload.host, bytes_of(stored));
    findings found = {0};
    const exit_status status = file->format->decode(file, MASK_ALL, &stored, &found);
    *mask = found.mask;
    if (status || found.mask || !found.missing) return status;

    *mask = calloc((size_t)ndcl_count(stored), sizeof **mask);
    if (!*mask) return OUT_OF_MEMORY();
    find_equal(&stored, exactly(NAN), *mask);
    return SUCCEEDED;
}

exit_status read_values_and_mask(const input *file, const trace *needed, masking wanted,
                                 host_buffer *buffer, ndcl_array *elements, findings *found)
{
    if (wanted == MASK_ALL || file->raw || !file->format->decode)
        return read_values(file, needed, wanted, buffer, elements, found);
    const region part = region_of(needed);
    TRY(file->format->read(file, &part, buffer, elements));
    host_buffer copy = {0};
    bool *mask = NULL;
    exit_status status = find_mask(file, *elements, &copy, &mask);
    free(copy.data);
    if (!status) status = file->format->decode(file, wanted, elements, found);
    found->mask = mask;
    return status;
}

exit_status upload_values(workpiece *work, ndcl_array elements, findings *found)
{
    TRY(checked(ndcl_upload(work->stream, ndcl_new(&work->owner), elements)));
    work->view = arrange_region(work->owner, &work->trace);
    if (found->missing) work->gaps = GAPS_POSSIBLE;
    work->out_of_range = found->out_of_range;
    if (is_integer((ndcl_type)elements.type) && !work->source->has_marker)
        work->unwritten = found->missing - found->out_of_range;
    work->mask = found->mask;
    found->mask = NULL;
    return SUCCEEDED;
}

exit_status convert_workpiece(workpiece *work, ndcl_type type)
{
    const bool had_nan = !is_integer((ndcl_type)work->view.type);
    if (work->stream && had_nan && is_integer(type) && work->gaps == GAPS_POSSIBLE && !work->mask)
        TRY(mask_equal(work, exactly(NAN)));
    drop_idle_mask(work);
    trace_values(&work->trace, VALUES_CONVERTED);
    TRY(copy_workpiece(work, type));
    return work->mask && !had_nan && !is_integer(type) ? fill_masked(work, exactly(NAN), false)
                                                       : SUCCEEDED;
}

// A computation takes every NaN for missing, and makes floats of integers of which any is.
static void promise_floats(workpiece *work)
{
    if (!is_integer((ndcl_type)work->view.type)) drop_mask(work);
    drop_idle_mask(work);
    if (!work->mask || work->promised) return;
    work->promised = ndcl_type_size((ndcl_type)work->view.type) <= 2 ? NDCL_F32 : NDCL_F64;
    trace_values(&work->trace, VALUES_CONVERTED);
}

exit_status make_gaps_nan(workpiece *work)
{
    promise_floats(work);
    const ndcl_type real = work->promised;
    work->promised = 0;
    return real ? convert_workpiece(work, real) : SUCCEEDED;
}

exit_status make_gaps_proxy(workpiece *work, exact_real proxy, bool must_differ, bool *is_placed)
{
    promise_floats(work);
    *is_placed = false;
    if (!work->mask) return SUCCEEDED;
    if (!isnan(proxy.nearest)) TRY(fill_masked(work, proxy, must_differ));
    *is_placed = !work->mask;
    return *is_placed ? SUCCEEDED : make_gaps_nan(work);
}

static exit_status mark_integers(output *out, const bool *mask, int64_t *marked)
{
    for (int64_t i = 0, count = mask ? ndcl_count(out->array) : 0; i < count; i++)
        *marked += mask[i];
    // A bool has no third value.
    if (out->array.type == NDCL_BOOL && !*marked) return SUCCEEDED;
    if (out->array.type == NDCL_BOOL) out->array.type = NDCL_I8;

    out->marker = unused_integer(&out->array, mask, out->source->marker);
    out->has_marker = !isnan(out->marker.nearest);
    if (!*marked) return SUCCEEDED;
    if (!out->has_marker)
        return FAIL(FAILED,
                    "the result uses every %s, so none can mark its missing values; cast to a "
                    "wider type",
                    ndcl_type_name((ndcl_type)out->array.type));
    put_marker(&out->array, mask, out->marker);
    return SUCCEEDED;
}

size_t result_bytes(const workpiece *work)
{
    const size_t bytes = bytes_of(work->view);
    return work->promised ? (size_t)ndcl_count(work->view) * sizeof(double) : bytes;
}

exit_status mark_result(workpiece *work, output *out, int64_t *marked)
{
    *marked = 0;
    if (!work->gaps || out->masking != MASK_ALL) return SUCCEEDED;
    TRY(move_mask(work, out->array, work->view, ndcl_count(out->array)));
    if (work->promised) {
        make_real(&out->array, work->promised);
        if (work->mask) put_marker(&out->array, work->mask, exactly(NAN));
    }
    if (is_integer((ndcl_type)out->array.type)) return mark_integers(out, work->mask, marked);
    out->has_marker = true;
    out->marker = exactly(NAN);
    out->missing_nans = work->promised ? NULL : work->mask;
    return SUCCEEDED;
}
