#include "cli/run/gaps.h"

#include <math.h>
#include <ndcl_math.h>
#include <stdlib.h>

static bool has_mask(const workpiece *work)
{
    return work->mask.type == NDCL_BOOL;
}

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

exit_status upload_values(workpiece *work, ndcl_array elements, const findings *found)
{
    TRY(checked(ndcl_upload(work->stream, ndcl_new(&work->owner), elements)));
    work->view = arrange_region(work->owner, &work->trace);
    if (found->missing) work->gaps = GAPS_POSSIBLE;
    work->out_of_range = found->out_of_range;
    if (!found->mask) return SUCCEEDED;

    if (!work->source->has_marker) work->unwritten = found->missing - found->out_of_range;
    const ndcl_array mask = ndcl_host(found->mask, NDCL_BOOL, ndcl_shape_of(elements));
    TRY(checked(ndcl_upload(work->stream, ndcl_new(&work->mask_owner), mask)));
    work->mask = arrange_region(work->mask_owner, &work->trace);
    return SUCCEEDED;
}

exit_status move_mask(const step *s, workpiece *work)
{
    if (!has_mask(work)) return SUCCEEDED;
    workpiece moved = *work;
    moved.owner = work->mask_owner;
    moved.view = work->mask;
    TRY(s->apply(s, &moved));
    work->mask_owner = moved.owner;
    work->mask = moved.view;
    return SUCCEEDED;
}

exit_status convert_workpiece(workpiece *work, ndcl_type type)
{
    const bool loses_nan = is_integer(type) && !is_integer((ndcl_type)work->view.type);
    if (work->stream && loses_nan && work->gaps == GAPS_POSSIBLE) {
        TRY(checked(ndcl_apply(work->stream, ndcl_new(&work->mask_owner), NDCL_ISNAN,
                               NDCL_ARGS(work->view), NULL)));
        work->mask = work->mask_owner;
    }
    trace_values(&work->trace, VALUES_CONVERTED);
    TRY(copy_workpiece(work, type));
    if (is_integer(type) || !has_mask(work)) return SUCCEEDED;

    TRY(checked(ndcl_apply(work->stream, work->view, NDCL_WHERE,
                           NDCL_ARGS(work->mask, ndcl_real(NAN), work->view), NULL)));
    work->mask = (ndcl_array){0};
    return checked(ndcl_release(&work->mask_owner));
}

exit_status make_gaps_nan(workpiece *work)
{
    const ndcl_type type = (ndcl_type)work->view.type;
    if (!work->gaps || !is_integer(type)) return SUCCEEDED;
    const ndcl_type real = ndcl_type_size(type) <= 2 ? NDCL_F32 : NDCL_F64;
    if (!is_addressable(real, ndcl_shape_of(work->view)))
        return FAIL(FAILED, "the array's size overflows as %s", ndcl_type_name(real));
    return convert_workpiece(work, real);
}

static exit_status mark_integers(output *out, const bool *mask, int64_t *marked)
{
    for (int64_t i = 0, count = mask ? ndcl_count(out->array) : 0; i < count; i++)
        *marked += mask[i];
    // A bool has no third value.
    if (out->array.type == NDCL_BOOL && !*marked) return SUCCEEDED;
    if (out->array.type == NDCL_BOOL) out->array.type = NDCL_I8;

    out->marker = unused_integer(&out->array, mask, out->source->marker);
    out->has_marker = !isnan(out->marker);
    if (!*marked) return SUCCEEDED;
    if (!out->has_marker)
        return FAIL(FAILED,
                    "the result uses every %s, so none can mark its missing values; cast to a "
                    "wider type",
                    ndcl_type_name((ndcl_type)out->array.type));
    put_marker(&out->array, mask, out->marker);
    return SUCCEEDED;
}

exit_status mark_result(const workpiece *work, output *out, int64_t *marked)
{
    *marked = 0;
    if (!work->gaps || out->masking != MASK_ALL) return SUCCEEDED;
    if (!is_integer((ndcl_type)out->array.type)) {
        out->has_marker = true;
        out->marker = NAN;
        return SUCCEEDED;
    }
    if (!has_mask(work)) return mark_integers(out, NULL, marked);

    bool *mask = calloc((size_t)ndcl_count(out->array) + 1, sizeof *mask);
    if (!mask) return OUT_OF_MEMORY();
    exit_status status = checked(ndcl_download(
        work->stream, ndcl_host(mask, NDCL_BOOL, ndcl_shape_of(out->array)), work->mask));
    if (!status) status = mark_integers(out, mask, marked);
    free(mask);
    return status;
}
