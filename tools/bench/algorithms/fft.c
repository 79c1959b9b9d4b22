// Fourier transforms.
#include "bench/algorithms/algorithm.h"
#include "bench/random.h"

#include <ndcl_fft.h>
#include <ndcl_math.h>

enum { EVERY_AXIS = -1 };

// Evenly spread, since a transform's time does not depend on the values.
static exit_status make_signal(trial *t, ndcl_type type)
{
    int64_t parts = type == NDCL_C64 ? 2 : 1;
    for (int axis = 0; axis < t->shape.rank; axis++)
        parts *= t->shape.length[axis];
    float *values = host_memory(t, parts, sizeof *values);
    if (!values) return FAILED;
    uint64_t seed = 1;
    for (int64_t i = 0; i < parts; i++)
        values[i] = (float)(int32_t)random_bits(&seed) * 0x1p-31F;
    return add_input(t, values, type, t->shape, (recipe){RANDOM, 0, 0});
}

static exit_status make_complex(trial *t)
{
    return make_signal(t, NDCL_C64);
}

static exit_status make_real(trial *t)
{
    return make_signal(t, NDCL_F32);
}

static ndcl_axes axes_of(const trial *t)
{
    return t->axis == EVERY_AXIS ? NDCL_ALL_AXES : NDCL_AXES(t->axis);
}

static ndcl_status fft(trial *t)
{
    return ndcl_fft(t->stream, ndcl_new(&t->result[0]), t->input[0], axes_of(t), NULL);
}

static ndcl_status fft_by_own_program(trial *t)
{
    const ndcl_fft_options options = {sizeof options, .compiles_for_length = 1};
    return ndcl_fft(t->stream, ndcl_new(&t->result[0]), t->input[0], axes_of(t), &options);
}

static ndcl_status rfft(trial *t)
{
    return ndcl_rfft(t->stream, ndcl_new(&t->result[0]), t->input[0], axes_of(t), NULL);
}

typedef struct {
    double x, y;
} phasor;

static phasor times(phasor a, phasor b)
{
    return (phasor){a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// One point of the transform over the axes from `axis` on, by the definition. `turns` has each
// transformed axis's roots for that point.
// NOLINTNEXTLINE(misc-no-recursion)
static phasor sum_terms(const trial *t, const int64_t *point, phasor *const *turns, int axis,
                        int64_t place)
{
    const float *parts = t->host[0];
    if (axis == t->shape.rank)
        return t->input[0].type == NDCL_C64 ? (phasor){parts[2 * place], parts[2 * place + 1]}
                                            : (phasor){parts[place], 0};
    const int64_t length = t->shape.length[axis];
    if (!turns[axis]) return sum_terms(t, point, turns, axis + 1, place * length + point[axis]);
    phasor sum = {0, 0};
    for (int64_t n = 0; n < length; n++) {
        const phasor term =
            times(sum_terms(t, point, turns, axis + 1, place * length + n), turns[axis][n]);
        sum = (phasor){sum.x + term.x, sum.y + term.y};
    }
    return sum;
}

static exit_status check_point(trial *t, int sample)
{
    int64_t point[NDCL_MAX_RANK], terms = 1;
    phasor *turns[NDCL_MAX_RANK] = {0};
    for (int axis = 0; axis < t->shape.rank; axis++) {
        const int64_t length = t->shape.length[axis];
        point[axis] = sample_below(sample + 2 * axis * (sample > 1), t->result[0].shape[axis]);
        if (t->axis != EVERY_AXIS && t->axis != axis) continue;
        turns[axis] = host_memory(t, length, sizeof(phasor));
        if (!turns[axis]) return FAILED;
        for (int64_t n = 0; n < length; n++) {
            const double angle =
                -2 * acos(-1) * (double)(n * point[axis] % length) / (double)length;
            turns[axis][n] = (phasor){cos(angle), sin(angle)};
        }
        terms *= length;
    }
    float found[2];
    TRY(checked(ndcl_item(t->stream, found, NDCL_C64, t->result[0], point)));
    const phasor right = sum_terms(t, point, turns, 0, 0);
    if (hypot(found[0] - right.x, found[1] - right.y) <= 1e-5 * sqrt((double)terms))
        return SUCCEEDED;
    return WRONG(t, "sample", sample);
}

// A point of a transform over all axes reads the whole input, so one has to do.
static exit_status check_spectrum(trial *t)
{
    ndcl_shape shape = t->shape;
    if (t->input[0].type == NDCL_F32)
        shape.length[shape.rank - 1] = shape.length[shape.rank - 1] / 2 + 1;
    TRY(expect_result(t, 0, NDCL_C64, shape));
    for (int sample = t->axis == EVERY_AXIS ? SAMPLES - 1 : 0; sample < SAMPLES; sample++)
        TRY(check_point(t, sample));
    return SUCCEEDED;
}

const algorithm fft_algorithms[] = {
    {"fft.4096", make_complex, fft, check_spectrum, SHAPE(1 << 14, 4096), .axis = 1},
    {"fft.1000", make_complex, fft, check_spectrum, SHAPE(1 << 16, 1000), .axis = 1},
    {"fft.1000.fixed", make_complex, fft_by_own_program, check_spectrum, SHAPE(1 << 16, 1000),
     .axis = 1},
    {"fft.32768", make_complex, fft, check_spectrum, SHAPE(2048, 32768), .axis = 1},
    {"fft.prime", make_complex, fft, check_spectrum, SHAPE(1 << 14, 4099), .axis = 1},
    {"fft.columns", make_complex, fft, check_spectrum, SHAPE(1024, 1 << 16), .shrinks = 1},
    {"fft.plane", make_complex, fft, check_spectrum, SHAPE(8192, 8192), .axis = EVERY_AXIS},
    {"rfft.cube", make_real, rfft, check_spectrum, SHAPE(512, 512, 512), .axis = EVERY_AXIS},
    {0},
};
