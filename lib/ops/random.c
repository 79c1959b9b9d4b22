// Random values. Each follows from its row-major index alone, so any layout gets the same ones.
#include "base/integers.h"
#include "ops/create.h"
#include "view/scalar.h"

// The arguments of MAP_UNIFORM. MAP_NORMAL lacks the last.
enum { SEED, SEQUENCE, POSITION, SHIFT, SCALE, TOP, DRAW_INPUTS };

enum { BLOCK_BYTES = 16 };

typedef struct {
    ndcl_generator *generator;
    operand target;
    int computing;
    operand inputs[DRAW_INPUTS];
} draw;

static ndcl_status begin_draw(op_call *call, draw *job, const ndcl_array *destination,
                              ndcl_shape shape, ndcl_generator *generator)
{
    TRY(check_pointer("generator", generator));
    TRY(take_created(call, destination, NDCL_F64, shape, &job->target));
    const int type = job->target.view.type;
    if (!is_among(type, FLOATS))
        return FAIL(NDCL_ERROR_TYPE, "destination is %s, but must be f16, f32 or f64",
                    describe_type(type)->name);

    job->generator = generator;
    job->computing = generated_type(type);
    job->inputs[SEED] = scalar_operand(NDCL_U64, &generator->seed);
    job->inputs[SEQUENCE] = scalar_operand(NDCL_U64, &generator->sequence);
    job->inputs[POSITION] = scalar_operand(NDCL_U64, &generator->position);
    return NDCL_OK;
}

static ndcl_status finish_draw(op_call *call, const draw *job, int map)
{
    const int type = job->computing, per_block = BLOCK_BYTES / describe_type(type)->width;
    TRY(run_builtin(call, &(builtin_job){map, type, type, job->inputs}, &job->target));
    job->generator->position += (uint64_t)divide_up(element_count(&job->target.view), per_block);
    return NDCL_OK;
}

// Floats of one sign are in the order of their bits.
static void step_down(ndcl_array *scalar)
{
    const uint64_t sign = UINT64_C(1) << (8 * element_width(scalar) - 1);
    const uint64_t bits = (uint64_t)scalar->payload.opaque[0];
    scalar->payload.opaque[0] =
        (int64_t)(read_scalar(scalar).real > 0 ? bits - 1 : (bits | sign) + 1);
}

// Rounding could give `high` itself, so values are capped at the destination's last one before it.
static ndcl_status take_top(draw *job, double low, double high)
{
    operand bottom, *top = &job->inputs[TOP];
    TRY(take_number("low", low, job->target.view.type, &bottom));
    TRY(take_number("high", high, job->target.view.type, top));
    if (high < low) return FAIL(NDCL_ERROR_ARGUMENT, "high is %g, below low, %g", high, low);
    if (read_scalar(&top->view).real > read_scalar(&bottom.view).real) step_down(&top->view);
    return convert_scalar("high", &top->view, job->computing);
}

ndcl_status ndcl_uniform(ndcl_stream *stream, ndcl_array destination, ndcl_shape shape,
                         ndcl_generator *generator, double low, double high)
{
    op_call call;
    draw job;
    ndcl_status status = begin_call(&call, stream);
    if (!status) status = begin_draw(&call, &job, &destination, shape, generator);
    if (!status) status = take_top(&job, low, high);
    if (!status) status = take_number("low", low, job.computing, &job.inputs[SHIFT]);
    if (!status) status = take_number("high - low", high - low, job.computing, &job.inputs[SCALE]);
    if (!status) status = finish_draw(&call, &job, MAP_UNIFORM);
    return end_call(&call, __func__, status);
}

ndcl_status ndcl_normal(ndcl_stream *stream, ndcl_array destination, ndcl_shape shape,
                        ndcl_generator *generator, double mean, double deviation)
{
    op_call call;
    draw job;
    ndcl_status status = begin_call(&call, stream);
    if (!status && deviation < 0)
        status = FAIL(NDCL_ERROR_ARGUMENT, "deviation is %g, which is negative", deviation);
    if (!status) status = begin_draw(&call, &job, &destination, shape, generator);
    if (!status) status = take_number("mean", mean, job.computing, &job.inputs[SHIFT]);
    if (!status) status = take_number("deviation", deviation, job.computing, &job.inputs[SCALE]);
    if (!status) status = finish_draw(&call, &job, MAP_NORMAL);
    return end_call(&call, __func__, status);
}
