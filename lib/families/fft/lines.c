#include "families/fft/lines.h"

#include "families/fft/factors.h"
#include "families/fft/plan.h"
#include "families/fft/roots.h"

// Indexed by TARGET and SOURCE. Null where the job weighs nothing.
typedef struct {
    const buffer *of[2];
} weight_tables;

// Complex, and laid out like `model`, but with lines of that length.
static ndcl_status take_lines(op_call *call, const operand *model, int axis, int64_t length,
                              operand *lines)
{
    ndcl_shape shape = ndcl_shape_of(model->view);
    shape.length[axis] = length;
    return take_temporary_like(call, complex_type(model->view.type), shape, model->view.strides,
                               lines);
}

static ndcl_status run_sweeps(op_call *call, const line_transform *job, const operand *target,
                              const operand *source, weight_tables weights)
{
    const device_traits *traits = traits_of(call->stream);
    const sweep_list sweeps = plan_sweeps(job, &target->view, &source->view, traits);
    const bool holds_lines = is_among(target->view.type, COMPLEXES) &&
                             target->view.shape[job->axis] == job->length &&
                             !operands_overlap(target, source);
    operand scratch;
    const operand *between = holds_lines || sweeps.count == 1 ? target : &scratch;
    if (between == &scratch) TRY(take_lines(call, target, job->axis, job->length, &scratch));

    for (int sweep = 0; sweep < sweeps.count; sweep++) {
        const operand *from = sweep ? between : source,
                      *to = sweep < sweeps.count - 1 ? between : target;
        launch_plan plan;
        buffer *roots;
        TRY(plan_sweep(&plan, job, &sweeps, sweep, &to->view, &from->view, traits));
        if (to->memory == from->memory) PARAMETERS(fft_parameters, &plan)->streaming = false;
        TRY(take_roots(call, job->type, sweeps.length[sweep], &roots));
        TRY(add_step(call, &plan,
                     (buffer_list){{to->memory, from->memory, roots, weights.of[TARGET],
                                    weights.of[SOURCE]}}));
    }
    return NDCL_OK;
}

typedef struct {
    operand chirp, filter, spectrum; // The last is the filter's, divided by its length.
} chirp_tables;

static ndcl_status make_chirp(op_call *call, const line_transform *job, int64_t padded,
                              chirp_tables *tables)
{
    const int type = complex_type(job->type);
    TRY(take_temporary(call, type, NDCL_SHAPE(padded), &tables->chirp));
    TRY(take_temporary(call, type, NDCL_SHAPE(padded), &tables->filter));
    TRY(take_temporary(call, type, NDCL_SHAPE(padded), &tables->spectrum));
    launch_plan plan;
    plan_chirp(&plan, job->type, job->length, padded, traits_of(call->stream));
    TRY(add_step(call, &plan, (buffer_list){{tables->chirp.memory, tables->filter.memory}}));
    const line_transform forward = {job->type, .length = padded, .scale = 1 / (double)padded};
    return run_sweeps(call, &forward, &tables->spectrum, &tables->filter, (weight_tables){0});
}

// Bluestein: with c the chirp, the transform of x is c times the convolution of c * x with the
// filter. That takes two transforms of any length from twice as long, and the second, an inverse,
// is a forward one between conjugates.
static ndcl_status run_bluestein(op_call *call, const line_transform *job, const operand *target,
                                 const operand *source)
{
    // The chirp needs the squares of the indices, in 64 bits.
    if (job->length > UINT32_MAX)
        return FAIL(NDCL_ERROR_UNSUPPORTED,
                    "a length from 2^32 on must have no prime factor above %d", LARGEST_RADIX);
    const int64_t padded = swept_length(job->length);
    chirp_tables tables;
    operand spectra, cropped = *source;
    TRY(make_chirp(call, job, padded, &tables));
    TRY(take_lines(call, target, job->axis, padded, &spectra));
    if (cropped.view.shape[job->axis] > job->length) cropped.view.shape[job->axis] = job->length;

    line_transform there = *job, back = *job;
    there.length = back.length = padded;
    there.first_kept = back.mirrored_length = 0;
    there.scale = 1;
    there.is_weighed[SOURCE] = there.is_weighed[TARGET] = there.conjugates[TARGET] = true;
    TRY(run_sweeps(
        call, &there, &spectra, &cropped,
        (weight_tables){{[TARGET] = tables.spectrum.memory, [SOURCE] = tables.chirp.memory}}));
    back.conjugates[SOURCE] = false;
    back.conjugates[TARGET] = !job->conjugates[TARGET];
    back.is_weighed[TARGET] = true;
    return run_sweeps(call, &back, target, &spectra,
                      (weight_tables){{[TARGET] = tables.filter.memory}});
}

// An inverse transform is a forward one between conjugates.
ndcl_status transform_axis(op_call *call, const axis_transform *job, const operand *target,
                           const operand *source)
{
    const line_transform forward = {
        .type = real_part_type(target->view.type),
        .axis = job->axis,
        .length = job->length,
        .first_kept = job->first_kept,
        .mirrored_length = job->is_mirrored ? job->length : 0,
        .scale = job->scale,
        .conjugates =
            {[TARGET] = job->is_inverse, [SOURCE] = job->is_inverse != job->conjugates_source},
        .fixed_length =
            job->wants_own_program && job->length <= INT32_MAX ? (uint32_t)job->length : 0,
    };
    TRY(add_idle_step(call, fft_signature(forward.type, 0)));
    if (forward.fixed_length)
        TRY(add_idle_step(call, fft_signature(forward.type, forward.fixed_length)));
    if (!element_count(&target->view)) return NDCL_OK;

    return is_smooth(job->length) ? run_sweeps(call, &forward, target, source, (weight_tables){0})
                                  : run_bluestein(call, &forward, target, source);
}

ndcl_status transform_further(op_call *call, const axis_transform *job, const operand *spectrum,
                              operand *latest)
{
    operand part = *spectrum;
    for (int axis = 0; axis < part.view.rank; axis++) {
        if (axis != job->axis) part.view.shape[axis] = latest->view.shape[axis];
    }
    TRY(transform_axis(call, job, &part, latest));
    *latest = part;
    return NDCL_OK;
}
