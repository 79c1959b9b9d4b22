// A convolution as the inverse transform of the product of two spectra.
#include "base/integers.h"
#include "families/convolve/problem.h"
#include "families/elementwise/builtin.h"
#include "families/fft/factors.h"
#include "families/fft/lines.h"

#include <math.h>

// A product of spectra is a convolution that wraps round. It may wrap onto outputs that are not
// kept.
static int64_t padded_length(const convolution *job, int axis)
{
    const int64_t a = job->input[0].view.shape[axis], b = job->input[1].view.shape[axis];
    const int64_t last_kept = job->start[axis] + job->target.view.shape[axis];
    return find_fast_length(larger(larger(a, b), larger(last_kept, a + b - 1 - job->start[axis])));
}

// A real spectrum keeps only half of its last convolved axis.
static int last_axis(const convolution *job)
{
    return 31 - __builtin_clz(job->axes);
}

static bool is_real(const convolution *job)
{
    return !is_among(job->target.view.type, COMPLEXES);
}

static ndcl_shape spectrum_shape(const convolution *job, const operand *of)
{
    ndcl_shape shape = ndcl_shape_of(of->view);
    for (int axis = 0; axis < shape.rank; axis++) {
        if (has_axis(job->axes, axis)) shape.length[axis] = padded_length(job, axis);
    }
    if (is_real(job)) shape.length[last_axis(job)] = shape.length[last_axis(job)] / 2 + 1;
    return shape;
}

double cost_by_transforms(const convolution *job)
{
    // For each point and each bit of the length, and for all launches together.
    static const double bit_cost = 2, launch_cost = 1 << 22;
    const operand transformed[] = {job->input[0], job->input[1], job->target};
    double line = 1, lines = 0;
    for (int i = 0; i < COUNT_OF(transformed); i++) {
        double own = 1;
        for (int axis = 0; axis < job->target.view.rank; axis++)
            own *= has_axis(job->axes, axis) ? 1 : (double)transformed[i].view.shape[axis];
        lines += own;
    }
    for (int axis = 0; axis < job->target.view.rank; axis++)
        line *= has_axis(job->axes, axis) ? (double)padded_length(job, axis) : 1;
    return launch_cost + bit_cost * lines * line * log2(line);
}

static ndcl_status take_spectrum(op_call *call, const convolution *job, const operand *of,
                                 operand *spectrum)
{
    return take_temporary_like(call, complex_type(of->view.type), spectrum_shape(job, of),
                               job->target.view.strides, spectrum);
}

static ndcl_status transform_input(op_call *call, const convolution *job, int input,
                                   operand *spectrum)
{
    operand latest = job->input[input];
    TRY(take_spectrum(call, job, &latest, spectrum));
    for (int axis = last_axis(job); axis >= 0; axis--) {
        if (!has_axis(job->axes, axis)) continue;
        const axis_transform forward = {axis, padded_length(job, axis), .scale = 1,
                                        .conjugates_source =
                                            job->conjugates[input] && axis == last_axis(job)};
        TRY(transform_further(call, &forward, spectrum, &latest));
    }
    return NDCL_OK;
}

// The product takes the place of a spectrum that is not broadcast, if there is one.
static ndcl_status multiply_spectra(op_call *call, const convolution *job, operand spectra[2],
                                    operand *product)
{
    const ndcl_shape shape = spectrum_shape(job, &job->target);
    *product = spectra[!has_shape(&spectra[0].view, &shape)];
    if (!has_shape(&product->view, &shape)) TRY(take_spectrum(call, job, &job->target, product));
    for (int input = 0; input < 2; input++)
        spectra[input].view = ndcl_broadcast(spectra[input].view, shape);
    const int type = product->view.type;
    return run_builtin(call, &(builtin_job){NDCL_MULTIPLY, type, type, .inputs = spectra}, product);
}

ndcl_status convolve_by_transforms(op_call *call, const convolution *job)
{
    operand spectra[2], product;
    for (int input = 0; input < 2; input++)
        TRY(transform_input(call, job, input, &spectra[input]));
    TRY(multiply_spectra(call, job, spectra, &product));

    for (int axis = 0; axis <= last_axis(job); axis++) {
        if (!has_axis(job->axes, axis)) continue;
        const int64_t length = padded_length(job, axis);
        axis_transform inverse = {axis, length, .is_inverse = true, .scale = 1 / (double)length};
        if (axis == last_axis(job)) {
            inverse.is_mirrored = is_real(job);
            inverse.first_kept = job->start[axis];
            return transform_axis(call, &inverse, &job->target, &product);
        }
        TRY(transform_axis(call, &inverse, &product, &product));
        narrow_axis(&product.view, axis, job->start[axis], job->target.view.shape[axis]);
    }
    return NDCL_OK;
}
