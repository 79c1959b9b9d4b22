// Random values. Each follows from its row-major index alone, so any layout gets the same ones.
#include "base/integers.h"
#include "families/copy/copy.h"
#include "families/elementwise/create.h"
#include "view/scalar.h"

// The arguments of MAP_UNIFORM. The other maps lack the last.
enum { SEED, SEQUENCE, POSITION, SHIFT, SCALE, TOP, DRAW_INPUTS };

enum { BLOCK_BYTES = 16 };

typedef struct {
    int map;
    ndcl_generator *generator;
    operand target;
    int computing;
    int per_block; // Values.
    operand inputs[DRAW_INPUTS];
} draw;

static ndcl_status begin_draw(op_call *call, draw *job, const ndcl_array *destination,
                              ndcl_shape shape, ndcl_generator *generator)
{
    TRY(check_pointer("generator", generator));
    const bool is_exact = job->map == MAP_INTEGERS;
    TRY(take_created(call, destination, is_exact ? NDCL_I64 : NDCL_F64, shape, &job->target));
    const int type = job->target.view.type;
    if (!is_among(type, is_exact ? EXACTS : FLOATS))
        return FAIL(NDCL_ERROR_TYPE, "destination is %s, but must be %s", describe_type(type)->name,
                    is_exact ? "bool or of an integer type" : "f16, f32 or f64");

    job->generator = generator;
    job->computing = is_exact ? drawn_integer_type(type) : generated_type(type);
    job->per_block = BLOCK_BYTES / describe_type(job->computing)->width;
    job->inputs[SEED] = scalar_operand(NDCL_U64, &generator->seed);
    job->inputs[SEQUENCE] = scalar_operand(NDCL_U64, &generator->sequence);
    return NDCL_OK;
}

// The generator's position after that many blocks of values. One of integers takes two of its own.
static uint64_t position_after(const draw *job, int64_t blocks)
{
    return job->generator->position + (uint64_t)blocks * (job->map == MAP_INTEGERS ? 2 : 1);
}

// Fills `count` blocks from the array's first element on. They are the draw's from block `first`.
static ndcl_status write_blocks(op_call *call, draw *job, operand array, int64_t first,
                                int64_t count)
{
    const int64_t offset = array.view.offset / job->per_block;
    array.view = (ndcl_array){NDCL_KIND_DEVICE, .type = TYPE_BLOCK, .rank = 1,
                              .shape = {count}, .strides = {1},     .offset = offset};
    const uint64_t position = position_after(job, first);
    job->inputs[POSITION] = scalar_operand(NDCL_U64, &position);
    return run_builtin(
        call, &(builtin_job){job->map, job->computing, TYPE_BLOCK, .inputs = job->inputs}, &array);
}

// Gives `*values` the shape of `target`, and fills it with the draw from block `first` on.
static ndcl_status draw_aside(op_call *call, draw *job, const operand *target, int64_t first,
                              operand *values)
{
    const int64_t blocks = divide_up(element_count(&target->view), job->per_block);
    TRY(take_temporary(call, job->computing, NDCL_SHAPE(blocks, job->per_block), values));
    TRY(write_blocks(call, job, *values, first, blocks));
    values->view = row_major(NDCL_KIND_DEVICE, job->computing, ndcl_shape_of(target->view));
    return NDCL_OK;
}

// Whether the elements are one aligned run, in row-major order.
static bool takes_blocks(const draw *job, const ndcl_array *flat)
{
    return flat->type == job->computing && flat->kind == NDCL_KIND_DEVICE &&
           flat->strides[0] == 1 && flat->offset % job->per_block == 0;
}

// What cannot be written in whole blocks goes through a temporary array.
static ndcl_status finish_draw(op_call *call, draw *job)
{
    const int64_t count = element_count(&job->target.view), whole = count / job->per_block;
    const operand flat = {ndcl_reshape(job->target.view, NDCL_SHAPE(count)), job->target.memory};
    operand rest = flat, values;
    if (!takes_blocks(job, &flat.view)) {
        TRY(draw_aside(call, job, &job->target, 0, &values));
        TRY(copy_operand(call, &job->target, &values));
    } else if (count % job->per_block == 0) {
        TRY(write_blocks(call, job, flat, 0, whole));
    } else {
        narrow_axis(&rest.view, 0, whole * job->per_block, count % job->per_block);
        TRY(draw_aside(call, job, &rest, whole, &values));
        TRY(copy_operand(call, &rest, &values));
        TRY(write_blocks(call, job, flat, 0, whole));
    }
    job->generator->position = position_after(job, divide_up(count, job->per_block));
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
    draw job = {.map = MAP_UNIFORM};
    ndcl_status status = begin_call(&call, stream);
    if (!status) status = begin_draw(&call, &job, &destination, shape, generator);
    if (!status) status = take_top(&job, low, high);
    if (!status) status = take_number("low", low, job.computing, &job.inputs[SHIFT]);
    if (!status) status = take_number("high - low", high - low, job.computing, &job.inputs[SCALE]);
    if (!status) status = finish_draw(&call, &job);
    return end_call(&call, __func__, status);
}

ndcl_status ndcl_normal(ndcl_stream *stream, ndcl_array destination, ndcl_shape shape,
                        ndcl_generator *generator, double mean, double deviation)
{
    op_call call;
    draw job = {.map = MAP_NORMAL};
    ndcl_status status = begin_call(&call, stream);
    if (!status && deviation < 0)
        status = FAIL(NDCL_ERROR_ARGUMENT, "deviation is %g, which is negative", deviation);
    if (!status) status = begin_draw(&call, &job, &destination, shape, generator);
    if (!status) status = take_number("mean", mean, job.computing, &job.inputs[SHIFT]);
    if (!status) status = take_number("deviation", deviation, job.computing, &job.inputs[SCALE]);
    if (!status) status = finish_draw(&call, &job);
    return end_call(&call, __func__, status);
}

// `high` need not fit the type, and may even be 2^64, so it is known by the integer before it.
static scalar_value integer_before(scalar_value value)
{
    if (value.is_integer) return integer_value(value.integer - 1, value.real <= 0);
    return value.real == 0x1p64 ? integer_value(UINT64_MAX, false) : value;
}

static bool is_below(scalar_value a, scalar_value b)
{
    if (!a.is_integer || !b.is_integer || (a.real < 0) != (b.real < 0)) return a.real < b.real;
    return a.integer < b.integer;
}

static ndcl_status take_range(draw *job, ndcl_array low, const ndcl_array *high)
{
    const int type = job->target.view.type;
    TRY(check_scalar("low", &low));
    TRY(check_scalar("high", high));
    TRY(convert_scalar("low", &low, type));
    const scalar_value first = read_scalar(&low), end = read_scalar(high);
    if (!is_below(first, end))
        return FAIL(NDCL_ERROR_ARGUMENT, "high is %s, which is not above low, %s",
                    format_value(end, INTEGER_DIGITS).text,
                    format_value(first, INTEGER_DIGITS).text);

    scalar_value last = integer_before(end);
    if (end.imaginary != 0 || !fit_value(&last, type))
        return FAIL(NDCL_ERROR_TYPE,
                    "high is %s, but must be an integer, at most one past %s's range",
                    format_value(end, INTEGER_DIGITS).text, describe_type(type)->name);
    job->inputs[SHIFT] = scalar_operand(job->computing, &first.integer);
    job->inputs[SCALE] =
        scalar_operand(job->computing, &(uint64_t){last.integer - first.integer + 1});
    return NDCL_OK;
}

ndcl_status ndcl_integers(ndcl_stream *stream, ndcl_array destination, ndcl_shape shape,
                          ndcl_generator *generator, ndcl_array low, ndcl_array high)
{
    op_call call;
    draw job = {.map = MAP_INTEGERS};
    ndcl_status status = begin_call(&call, stream);
    if (!status) status = begin_draw(&call, &job, &destination, shape, generator);
    if (!status) status = take_range(&job, low, &high);
    if (!status) status = finish_draw(&call, &job);
    return end_call(&call, __func__, status);
}
