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
    double last;        // The last element is about this,
    bool ends_exactly;  // or exactly.
    double span, steps; // Their quotient is the step. They are set only if that underflows.
} float_ramp;

static ndcl_status run_ramp(op_call *call, const operand *target, operand inputs[RAMP_INPUTS],
                            bool ends_exactly)
{
    const int type = generated_type(target->view.type);
    const int64_t end = ends_exactly ? target->view.shape[0] - 1 : -1;
    inputs[END] = scalar_operand(NDCL_I64, &end);
    return run_builtin(call, &(builtin_job){MAP_RAMP, type, type, .inputs = inputs}, target);
}

// As a number of `type`, and what rounding to that took from it.
static ndcl_status split_number(const char *name, double value, int type, operand *rounded,
                                operand *rest)
{
    TRY(take_number(name, value, type, rounded));
    return take_number(name, value - read_scalar(&rounded->view).real, type, rest);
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
    return run_ramp(call, target, inputs, ramp.ends_exactly);
}

// Whatever the step, the arithmetic wraps to the right values if both ends fit.
static ndcl_status write_integers(op_call *call, const operand *target, scalar_value first,
                                  scalar_value step)
{
    const int type = target->view.type;
    const int64_t count = target->view.shape[0];
    // An estimate is enough to tell which of i64 and u64 surely holds the last value.
    scalar_value last = integer_value(first.integer + step.integer * (uint64_t)(count - 1),
                                      first.real + step.real * (double)(count - 1) < 0x1p62);
    if (type == NDCL_BOOL) return FAIL(NDCL_ERROR_TYPE, "destination is bool, which has no ranges");
    if (count && !(fit_value(&first, type) && fit_value(&last, type)))
        return FAIL(NDCL_ERROR_TYPE, "the values run from %s to %s, which do not fit %s",
                    format_value(first, INTEGER_DIGITS).text,
                    format_value(last, INTEGER_DIGITS).text, describe_type(type)->name);

    const uint64_t values[RAMP_INPUTS] = {
        [START] = first.integer, [STEP] = step.integer, [LAST] = last.integer};
    operand inputs[RAMP_INPUTS];
    for (int i = 0; i < RAMP_INPUTS; i++)
        inputs[i] = scalar_operand(type, &values[i]);
    return run_ramp(call, target, inputs, true);
}

static ndcl_status read_real(const char *name, const ndcl_array *scalar, bool may_be_infinite,
                             scalar_value *value)
{
    TRY(check_scalar(name, scalar));
    if (is_among(scalar->type, COMPLEXES)) return FAIL(NDCL_ERROR_TYPE, "%s is complex", name);
    *value = read_scalar(scalar);
    if (isnan(value->real)) return FAIL(NDCL_ERROR_ARGUMENT, "%s is nan, not finite", name);
    if (may_be_infinite || isfinite(value->real)) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "%s is %g, not finite", name, value->real);
}

// Subtracting the nearest doubles would lose a short span between large integers.
static double integer_span(scalar_value start, scalar_value stop)
{
    const double estimate = stop.real - start.real;
    if (fabs(estimate) > 0x1p64 - 0x1p13) return estimate;
    if (estimate < -0x1p62) return -(double)(start.integer - stop.integer);
    return integer_value(stop.integer - start.integer, estimate < 0x1p62).real;
}

// The span may need 65 bits, so its parts on each side of zero are divided apart.
static uint64_t count_integers(scalar_value low, scalar_value high, uint64_t step)
{
    const uint64_t below = low.real < 0 && high.real > 0 ? -low.integer : 0;
    const uint64_t above = high.integer - low.integer - below - 1;
    return below / step + above / step + (below % step >= step - above % step) + 1;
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
    scalar_value start, stop, step;
    TRY(read_real("start", &bounds[0], false, &start));
    TRY(read_real("stop", &bounds[1], false, &stop));
    TRY(read_real("step", &bounds[2], true, &step));
    if (step.real == 0) return FAIL(NDCL_ERROR_ARGUMENT, "step is 0");

    const bool ends_are_whole = !is_inexact(bounds[0].type) && !is_inexact(bounds[1].type);
    const bool is_whole = ends_are_whole && !is_inexact(bounds[2].type);
    const double span = ends_are_whole ? integer_span(start, stop) : stop.real - start.real;
    const double steps = count_float_steps(span, step.real);
    uint64_t length = steps <= 0 ? 0 : steps <= 0x1p63 ? (uint64_t)ceil(steps) : UINT64_MAX;
    if (is_whole && length && length < UINT64_MAX)
        length = span > 0 ? count_integers(start, stop, step.integer)
                          : count_integers(stop, start, -step.integer);
    if (length > INT64_MAX) return FAIL(NDCL_ERROR_SHAPE, "the range has %g values", steps);
    const int64_t count = (int64_t)length;

    operand target;
    TRY(take_created(call, destination, is_whole ? NDCL_I64 : NDCL_F64, NDCL_SHAPE(count),
                     &target));
    if (is_whole && !is_inexact(target.view.type))
        return write_integers(call, &target, start, step);

    const double first = start.real, spacing = count > 1 ? first + step.real - first : 0;
    const double last = first + (double)(count - 1) * spacing;
    return write_floats(call, &target, (float_ramp){first, spacing, last, .ends_exactly = true});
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
            ramp = (float_ramp){start, 0, start + (double)(count - 1) / steps * span, .span = span,
                                .steps = steps};
        if (!options.excludes_stop) ramp.last = stop;
    }
    ramp.ends_exactly = count <= 1 || !options.excludes_stop;
    return write_floats(call, &target, ramp);
}

ndcl_status ndcl_linspace(ndcl_stream *stream, ndcl_array destination, double start, double stop,
                          int64_t count, const ndcl_linspace_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, linspace(&call, &destination, start, stop, count, options));
}
