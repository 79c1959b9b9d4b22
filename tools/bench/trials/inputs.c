#include "bench/trials/inputs.h"

#include "bench/random.h"

// Every element comes from a fraction of 2^32, through a function that keeps order. So one
// source of fractions gives each pattern to every kind of input.
typedef struct {
    pattern pattern;
    int64_t count;
    uint64_t seed, step;
} fractions;

// About 0.6, whose normal value lies on no round number that might be the edge of a bin.
static const uint32_t common_fraction = 0x999A0000U;

static fractions start_fractions(const trial *t, ndcl_shape shape, pattern arrangement)
{
    int64_t count = 1;
    for (int axis = 0; axis < shape.rank; axis++)
        count *= shape.length[axis];
    return (fractions){arrangement, count, .seed = (uint64_t)t->inputs,
                       .step = count ? UINT64_MAX / (uint64_t)count : 0};
}

static inline uint32_t draw(fractions *source, int64_t index)
{
    const uint32_t bits = (uint32_t)random_bits(&source->seed);
    if (source->pattern == RANDOM) return bits;
    if (source->pattern == ALREADY_SORTED) return (uint32_t)((uint64_t)index * source->step >> 32);
    if (source->pattern == FEW_VALUES) return (bits & 0xF0000000U) | 0x08000000U;
    return source->pattern == ALL_COLLIDE ? common_fraction | bits >> 16 : common_fraction;
}

// Interpolating between tabled quantiles is many times as fast as a logarithm for each element.
enum { PIECES = 1 << 13, PIECE_WIDTH = 1 << 19 };

static void table_quantiles(float *quantile)
{
    // Newton's method, outwards from the middle. The ends stand in for the infinities.
    double x = 0;
    for (int i = PIECES / 2; i >= 0; i--) {
        const double share = fmax(i, 0.05) / PIECES;
        for (int step = 0; step < 6; step++)
            x -= (erfc(-x / sqrt(2)) / 2 - share) / (0.3989422804014327 * exp(-x * x / 2));
        quantile[PIECES - i] = (float)-x;
        quantile[i] = (float)x;
    }
}

exit_status add_normal(trial *t, ndcl_shape shape, pattern arrangement)
{
    fractions source = start_fractions(t, shape, arrangement);
    float quantile[PIECES + 1], *values = host_memory(t, source.count, sizeof *values);
    if (!values) return FAILED;
    table_quantiles(quantile);
    for (int64_t i = 0; i < source.count; i++) {
        const uint32_t fraction = draw(&source, i), piece = fraction / PIECE_WIDTH;
        const double low = quantile[piece], high = quantile[piece + 1];
        values[i] = (float)(low + (high - low) * (fraction % PIECE_WIDTH) / PIECE_WIDTH);
    }
    return add_input(t, values, NDCL_F32, shape, (recipe){.pattern = arrangement});
}

exit_status add_integers(trial *t, ndcl_shape shape, int64_t below, pattern arrangement)
{
    fractions source =
        start_fractions(t, shape, arrangement == ALL_COLLIDE ? ALL_EQUAL : arrangement);
    int64_t *values = host_memory(t, source.count, sizeof *values);
    if (!values) return FAILED;
    for (int64_t i = 0; i < source.count; i++)
        values[i] = (int64_t)(draw(&source, i) * (uint64_t)below >> 32);
    return add_input(t, values, NDCL_I64, shape, (recipe){arrangement, .below = below});
}

exit_status add_mask(trial *t, ndcl_shape shape, double density, pattern arrangement)
{
    fractions source = start_fractions(t, shape, arrangement);
    bool *values = host_memory(t, source.count, sizeof *values);
    if (!values) return FAILED;
    const uint64_t least_true = (uint64_t)((1 - density) * 0x1p32);
    for (int64_t i = 0; i < source.count; i++)
        values[i] = draw(&source, i) >= least_true;
    return add_input(t, values, NDCL_BOOL, shape, (recipe){arrangement, .density = density});
}

exit_status add_input(trial *t, const void *elements, ndcl_type type, ndcl_shape shape, recipe how)
{
    if (t->inputs == MOST_ARRAYS) return FAIL(FAILED, "%s has too many inputs", t->name);
    const int next = t->inputs++;
    t->host[next] = elements;
    t->recipe[next] = how;
    const ndcl_array host = ndcl_host(elements, type, shape);
    return checked(ndcl_upload(t->stream, ndcl_new(&t->input[next]), host));
}

const char *pattern_name(pattern arrangement)
{
    static const char *const names[] = {[RANDOM] = "random",
                                        [ALL_EQUAL] = "equal",
                                        [ALREADY_SORTED] = "sorted",
                                        [FEW_VALUES] = "few",
                                        [ALL_COLLIDE] = "collide"};
    return names[arrangement];
}
