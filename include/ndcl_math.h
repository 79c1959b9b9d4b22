/*
 * Elementwise arithmetic, weighted sums, creating arrays on the device, and looking at them.
 * docs/elementwise.md is the manual.
 *
 *     ndcl_array x = {0}, y = {0};
 *     ndcl_status status = ndcl_linspace(s, ndcl_new_as(&x, NDCL_F32), 0, 1, 5, NULL);
 *     if (!status) status = ndcl_apply(s, ndcl_new(&y), NDCL_EXP, NDCL_ARGS(x), NULL);
 *     if (!status) status = ndcl_apply(s, y, NDCL_SUBTRACT, NDCL_ARGS(y, ndcl_real(1)), NULL);
 *     if (!status) status = ndcl_print(s, stdout, y);
 */
#ifndef NDCL_MATH_H
#define NDCL_MATH_H

#include <ndcl_kernel.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Elementwise functions ---------------------------------------------------------------- */

/** Each is NumPy's function of that name. No value is also a reduction, such as NDCL_MAX. */
typedef enum ndcl_function {
    NDCL_ADD = 101,
    NDCL_SUBTRACT = 102,
    NDCL_MULTIPLY = 103,
    NDCL_DIVIDE = 104,
    NDCL_FLOOR_DIVIDE = 105,
    NDCL_REMAINDER = 106,
    NDCL_FMOD = 107,
    NDCL_POWER = 108,
    NDCL_NEGATIVE = 109,
    NDCL_ABSOLUTE = 110,
    NDCL_SIGN = 111,
    NDCL_SQUARE = 112,

    NDCL_EQUAL = 113,
    NDCL_NOT_EQUAL = 114,
    NDCL_LESS = 115,
    NDCL_LESS_EQUAL = 116,
    NDCL_GREATER = 117,
    NDCL_GREATER_EQUAL = 118,

    NDCL_LOGICAL_AND = 119,
    NDCL_LOGICAL_OR = 120,
    NDCL_LOGICAL_XOR = 121,
    NDCL_LOGICAL_NOT = 122,

    NDCL_BITWISE_AND = 123,
    NDCL_BITWISE_OR = 124,
    NDCL_BITWISE_XOR = 125,
    NDCL_INVERT = 126,
    NDCL_LEFT_SHIFT = 127,
    NDCL_RIGHT_SHIFT = 128,

    NDCL_MINIMUM = 129,
    NDCL_MAXIMUM = 130,
    NDCL_FMIN = 131,
    NDCL_FMAX = 132,
    NDCL_CLIP = 133,  /**< Of x, low and high. */
    NDCL_WHERE = 134, /**< Of a condition, x and y. */

    NDCL_ISNAN = 135,
    NDCL_ISINF = 136,
    NDCL_ISFINITE = 137,
    NDCL_SIGNBIT = 138,
    NDCL_COPYSIGN = 139,
    NDCL_FLOOR = 140,
    NDCL_CEIL = 141,
    NDCL_TRUNC = 142,
    NDCL_RINT = 143,

    NDCL_SQRT = 144,
    NDCL_CBRT = 145,
    NDCL_HYPOT = 146,
    NDCL_EXP = 147,
    NDCL_EXP2 = 148,
    NDCL_EXPM1 = 149,
    NDCL_LOG = 150,
    NDCL_LOG2 = 151,
    NDCL_LOG10 = 152,
    NDCL_LOG1P = 153,

    NDCL_SIN = 154,
    NDCL_COS = 155,
    NDCL_TAN = 156,
    NDCL_ARCSIN = 157,
    NDCL_ARCCOS = 158,
    NDCL_ARCTAN = 159,
    NDCL_ARCTAN2 = 160,
    NDCL_SINH = 161,
    NDCL_COSH = 162,
    NDCL_TANH = 163,
    NDCL_ARCSINH = 164,
    NDCL_ARCCOSH = 165,
    NDCL_ARCTANH = 166,

    NDCL_REAL = 167,
    NDCL_IMAG = 168,
    NDCL_CONJ = 169,
    NDCL_ANGLE = 170,

    NDCL_POSITIVE = 171,
    NDCL_RECIPROCAL = 172,
    NDCL_ROUND = 173, /**< To whole numbers. Unlike NDCL_RINT, it leaves integers as they are. */
    NDCL_NEXTAFTER = 174,
    NDCL_LOGADDEXP = 175,
    NDCL_ERF = 176, /**< This and the next are SciPy's. */
    NDCL_ERFC = 177
} ndcl_function;

/** A name such as "add" or "floor_divide". Values run from NDCL_ADD; past the last this is null. */
NDCL_API const char *ndcl_function_name(ndcl_function function);

/** How many inputs it takes, or 0 if it is unknown. */
NDCL_API int ndcl_function_inputs(ndcl_function function);

/**
 * The type of its result, or NDCL_NO_TYPE if it refuses inputs of such types. Host arrays may
 * stand for the inputs, since only their types matter, and whether they are weak.
 */
NDCL_API ndcl_type ndcl_function_type(ndcl_function function, int count, const ndcl_array *inputs);

typedef struct ndcl_apply_options {
    size_t size;
    /** An ndcl_type to compute in. The inputs are converted to it, if `same_kind` allows. */
    int32_t type;
    int32_t reserved; /**< Zero. */
} ndcl_apply_options;

/**
 * The inputs are device arrays, host arrays or scalars, which are broadcast. A host array is
 * uploaded at each call, and may be reused as soon as that returns. `options` may be null.
 */
NDCL_API ndcl_status ndcl_apply(ndcl_stream *stream, ndcl_array destination, ndcl_function function,
                                int count, const ndcl_array *inputs,
                                const ndcl_apply_options *options);

/* ---- Weighted sums ------------------------------------------------------------------------ */

/*
 * `weights` is a host array of one axis, which may be reused as soon as the call returns. Its
 * elements are weak: f64 weights on f32 terms give f32.
 */

/** `weights[0] * terms[0] + weights[1] * terms[1] + ...`, in one launch for each seven terms. */
NDCL_API ndcl_status ndcl_weighted_sum(ndcl_stream *stream, ndcl_array destination, int count,
                                       const ndcl_array *terms, ndcl_array weights);

/** The same in one launch, for terms that lie along the first axis of `stack`. */
NDCL_API ndcl_status ndcl_weighted_sum_stacked(ndcl_stream *stream, ndcl_array destination,
                                               ndcl_array stack, ndcl_array weights);

/* ---- Creation ----------------------------------------------------------------------------- */

/** Sets every element to a scalar, which must be in the type's range. 2.0 is an integer here. */
NDCL_API ndcl_status ndcl_fill(ndcl_stream *stream, ndcl_array array, ndcl_array value);

/** As ndcl_allocate, with every element set. */
NDCL_API ndcl_status ndcl_zeros(ndcl_stream *stream, ndcl_array *result, ndcl_type type,
                                ndcl_shape shape);
NDCL_API ndcl_status ndcl_ones(ndcl_stream *stream, ndcl_array *result, ndcl_type type,
                               ndcl_shape shape);

/* These take their type from the destination. With ndcl_new it is f64, or i64 for whole ranges. */

/** The scalars `start`, `start + step`, ... that come before `stop`. */
NDCL_API ndcl_status ndcl_arange(ndcl_stream *stream, ndcl_array destination, ndcl_array start,
                                 ndcl_array stop, ndcl_array step);

typedef struct ndcl_linspace_options {
    size_t size;
    /** Nonzero ends one step before `stop`, as NumPy's `endpoint=False` does. */
    int32_t excludes_stop;
    int32_t reserved; /**< Zero. */
} ndcl_linspace_options;

/** `count` evenly spaced values from `start` to `stop`. `options` may be null. */
NDCL_API ndcl_status ndcl_linspace(ndcl_stream *stream, ndcl_array destination, double start,
                                   double stop, int64_t count,
                                   const ndcl_linspace_options *options);

/** Ones where the column less the row is `diagonal`, and zeros elsewhere. */
NDCL_API ndcl_status ndcl_eye(ndcl_stream *stream, ndcl_array destination, int64_t rows,
                              int64_t columns, int64_t diagonal);

/**
 * The state of Philox4x32-10: set `seed` and zero the rest. It alone decides the values, in
 * row-major order, whatever the layout or the device. A draw that succeeds advances `position`.
 */
typedef struct ndcl_generator {
    uint64_t seed;
    uint64_t sequence; /**< Those of one seed are independent: give each thread or rank its own. */
    uint64_t position; /**< Blocks drawn so far. A block is two f64 values, or four of f32. */
} ndcl_generator;

/** Floats from `low` up to, but never reaching, `high`. */
NDCL_API ndcl_status ndcl_uniform(ndcl_stream *stream, ndcl_array destination, ndcl_shape shape,
                                  ndcl_generator *generator, double low, double high);

/** Floats from the normal distribution with that mean and standard deviation. */
NDCL_API ndcl_status ndcl_normal(ndcl_stream *stream, ndcl_array destination, ndcl_shape shape,
                                 ndcl_generator *generator, double mean, double deviation);

/**
 * Integers from the scalar `low` up to, but never reaching, the scalar `high`. That may be one past
 * the type's range: for all of u64, it is ndcl_real(0x1p64). With ndcl_new the type is i64.
 */
NDCL_API ndcl_status ndcl_integers(ndcl_stream *stream, ndcl_array destination, ndcl_shape shape,
                                   ndcl_generator *generator, ndcl_array low, ndcl_array high);

/** The integers from 0 up to `count` in a random order, as i64. Every order is equally likely. */
NDCL_API ndcl_status ndcl_permutation(ndcl_stream *stream, ndcl_array destination, int64_t count,
                                      ndcl_generator *generator);

/* ---- Looking at arrays -------------------------------------------------------------------- */

/* These wait for the stream's earlier work. */

/**
 * Reads one element into `*value`, which is of `type` and must be able to hold it, as for
 * ndcl_fill. `index` has an entry for each axis, or is null if the array has just one element.
 */
NDCL_API ndcl_status ndcl_item(ndcl_stream *stream, void *value, ndcl_type type, ndcl_array array,
                               const int64_t *index);

/**
 * Writes a device or a host array as NumPy's `print` does. Of more than 1000 elements, only those
 * at the edges are downloaded and shown.
 */
NDCL_API ndcl_status ndcl_print(ndcl_stream *stream, FILE *file, ndcl_array array);

/**
 * The same text without its last newline. As with snprintf, it is cut to fit `capacity` bytes, and
 * `*length` is that of the whole text. `length` may be null, and so may `text` if `capacity` is 0.
 */
NDCL_API ndcl_status ndcl_format(ndcl_stream *stream, char *text, size_t capacity, size_t *length,
                                 ndcl_array array);

#ifdef __cplusplus
}
#endif

#endif
