#include "support/families/functions.h"

#include "support/dice.h"
#include "support/harness.h"

#include <complex.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

__extension__ typedef __int128 wide;

static const long double awkward_floats[] = {0,    -0.0L,  1,     -1,   2,        -3,
                                             0.1L, 0.5L,   -0.5L, 1.5L, 2.5L,     1e-3L,
                                             100,  -7.25L, 60000, NAN,  INFINITY, -INFINITY};
enum { AWKWARD = LENGTH_OF(awkward_floats), FINITE = AWKWARD - 3, ORDINARY = 500, EXTREME = 200 };
enum { FUNCTIONS = NDCL_ERFC + 1 };

static number awkward_number(ndcl_type type, int64_t index, int64_t imaginary)
{
    const int bits = 8 * (int)ndcl_type_size(type);
    const long double half = ldexpl(1, bits - 1);
    const long double integers[AWKWARD] = {0,     1,        -1,       2,    -2,    3,
                                           -3,    7,        -7,       63,   64,    65,
                                           -half, 1 - half, half - 1, bits, -bits, bits - 1};
    if (holds_integers(type)) return (number){integers[index], .is_integer = true};
    return (number){awkward_floats[index], awkward_floats[imaginary], false};
}

static number ordinary_number(ndcl_type type)
{
    if (type == NDCL_BOOL) return (number){.real = one_in(2)};
    if (holds_integers(type))
        return (number){(long double)((int64_t)roll_bits() >> roll(0, 63)), .is_integer = true};
    const long double size = ldexpl(1e-6L, (int)roll(-8, 4));
    return (number){size * (long double)roll(-1000000, 1000000),
                    size * (long double)roll(-1000000, 1000000), false};
}

// Parts at the ends of the range, beside a branch point, and where exp overflows but a product of
// it need not.
static long double extreme_part(ndcl_type type)
{
    const long double most = uses_doubles(type) ? DBL_MAX : FLT_MAX;
    const long double parts[] = {0.99L * most, 4 * sqrtl(most),    1 / sqrtl(most) / 1024,
                                 8 / most,     logl(most) + 0.75L, 1,
                                 1 + 0x1p-20L, 0x1p-20L,           0};
    return (one_in(2) ? 1 : -1) * parts[roll(0, LENGTH_OF(parts) - 1)];
}

trial make_trial(ndcl_stream *stream, ndcl_type type)
{
    const int64_t extremes = kind_letter(type) == 'c' ? EXTREME : 0;
    trial inputs = {type, AWKWARD * AWKWARD + ORDINARY + extremes, {0}, {{0}}};
    for (int n = 0; n < 3; n++) {
        inputs.elements[n] = allocate_items(inputs.count, ndcl_type_size(type));
        for (int64_t i = 0; i < inputs.count; i++) {
            const int64_t choices[] = {i / AWKWARD, i % AWKWARD, roll(0, AWKWARD - 1)};
            // The first input also has each pair of them as its two parts.
            const int64_t imaginary = n == 0 ? i % AWKWARD : roll(0, FINITE - 1);
            store_number(type, inputs.elements[n], i,
                         i / AWKWARD < AWKWARD ? awkward_number(type, choices[n], imaginary)
                                               : ordinary_number(type));
        }
        for (int64_t i = inputs.count - extremes; n == 0 && i < inputs.count; i++)
            store_number(type, inputs.elements[n], i,
                         (number){extreme_part(type), extreme_part(type), false});
        const ndcl_array host = ndcl_host(inputs.elements[n], type, NDCL_SHAPE(inputs.count));
        expect_ok(ndcl_upload(stream, ndcl_new(&inputs.arrays[n]), host));
    }
    return inputs;
}

void free_trial(trial *inputs)
{
    for (int n = 0; n < 3; n++) {
        free(inputs->elements[n]);
        expect_ok(ndcl_release(&inputs->arrays[n]));
    }
}

static wide floored(wide x, wide y)
{
    const wide quotient = x / y;
    return (y > 0 ? quotient * y > x : quotient * y < x) ? quotient - 1 : quotient;
}

static uint64_t wrapped_product(wide x, wide y)
{
    return (uint64_t)x * (uint64_t)y;
}

static uint64_t integer_power(wide x, wide y)
{
    if (y < 0 && x != 1 && x != -1) return 0;
    uint64_t product = 1;
    for (int bit = 63; bit >= 0; bit--)
        product *= product * (y >> bit & 1 ? (uint64_t)x : 1);
    return product;
}

// Before it is wrapped to the type's width.
static wide of_integers(ndcl_function function, wide x, wide y, ndcl_type type)
{
    const bool shifts = y >= 0 && y < (wide)8 * ndcl_type_size(type);
    switch (function) {
    case NDCL_ADD:
        return x + y;
    case NDCL_SUBTRACT:
        return x - y;
    case NDCL_MULTIPLY:
        return wrapped_product(x, y);
    case NDCL_SQUARE:
        return wrapped_product(x, x);
    case NDCL_FLOOR_DIVIDE:
        return y ? floored(x, y) : 0;
    case NDCL_REMAINDER:
        return y ? x - floored(x, y) * y : 0;
    case NDCL_FMOD:
        return y ? x % y : 0;
    case NDCL_POWER:
        return integer_power(x, y);
    case NDCL_NEGATIVE:
        return -x;
    case NDCL_ABSOLUTE:
        return x < 0 ? -x : x;
    case NDCL_SIGN:
        return x < 0 ? -1 : x != 0;
    case NDCL_RECIPROCAL:
        return x ? 1 / x : 0;
    case NDCL_BITWISE_AND:
        return x & y;
    case NDCL_BITWISE_OR:
        return x | y;
    case NDCL_BITWISE_XOR:
        return x ^ y;
    case NDCL_INVERT:
        return type == NDCL_BOOL ? !x : ~x;
    case NDCL_LEFT_SHIFT:
        return shifts ? x * ((wide)1 << y) : 0;
    case NDCL_RIGHT_SHIFT:
        return floored(x, (wide)1 << (shifts ? y : 64));
    case NDCL_IMAG:
        return 0;
    default:
        return x;
    }
}

static long double (*const of_one_float[FUNCTIONS])(long double) = {
    [NDCL_ABSOLUTE] = fabsl, [NDCL_FLOOR] = floorl,   [NDCL_CEIL] = ceill,
    [NDCL_TRUNC] = truncl,   [NDCL_RINT] = rintl,     [NDCL_SQRT] = sqrtl,
    [NDCL_CBRT] = cbrtl,     [NDCL_EXP] = expl,       [NDCL_EXP2] = exp2l,
    [NDCL_EXPM1] = expm1l,   [NDCL_LOG] = logl,       [NDCL_LOG2] = log2l,
    [NDCL_LOG10] = log10l,   [NDCL_LOG1P] = log1pl,   [NDCL_SIN] = sinl,
    [NDCL_COS] = cosl,       [NDCL_TAN] = tanl,       [NDCL_ARCSIN] = asinl,
    [NDCL_ARCCOS] = acosl,   [NDCL_ARCTAN] = atanl,   [NDCL_SINH] = sinhl,
    [NDCL_COSH] = coshl,     [NDCL_TANH] = tanhl,     [NDCL_ARCSINH] = asinhl,
    [NDCL_ARCCOSH] = acoshl, [NDCL_ARCTANH] = atanhl, [NDCL_ROUND] = rintl,
    [NDCL_ERF] = erfl,       [NDCL_ERFC] = erfcl,
};

static long double (*const of_two_floats[FUNCTIONS])(long double, long double) = {
    [NDCL_FMOD] = fmodl,   [NDCL_POWER] = powl,     [NDCL_COPYSIGN] = copysignl,
    [NDCL_HYPOT] = hypotl, [NDCL_ARCTAN2] = atan2l,
};

static long double of_floats(ndcl_function function, long double x, long double y)
{
    if (of_one_float[function]) return of_one_float[function](x);
    if (of_two_floats[function]) return of_two_floats[function](x, y);
    const long double rest = fmodl(x, y);
    switch (function) {
    case NDCL_ADD:
        return x + y;
    case NDCL_SUBTRACT:
        return x - y;
    case NDCL_MULTIPLY:
        return x * y;
    case NDCL_SQUARE:
        return x * x;
    case NDCL_DIVIDE:
        return x / y;
    case NDCL_FLOOR_DIVIDE:
        if (isinf(x) && y != 0) return NAN;
        return isinf(y) && rest * y < 0 ? -1 : floorl(x / y);
    case NDCL_REMAINDER:
        return rest == 0 ? copysignl(0, y) : rest + (rest * y < 0 ? y : 0);
    case NDCL_NEGATIVE:
        return -x;
    case NDCL_SIGN:
        return x == 0 || isnan(x) ? fabsl(x) : copysignl(1, x);
    case NDCL_IMAG:
        return 0;
    case NDCL_ANGLE:
        return atan2l(0, x);
    case NDCL_RECIPROCAL:
        return 1 / x;
    case NDCL_LOGADDEXP:
        if (isnan(x) || isnan(y)) return NAN;
        if (isinf(x) && x == y) return x;
        return fmaxl(x, y) + log1pl(expl(fminl(x, y) - fmaxl(x, y)));
    default:
        return x;
    }
}

static long double next_in(ndcl_type type, long double x, long double y)
{
    if (type == NDCL_F64) return nextafter((double)x, (double)y);
    if (type == NDCL_F32) return nextafterf((float)x, (float)y);
    if (isnan(x) || isnan(y) || x == y) return isnan(x) ? x : y;
    if (isinf(x)) return copysignl(65504, x);
    // Of the two sides of a power of two, the steps are those of the side that is entered.
    const int exponent = ilogbl(nextafterl(x, y));
    return copysignl(x + copysignl(ldexpl(1, exponent < -14 ? -24 : exponent - 10), y - x),
                     x == 0 ? y : x);
}

// Arithmetic with I would lose the signs of zeros.
static long double complex complex_of(long double real, long double imaginary)
{
    const union {
        long double parts[2];
        long double complex whole;
    } z = {{real, imaginary}};
    return z.whole;
}

static long double complex complex_exp2(long double complex z)
{
    return cexpl(z * logl(2));
}

static long double complex complex_expm1(long double complex z)
{
    const long double x = creall(z), y = cimagl(z);
    if (!(cabsl(z) < 1) || z == 0) return cexpl(z) - 1;
    return complex_of(expm1l(x) * cosl(y) - 2 * powl(sinl(y / 2), 2), expl(x) * sinl(y));
}

static long double complex complex_log2(long double complex z)
{
    return clogl(z) / logl(2);
}

static long double complex complex_log10(long double complex z)
{
    return clogl(z) / logl(10);
}

static long double complex complex_log1p(long double complex z)
{
    if (!(cabsl(z) < 0.25L)) return clogl(z + 1);
    return complex_of(2 * creall(catanhl(z / (z + 2))), cargl(z + 1));
}

// These follow Annex G of the C standard, for infinities and NaN too.
static long double complex (*const of_one_complex[FUNCTIONS])(long double complex) = {
    [NDCL_SQRT] = csqrtl,         [NDCL_EXP] = cexpl,           [NDCL_EXP2] = complex_exp2,
    [NDCL_EXPM1] = complex_expm1, [NDCL_LOG] = clogl,           [NDCL_LOG2] = complex_log2,
    [NDCL_LOG10] = complex_log10, [NDCL_LOG1P] = complex_log1p, [NDCL_SIN] = csinl,
    [NDCL_COS] = ccosl,           [NDCL_TAN] = ctanl,           [NDCL_ARCSIN] = casinl,
    [NDCL_ARCCOS] = cacosl,       [NDCL_ARCTAN] = catanl,       [NDCL_SINH] = csinhl,
    [NDCL_COSH] = ccoshl,         [NDCL_TANH] = ctanhl,         [NDCL_ARCSINH] = casinhl,
    [NDCL_ARCCOSH] = cacoshl,     [NDCL_ARCTANH] = catanhl,
};

static long double complex of_complexes(ndcl_function function, long double complex x,
                                        long double complex y)
{
    if (of_one_complex[function]) return of_one_complex[function](x);
    switch (function) {
    case NDCL_ADD:
        return x + y;
    case NDCL_SUBTRACT:
        return x - y;
    case NDCL_MULTIPLY:
        return x * y;
    case NDCL_SQUARE:
        return x * x;
    case NDCL_DIVIDE:
        return x / y;
    case NDCL_POWER:
        return y == 0 ? 1 : cpowl(x, y);
    case NDCL_NEGATIVE:
        return -x;
    case NDCL_ABSOLUTE:
        return cabsl(x);
    case NDCL_SIGN:
        return x == 0 ? 0 : x / cabsl(x);
    case NDCL_POSITIVE:
        return x;
    case NDCL_RECIPROCAL:
        return complex_of(creall(x) / powl(cabsl(x), 2), -cimagl(x) / powl(cabsl(x), 2));
    case NDCL_RINT:
    case NDCL_ROUND:
        return complex_of(rintl(creall(x)), rintl(cimagl(x)));
    case NDCL_REAL:
        return creall(x);
    case NDCL_IMAG:
        return cimagl(x);
    case NDCL_CONJ:
        return conjl(x);
    default:
        return cargl(x);
    }
}

static bool has_nan(number x)
{
    return isnan(x.real) || isnan(x.imaginary);
}

static bool has_infinity(number x)
{
    return isinf(x.real) || isinf(x.imaginary);
}

static bool precedes(number x, number y)
{
    if (has_nan(x) || has_nan(y)) return false;
    return x.real == y.real ? x.imaginary < y.imaginary : x.real < y.real;
}

static bool is_true(number x)
{
    return x.real != 0 || x.imaginary != 0;
}

// -1 for a function that does not give a truth.
static int truth_of(ndcl_function function, number x, number y)
{
    const bool are_equal = x.real == y.real && x.imaginary == y.imaginary;
    switch (function) {
    case NDCL_EQUAL:
        return are_equal;
    case NDCL_NOT_EQUAL:
        return !are_equal;
    case NDCL_LESS:
        return precedes(x, y);
    case NDCL_LESS_EQUAL:
        return precedes(x, y) || are_equal;
    case NDCL_GREATER:
        return precedes(y, x);
    case NDCL_GREATER_EQUAL:
        return precedes(y, x) || are_equal;
    case NDCL_LOGICAL_AND:
        return is_true(x) && is_true(y);
    case NDCL_LOGICAL_OR:
        return is_true(x) || is_true(y);
    case NDCL_LOGICAL_XOR:
        return is_true(x) != is_true(y);
    case NDCL_LOGICAL_NOT:
        return !is_true(x);
    case NDCL_ISNAN:
        return has_nan(x);
    case NDCL_ISINF:
        return has_infinity(x);
    case NDCL_ISFINITE:
        return !has_nan(x) && !has_infinity(x);
    case NDCL_SIGNBIT:
        return signbit(x.real) != 0;
    default:
        return -1;
    }
}

static number extreme(number x, number y, bool is_largest)
{
    if (has_nan(x) || has_nan(y)) return has_nan(x) ? x : y;
    return precedes(x, y) == is_largest ? y : x;
}

static bool selects(ndcl_function function)
{
    return function >= NDCL_MINIMUM && function <= NDCL_WHERE;
}

static number selection(ndcl_function function, const number *x)
{
    if (function == NDCL_WHERE) return is_true(x[0]) ? x[1] : x[2];
    if (function == NDCL_CLIP) return extreme(extreme(x[0], x[1], true), x[2], false);
    const bool skips_nan = function == NDCL_FMIN || function == NDCL_FMAX;
    if (skips_nan && (has_nan(x[0]) || has_nan(x[1]))) return has_nan(x[1]) ? x[0] : x[1];
    return extreme(x[0], x[1], function == NDCL_MAXIMUM || function == NDCL_FMAX);
}

static number model_function(ndcl_function function, const number *x, ndcl_type type)
{
    const int truth = truth_of(function, x[0], x[1]);
    if (truth >= 0) return (number){.real = truth};
    if (selects(function)) return selection(function, x);
    if (holds_integers(type))
        return (number){(uint64_t)of_integers(function, (wide)x[0].real, (wide)x[1].real, type),
                        .is_integer = true};
    if (function == NDCL_NEXTAFTER) return (number){.real = next_in(type, x[0].real, x[1].real)};
    if (kind_letter(type) == 'f')
        return (number){.real = of_floats(function, x[0].real, x[1].real)};
    const long double complex z = of_complexes(function, complex_of(x[0].real, x[0].imaginary),
                                               complex_of(x[1].real, x[1].imaginary));
    return (number){creall(z), cimagl(z), false};
}

static number rounded_to(ndcl_type type, number value)
{
    double element[2];
    store_number(type, element, 0, value);
    return load_number(type, element, 0);
}

// OpenCL lets a logarithm be off by 3 ulp, and a power multiplies that by the exponent.
static bool magnifies_rounding(number base, number exponent)
{
    const long double size = hypotl(exponent.real, exponent.imaginary);
    return size > 4 || size * fabsl(logl(hypotl(base.real, base.imaginary))) > 16;
}

// Complex arithmetic follows no rule for infinities and NaN.
static bool is_specified(ndcl_function function, const number *x, number right)
{
    if (selects(function) || truth_of(function, x[0], x[1]) >= 0) return true;
    // The angle is rounded before its sine is taken.
    if (function == NDCL_EXP2 && isfinite(x[0].imaginary) && fabsl(x[0].imaginary) > 16)
        return false;
    if (of_one_complex[function]) return true;
    if (function == NDCL_POWER && (!is_true(x[0]) || magnifies_rounding(x[0], x[1]))) return false;
    return isfinite(x[0].real) && isfinite(x[0].imaginary) && isfinite(x[1].real) &&
           !has_nan(right) && !has_infinity(right);
}

// Small numbers have fewer digits, and a device may flush them to zero.
static bool is_near(ndcl_type type, number found, number right)
{
    const long double smallest = type == NDCL_F16     ? 0x1p-24L
                                 : uses_doubles(type) ? DBL_MIN
                                                      : FLT_MIN;
    return hypotl(found.real - right.real, found.imaginary - right.imaginary) <= smallest ||
           close_number(type, found, right);
}

// Each part has its own infinity, NaN or sign of zero. Signs are unspecified beside a NaN, and
// where the input has no angle.
static bool agrees_in_parts(ndcl_type type, number x, number found, number right)
{
    const bool has_signs = !has_nan(x) && !has_nan(right) && !(isinf(x.real) && isinf(x.imaginary));
    long double *parts[2][2] = {{&found.real, &right.real}, {&found.imaginary, &right.imaginary}};
    for (int n = 0; n < 2; n++) {
        long double *ours = parts[n][0], *theirs = parts[n][1];
        const bool is_signed = *theirs == 0 ? *ours == 0 : isinf(*theirs);
        if (has_signs && is_signed && !signbit(*ours) != !signbit(*theirs)) return false;
        if (isfinite(*theirs)) continue;
        if (fpclassify(*ours) != fpclassify(*theirs)) return false;
        *ours = *theirs = 0;
    }
    return is_near(type, found, right);
}

static bool agrees(ndcl_function function, ndcl_type type, const number *x, number found,
                   number right)
{
    if (kind_letter(type) == 'c' && (of_one_complex[function] || function == NDCL_RECIPROCAL))
        return agrees_in_parts(type, x[0], found, right);
    if (kind_letter(type) == 'f' && right.real == 0 && !selects(function))
        return found.real == 0 && !signbit(found.real) == !signbit(right.real);
    if (same_number(found, right)) return true;
    if (holds_integers(type) || selects(function) || function == NDCL_NEXTAFTER) return false;

    // Its two terms may cancel, which leaves the rounding error of a number near 1.
    const long double bias = function == NDCL_LOGADDEXP ? copysignl(1, right.real) : 0;
    found.real += bias;
    right.real += bias;
    return is_near(type, found, right);
}

void expect_function(ndcl_stream *stream, ndcl_array result, ndcl_function function,
                     const trial *inputs, ndcl_type computing)
{
    const ndcl_type type = (ndcl_type)result.type;
    void *elements = allocate_items(inputs->count, ndcl_type_size(type));
    expect_ok(ndcl_download(stream, ndcl_host(elements, type, NDCL_SHAPE(inputs->count)), result));
    for (int64_t i = 0; i < inputs->count; i++) {
        number x[3];
        for (int n = 0; n < 3; n++)
            x[n] = rounded_to(computing, load_number(inputs->type, inputs->elements[n], i));
        const number right = rounded_to(type, model_function(function, x, computing));
        const number found = load_number(type, elements, i);
        if (i >= AWKWARD * AWKWARD + ORDINARY && !of_one_complex[function]) break;
        if (kind_letter(computing) == 'c' && !is_specified(function, x, right)) continue;
        if (agrees(function, type, x, found, right)) continue;

        tell("\n%s of %s", ndcl_function_name(function), ndcl_type_name(inputs->type));
        for (int n = 0; n < ndcl_function_inputs(function); n++)
            tell(" %.20Lg%+.20Lgi", x[n].real, x[n].imaginary);
        fail_case("gives %.20Lg%+.20Lgi, not %.20Lg%+.20Lgi", found.real, found.imaginary,
                  right.real, right.imaginary);
    }
    free(elements);
}
