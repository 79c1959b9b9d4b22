#include "bench/algorithms/typed.h"

#include "bench/half.h"
#include "bench/random.h"
#include "bench/workloads/catalogue.h"

#include <string.h>

// An input repeats this many values, so that it is quick to make and the host knows each element.
enum { PERIOD = 65521, HOST_READS = 1 << 22 };

// From 1 to 100, or for floats a sixteenth of that. Every type holds these exactly.
static double value_at(const trial *t, int input, int64_t index)
{
    const double whole =
        1 + (double)random_below(&(uint64_t){(uint64_t)(index % PERIOD * 2 + input)}, 100);
    return *ndcl_type_name(t->typed->types[input]) == 'f' ? whole / 16 : whole;
}

static void store_value(void *element, ndcl_type type, double value)
{
    const float single = (float)value;
    const int64_t whole = (int64_t)value;
    const uint16_t half = half_of(value);
    const void *from = type == NDCL_F64   ? (const void *)&value
                       : type == NDCL_F32 ? (const void *)&single
                       : type == NDCL_F16 ? (const void *)&half
                                          : &whole;
    memcpy(element, from, ndcl_type_size(type));
}

static exit_status read_result(const trial *t, int64_t index, double *value)
{
    const ndcl_array element = ndcl_select(ndcl_reshape(t->result[0], NDCL_SHAPE(-1)), 0, index);
    return checked(ndcl_item(t->stream, value, NDCL_F64, element, NULL));
}

static exit_status add_periodic(trial *t, int input)
{
    const ndcl_type type = t->typed->types[input];
    const size_t width = ndcl_type_size(type);
    char *period = host_memory(t, PERIOD, width);
    if (!period) return FAILED;
    for (int64_t i = 0; i < PERIOD; i++)
        store_value(period + (size_t)i * width, type, value_at(t, input, i));

    ndcl_shape shape = t->shape;
    for (int axis = 0; axis < shape.rank; axis++)
        if (t->typed->repeated[input] & AXIS(axis)) shape.length[axis] = 1;
    const int64_t count = count_elements(shape);
    ndcl_array *made = &t->input[t->inputs++], *source = &t->temporary[input];
    TRY(checked(
        ndcl_upload(t->stream, ndcl_new(source), ndcl_host(period, type, NDCL_SHAPE(PERIOD)))));
    TRY(checked(ndcl_allocate(t->stream, made, type, shape)));
    const ndcl_array flat = ndcl_reshape(*made, NDCL_SHAPE(count));
    const int64_t whole = count - count % PERIOD;
    TRY(checked(ndcl_copy(
        t->stream,
        ndcl_reshape(ndcl_slice(flat, 0, 0, whole, 1), NDCL_SHAPE(whole / PERIOD, PERIOD)),
        *source)));
    return checked(ndcl_copy(t->stream, ndcl_slice(flat, 0, whole, count, 1),
                             ndcl_slice(*source, 0, 0, count - whole, 1)));
}

static exit_status make_inputs(trial *t)
{
    TRY(add_periodic(t, 0));
    return t->typed->types[1] ? add_periodic(t, 1) : SUCCEEDED;
}

static ndcl_status call_typed(trial *t)
{
    const typed_work *work = t->typed;
    const ndcl_array result = ndcl_new(&t->result[0]);
    if (!work->function)
        return ndcl_reduce(t->stream, result, work->reduction, t->input[0], list_axes(work->axes),
                           NULL);
    const ndcl_array inputs[] = {t->input[0],
                                 work->types[1] ? t->input[1] : ndcl_real(work->scalar)};
    return ndcl_apply(t->stream, result, work->function, ndcl_function_inputs(work->function),
                      inputs, NULL);
}

// Where an element lies in an array that lacks the axes of `absent`, if `index` counts through
// those of `counted`.
static int64_t place_of(ndcl_shape shape, int64_t index, axis_set counted, axis_set absent)
{
    int64_t place = 0, stride = 1;
    for (int64_t axis = shape.rank - 1; axis >= 0; axis--) {
        const int64_t length = shape.length[axis];
        if (counted & ~absent & AXIS(axis)) place += index % length * stride;
        if (counted & AXIS(axis)) index /= length;
        if (~absent & AXIS(axis)) stride *= length;
    }
    return place;
}

static double right_function(const trial *t, int64_t index)
{
    const typed_work *work = t->typed;
    const double x = value_at(t, 0, place_of(t->shape, index, ~0U, work->repeated[0]));
    const double y = work->types[1]
                         ? value_at(t, 1, place_of(t->shape, index, ~0U, work->repeated[1]))
                         : work->scalar;
    switch (work->function) {
    case NDCL_ADD:
        return x + y;
    case NDCL_MULTIPLY:
        return x * y;
    case NDCL_DIVIDE:
        return x / y;
    case NDCL_MAXIMUM:
        return fmax(x, y);
    case NDCL_LESS:
        return x < y;
    case NDCL_POWER:
        return pow(x, y);
    case NDCL_EXP:
        return exp(x);
    case NDCL_SIN:
        return sin(x);
    default:
        return NAN;
    }
}

static double right_reduction(const trial *t, int64_t index, int64_t size)
{
    static double period[PERIOD];
    for (int64_t i = 0; i < PERIOD; i++)
        period[i] = value_at(t, 0, i);
    const axis_set axes = t->typed->axes;
    int last = (int)t->shape.rank - 1;
    while (!(axes & AXIS(last)))
        last--;
    const int64_t first = place_of(t->shape, index, ~axes, 0), run = t->shape.length[last];
    const int64_t step = place_of(t->shape, 1, AXIS(last), 0) % PERIOD;

    double sum = 0, most = 0;
    for (int64_t line = 0; line < size / run; line++) {
        int64_t place = (first + place_of(t->shape, line, axes & ~AXIS(last), 0)) % PERIOD;
        for (int64_t i = 0; i < run; i++, place += place + step < PERIOD ? step : step - PERIOD) {
            sum += period[place];
            most = period[place] > most ? period[place] : most;
        }
    }
    if (t->typed->reduction == NDCL_MAX) return most;
    return t->typed->reduction == NDCL_MEAN ? sum / (double)size : sum;
}

static exit_status check_typed(trial *t)
{
    const int64_t results = ndcl_count(t->result[0]), size = count_elements(t->shape) / results;
    const double tolerance = t->result[0].type == NDCL_F16 ? 1e-3 : 1e-5;
    for (int sample = 0; sample < SAMPLES && sample * size <= HOST_READS; sample++) {
        const int64_t index = sample_below(sample, results);
        double found;
        TRY(read_result(t, index, &found));
        if (!is_near(found,
                     t->typed->function ? right_function(t, index)
                                        : right_reduction(t, index, size),
                     tolerance))
            return WRONG(t, "element", index);
    }
    return SUCCEEDED;
}

#define TYPED(...)                                                                                 \
    make_inputs, call_typed, check_typed, .typed = &(const typed_work)                             \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

const algorithm typed_algorithms[] = {
    {"apply.bytes", TYPED(NDCL_MULTIPLY, .types = {NDCL_U8, NDCL_F32}), SHAPE(1 << 27)},
    {"apply.doubles", TYPED(NDCL_ADD, .types = {NDCL_F32, NDCL_F64}), SHAPE(1 << 26)},
    {"apply.small", TYPED(NDCL_ADD, .types = {NDCL_F32, NDCL_F32}), SHAPE(1000)},
    {"apply.outer", TYPED(NDCL_ADD, {NDCL_F32, NDCL_F32}, .repeated = {AXIS(1), AXIS(0)}),
     SHAPE(8192, 5001, 3)},
    {"apply.rows", TYPED(NDCL_ADD, {NDCL_F32, NDCL_F32}, .repeated = {0, AXIS(0)}),
     SHAPE(16384, 8191)},
    {"apply.channels", TYPED(NDCL_MULTIPLY, {NDCL_F32, NDCL_F32}, .repeated = {0, AXIS(0)}),
     SHAPE(1 << 25, 3)},
    {"apply.square", TYPED(NDCL_POWER, {NDCL_F32}, .scalar = 2), SHAPE(1 << 27)},
    {"apply.root", TYPED(NDCL_POWER, {NDCL_F32}, .scalar = 0.5), SHAPE(1 << 27)},
    {"apply.halves", TYPED(NDCL_EXP, .types = {NDCL_F16}), SHAPE(1 << 28)},
    {"apply.sine", TYPED(NDCL_SIN, .types = {NDCL_F64}), SHAPE(1 << 26)},
    {"reduce.bytes", TYPED(.types = {NDCL_U8}, .reduction = NDCL_SUM, .axes = AXIS(1)),
     SHAPE(1 << 17, 4097)},
    {"reduce.shorts", TYPED(.types = {NDCL_I16}, .reduction = NDCL_MAX, .axes = AXIS(1)),
     SHAPE(1 << 17, 2001)},
    {"reduce.pixels", TYPED(.types = {NDCL_U8}, .reduction = NDCL_MEAN, .axes = AXIS(1)),
     SHAPE(128, 2073600, 3)},
    {"reduce.planes", TYPED(.types = {NDCL_F32}, .reduction = NDCL_SUM, .axes = AXIS(0) | AXIS(2)),
     SHAPE(1024, 64, 3025)},
    {0},
};

algorithm typed_algorithm(const typed_work *work, ndcl_shape shape)
{
    algorithm made = typed_algorithms[0];
    made.typed = work;
    made.shape = shape;
    for (int axis = 1; axis < shape.rank; axis++)
        if (shape.length[axis] > shape.length[made.shrinks]) made.shrinks = axis;
    return made;
}

static ndcl_type draw_type(uint64_t *seed)
{
    static const ndcl_type types[] = {NDCL_U8,  NDCL_I16, NDCL_I32, NDCL_F16,
                                      NDCL_F32, NDCL_F32, NDCL_F64};
    return types[random_below(seed, COUNT_OF(types))];
}

ndcl_shape draw_map(uint64_t *seed, typed_work *work)
{
    static const ndcl_function functions[] = {NDCL_ADD, NDCL_MAXIMUM, NDCL_LESS, NDCL_MULTIPLY,
                                              NDCL_DIVIDE};
    *work = (typed_work){.types[0] = draw_type(seed)};
    work->types[1] = random_below(seed, 2) ? work->types[0] : draw_type(seed);
    // A product of two bytes would wrap.
    const bool are_bytes = work->types[0] == NDCL_U8 && work->types[1] == NDCL_U8;
    work->function = functions[random_below(seed, are_bytes ? 3 : COUNT_OF(functions))];
    const ndcl_shape shape = random_shape(seed, work->types[0], 2, 1);
    if (random_below(seed, 3)) work->repeated[1] = (axis_set)random_below(seed, AXIS(shape.rank));
    if (!random_below(seed, 4))
        work->repeated[0] = (axis_set)random_below(seed, AXIS(shape.rank)) & ~work->repeated[1];
    return shape;
}

ndcl_shape draw_reduction(uint64_t *seed, typed_work *work)
{
    static const ndcl_reduction reductions[] = {NDCL_MAX, NDCL_MEAN, NDCL_SUM};
    *work = (typed_work){.types[0] = draw_type(seed)};
    // A sum of f16 would overflow.
    work->reduction = reductions[random_below(seed, work->types[0] == NDCL_F16 ? 2 : 3)];
    const ndcl_shape shape = random_shape(seed, work->types[0], 2, 1);
    work->axes = 1 + (axis_set)random_below(seed, AXIS(shape.rank) - 1);
    return shape;
}
