// The elementwise functions that are more than one expression. The rest are in
// lib/families/elementwise/functions.c.
//
// Takes from C:
//   T             the type that is computed in
//   T_BITS        its width in bits
//   T_IS_BOOL     1 if it is bool
//   T_IS_SIGNED   1 if it is a signed integer
//   T_IS_FLOAT    1 if it is a real floating type
//   T_IS_COMPLEX  1 if it is complex
// From elementwise/number.cl:
//   CONSTANT      one of OpenCL's M_ constants, as a real
// From elementwise/vectorised.cl:
//   HAS_VECTORISED  defined if that has functions for T
// From common/arithmetic.cl:
//   ONE           1, as a number

INLINE T least(T a, T b)
{
    return (is_less(a, b) | is_nan(a)) ? a : b;
}

INLINE T greatest(T a, T b)
{
    return (is_less(b, a) | is_nan(a)) ? a : b;
}

INLINE uchar outcome_of(T x, T y)
{
    if (is_nan(x) | is_nan(y)) return IF_UNORDERED;
    return is_less(x, y) ? IF_LESS : is_equal(x, y) ? IF_EQUAL : IF_GREATER;
}

// Whether truncating a quotient, which left that remainder, made it larger.
#define is_rounded_up(rest, y) (((rest) != 0) & (((rest) < 0) != ((y) < 0)))

#if T_IS_COMPLEX

// The function of that name for this kind of number.
#define MATH(name) complex_##name

INLINE T sign_of(T z)
{
    if (isinf(z.x) != isinf(z.y)) return isinf(z.x) ? (T)(sign(z.x), 0) : (T)(0, sign(z.y));
    z *= complex_safe_scale(z);
    return z.x == 0 && z.y == 0 ? (T)(0, 0) : z / complex_abs(z);
}

// Dividing would lose the signs of zeros, which pick the side of a later branch cut.
INLINE T reciprocal_of(T z)
{
    return copysign(complex_divide(ONE, z), complex_conj(z));
}

#define absolute complex_abs
#define angle_of complex_angle
#define divide complex_divide
#define power complex_power
#define exponential complex_exp
#define logarithm complex_log
#define is_infinite(z) (isinf((z).x) | isinf((z).y))

#elif T_IS_FLOAT

#define MATH(name) name
#define absolute fabs
#define angle_of(x) atan2((T)0, x)
#define divide(x, y) ((x) / (y))
#define reciprocal_of(x) (1 / (x))
#define truncated_remainder fmod
#define is_infinite isinf
#define is_negative signbit

#ifndef HAS_VECTORISED
#if T_BITS == 16
// Rounding the product costs 5 of the 13 bits that a float has to spare, and saves half the work.
#define exponential(x) exp2((x)*M_LOG2E_F)
#else
#define exponential exp
#endif
#define logarithm log
#define error_function erf
#endif

INLINE T sign_of(T x)
{
    return is_nan(x) ? x : (T)((x > 0) - (x < 0));
}

// The usual exponents cost a few instructions, and pow a hundred. A scalar y takes one branch.
INLINE T power(T x, T y)
{
    if (y == 2) return x * x;
    if (y == 3) return x * x * x;
    if (y == 4) return (x * x) * (x * x);
    if (y == 1) return x;
    if (y == -1) return 1 / x;
    if (y == 0.5f) return x == -INFINITY ? INFINITY : x == 0 ? 0 : sqrt(x);
    return pow(x, y);
}

INLINE T floored_remainder(T x, T y)
{
    const T rest = fmod(x, y);
    return copysign(is_rounded_up(rest, y) ? rest + y : rest, y);
}

// Not floor(x / y), which would disagree with the remainder where the quotient rounds up.
INLINE T floored_quotient(T x, T y)
{
    const T rest = fmod(x, y);
    const T nearly_whole = (x - rest) / y - is_rounded_up(rest, y);
    const T below = floor(nearly_whole);
    return y == 0 ? x / y : copysign(below + (nearly_whole - below > 0.5f), x / y);
}

INLINE T log_of_sum(T x, T y)
{
    // Equal infinities have no difference.
    return x == y ? x + CONSTANT(M_LN2) : fmax(x, y) + log1p(exp(-fabs(x - y)));
}

// Floats of one sign are in the order of their bits. OpenCL's nextafter has no f16, and some
// drivers' mistake the zeros.
INLINE T next_after(T x, T y)
{
    if (is_nan(x) | is_nan(y)) return NAN;
    if (x == y) return y;
    const int step = x == 0 || (x < y) == (x > 0) ? 1 : -1;
    if (x == 0) x = copysign(x, y);
#if T_BITS == 16
    ushort bits;
    vstore_half_rte(x, 0, (half *)&bits);
    bits += step;
    return vload_half(0, (const half *)&bits);
#elif T_BITS == 32
    return as_float(as_int(x) + step);
#else
    return as_double(as_long(x) + step);
#endif
}

#elif !T_IS_BOOL

#define absolute abs
#define reciprocal_of(x) (abs(x) == 1 ? (x) : 0)
#define is_negative(x) ((x) < 0)

INLINE T sign_of(T x)
{
    return (x > 0) - (x < 0);
}

// Dividing by 0 may trap, and so may dividing the lowest value by -1. Neither leaves a remainder,
// so both become 1. Not by a choice, since llvmpipe crashes on `c ? x : 1` in 8 bits.
INLINE T safe_divisor(T y)
{
    return y + (y == 0) + 2 * (T_IS_SIGNED & (y == (T)-1));
}

INLINE T truncated_remainder(T x, T y)
{
    return x % safe_divisor(y);
}

INLINE T floored_remainder(T x, T y)
{
    const T rest = truncated_remainder(x, y);
    return is_rounded_up(rest, y) ? rest + y : rest;
}

INLINE T floored_quotient(T x, T y)
{
    const T quotient = x / safe_divisor(y) - is_rounded_up(truncated_remainder(x, y), y);
    // By 0 or -1, the product is the answer.
    return safe_divisor(y) == y ? quotient : multiply(x, y);
}

// A negative power is truncated, which leaves something only of 1 and -1.
INLINE T power(T x, T y)
{
    if (y < 0 && abs(x) != 1) return 0;
    if (y < 0) y &= 1;
    T product = 1;
    for (; y; y >>= 1, x = multiply(x, x))
        product = y & 1 ? multiply(product, x) : product;
    return product;
}

// OpenCL would take the count modulo the width.
INLINE bool shifts_all_out(T count)
{
    return (count < 0) | (count >= T_BITS);
}

#endif
