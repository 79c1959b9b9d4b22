// Evenly spaced values: arange and linspace.
#include "base/integers.h"
#include "base/sized.h"
#include "families/elementwise/create.h"
#include "view/scalar.h"

#include <inttypes.h>
#include <math.h>

// The arguments of MAP_RAMP.
enum { START, STEP, START_REST, STEP_REST, END, LAST, RAMP_INPUTS };

typedef struct {
    double start, step;
    double last;        // The last element is exactly this.
    double span, steps; // Their quotient is the step. They are set only if that underflows.
} float_ramp;

static ndcl_status run_ramp(op_call *call, const operand *target, operand inputs[RAMP_INPUTS])
{
    const int type = generated_type(target->view.type);
    inputs[END] = scalar_operand(NDCL_I64, &(int64_t){target->view.shape[0] - 1});
    return run_builtin(call, &(builtin_job){MAP_RAMP, type, type, inputs}, target);
}

// As a number of `type`, and what rounding to that took from it.
static ndcl_status split_number(const char *name, double value, int type, operand *rounded,
                                operand *rest)
{
    TRY(take_number(name, value, type, rounded));
    return take_number(name, value - (double)read_scalar(&rounded->view).real, type, rest);
}

static ndcl_status write_floats(op_call *call, const operand *target, float_ramp ramp)
{
    if (!is_inexact(target->view.type))
        return FAIL(NDCL_ERROR_TYPE,
                    "destination is %s, but the values are floats; only ndcl_copy casts that way",
                    describe_type(target->view.type)->name);

    const int type = generated_type(target->view.type);
    operand inputs[RAMP_INPUTS];
    TRY(split_number("start", ramp.start, type, &inputs[START], &inputs[START_REST]));
    TRY(take_number("the last value", ramp.last, type, &inputs[LAST]));
    TRY(split_number("the step", ramp.step, type, &inputs[STEP], &inputs[STEP_REST]));
    if (ramp.steps != 0 && type == NDCL_F64) {
        inputs[START_REST] = scalar_operand(type, &ramp.span);
        inputs[STEP_REST] = scalar_operand(type, &ramp.steps);
    }
    return run_ramp(call, target, inputs);
}

// Whatever the step, the arithmetic wraps to the right values if both ends fit.
static ndcl_status write_integers(op_call *call, const operand *target, long double start,
                                  long double step)
{
    const int type = target->view.type;
    const int64_t count = target->view.shape[0];
    scalar_value first = {start, 0}, last = {start + step * (long double)(count - 1), 0};
    if (type == NDCL_BOOL) return FAIL(NDCL_ERROR_TYPE, "destination is bool, which has no ranges");
    if (count && !(fit_value(&first, type) && fit_value(&last, type)))
        return FAIL(NDCL_ERROR_TYPE, "the values run from %.0Lf to %.0Lf, which do not fit %s",
                    first.real, last.real, describe_type(type)->name);

    const scalar_value values[RAMP_INPUTS] = {
        [START] = first, [STEP] = {step, 0}, [LAST] = count ? last : first};
    operand inputs[RAMP_INPUTS];
    for (int i = 0; i < RAMP_INPUTS; i++) {
        uint64_t bits[2];
        store_value(bits, values[i], type);
        inputs[i] = scalar_operand(type, bits);
    }
    return run_ramp(call, target, inputs);
}

static ndcl_status read_real(const char *name, const ndcl_array *scalar, long double *value)
{
    TRY(check_scalar(name, scalar));
    if (is_among(scalar->type, COMPLEXES)) return FAIL(NDCL_ERROR_TYPE, "%s is complex", name);
    *value = read_scalar(scalar).real;
    return isnan(*value) ? FAIL(NDCL_ERROR_ARGUMENT, "%s is nan, not finite", name) : NDCL_OK;
}

static ndcl_status read_bound(const char *name, const ndcl_array *scalar, long double *value)
{
    TRY(read_real(name, scalar, value));
    if (isfinite(*value)) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "%s is %Lg, not finite", name, *value);
}

// Floats round as they do in NumPy, which decides whether a value near `stop` is included. A step
// so long that the quotient underflows still leaves `start`.
static double count_float_steps(double span, double step)
{
    const double steps = span / step;
    return steps == 0 && span != 0 && !signbit(steps) ? 1 : steps;
}

static ndcl_status arange(op_call *call, const ndcl_array *destination, const ndcl_array *bounds)
{
    long double start, stop, step;
    TRY(read_bound("start", &bounds[0], &start));
    TRY(read_bound("stop", &bounds[1], &stop));
    TRY(read_real("step", &bounds[2], &step));
    if (step == 0) return FAIL(NDCL_ERROR_ARGUMENT, "step is 0");

    const bool ends_are_whole = !is_inexact(bounds[0].type) && !is_inexact(bounds[1].type);
    const bool is_whole = ends_are_whole && !is_inexact(bounds[2].type);
    const long double span = ends_are_whole ? stop - start : (double)stop - (double)start;
    const long double steps =
        is_whole ? span / step : count_float_steps((double)span, (double)step);
    if (isnan(steps) || steps >= 0x1p63L)
        return FAIL(NDCL_ERROR_SHAPE, "the range has %Lg values", steps);
    const int64_t count = steps > 0 ? (int64_t)ceill(steps) : 0;

    operand target;
    TRY(take_created(call, destination, is_whole ? NDCL_I64 : NDCL_F64, NDCL_SHAPE(count),
                     &target));
    if (is_whole && !is_inexact(target.view.type))
        return write_integers(call, &target, start, step);

    const double first = (double)start, spacing = count > 1 ? first + (double)step - first : 0;
    return write_floats(
        call, &target, (float_ramp){first, spacing, .last = first + (double)(count - 1) * spacing});
}

ndcl_status ndcl_arange(ndcl_stream *stream, ndcl_array destination, ndcl_array start,
                        ndcl_array stop, ndcl_array step)
{
    op_call call;
    return RUN_CALL(&call, stream, arange(&call, &destination, (ndcl_array[]){start, stop, step}));
}

static ndcl_status linspace(op_call *call, const ndcl_array *destination, double start, double stop,
                            int64_t count, const ndcl_linspace_options *given)
{
    ndcl_linspace_options options;
    operand target;
    TRY(READ_UNRESERVED(&options, given));
    if (count < 0) return FAIL(NDCL_ERROR_SHAPE, "count is %" PRId64 ", which is negative", count);
    TRY(take_created(call, destination, NDCL_F64, NDCL_SHAPE(count), &target));

    float_ramp ramp = {start, 0, .last = start};
    if (count > 1) {
        const double span = stop - start, steps = (double)(count - !options.excludes_stop);
        ramp.step = span / steps;
        ramp.last = start + (double)(count - 1) * ramp.step;
        if (ramp.step == 0 && span != 0)
            ramp = (float_ramp){start, 0, start + (double)(count - 1) / steps * span, span, steps};
        if (!options.excludes_stop) ramp.last = stop;
    }
    return write_floats(call, &target, ramp);
}

ndcl_status ndcl_linspace(ndcl_stream *stream, ndcl_array destination, double start, double stop,
                          int64_t count, const ndcl_linspace_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, linspace(&call, &destination, start, stop, count, options));
}
