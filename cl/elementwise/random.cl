// Random values of T, which is float or double, a block of 16 bytes at a time. Only correctly
// rounded operations are used, and none of the driver's maths functions, so that every device gives
// the same bits.
//
// Takes from C:
//   T         the type that is computed in
//   T_BITS    its width in bits
// From elementwise/number.cl:
//   CONSTANT  one of OpenCL's M_ constants, as a real
#pragma OPENCL FP_CONTRACT OFF

#if T_BITS == 64

#define REALS double2
#define WORDS_OF_T ulong2
#define SIGNED_WORDS long2
#define EVENS xx
#define ODDS yy
#define IS_ODD (0, 1)
#define DIGITS 53
#define LOG_TERMS 11
#define SINE_TERMS 11

typedef ulong word;

#define quotient(a, b) ((a) / (b))
#define root sqrt

#else

#define REALS float4
#define WORDS_OF_T uint4
#define SIGNED_WORDS int4
#define EVENS xxzz
#define ODDS yyww
#define IS_ODD (0, 1, 0, 1)
#define DIGITS 24
#define LOG_TERMS 5
#define SINE_TERMS 7

typedef uint word;

// OpenCL lets float division and square roots be a few units out, so both are Newton's iteration.
// `b` is near 2.
INLINE float4 quotient(float4 a, float4 b)
{
    float4 inverse = fma(b, (float4)-0.24f, (float4)0.98f);
    UNROLLED (k, 3)
        inverse = fma(fma(-b, inverse, (float4)1), inverse, inverse);
    return a * inverse;
}

INLINE float4 root(float4 x)
{
    float4 inverse = as_float4(0x5F375A86u - (as_uint4(fabs(x)) >> 1));
    UNROLLED (k, 3)
        inverse = fma(fma(-x * inverse, inverse, (float4)1), 0.5f * inverse, inverse);
    return x * inverse;
}

#endif

typedef REALS reals;
typedef WORDS_OF_T words;
#define to_reals JOIN(convert_, REALS)
#define as_reals JOIN(as_, REALS)
#define as_words JOIN(as_, WORDS_OF_T)
#define as_signed JOIN(as_, SIGNED_WORDS)

#define TWO_TO(power) ((T)((word)1 << (power)))

// The series of atanh(s) / s and of sin(x) / x, in powers of the square.
constant T log_series[] = {1,         (T)1 / 3,  (T)1 / 5,  (T)1 / 7,  (T)1 / 9, (T)1 / 11,
                           (T)1 / 13, (T)1 / 15, (T)1 / 17, (T)1 / 19, (T)1 / 21};
constant T sine_series[] = {1,
                            (T)-1 / 6,
                            (T)1 / 120,
                            (T)-1 / 5040,
                            (T)1 / 362880,
                            (T)-1 / 39916800,
                            (T)1 / 6227020800,
                            (T)-1 / 1307674368000,
                            (T)1 / 355687428096000,
                            (T)-1 / 121645100408832000,
                            (T)1 / 121645100408832000 / 420};

// Of positive, normal numbers, each taken apart as a power of two and a factor near 1.
INLINE reals logarithm(reals x)
{
    const words above = as_words(x) - as_words((reals)CONSTANT(M_SQRT1_2));
    const SIGNED_WORDS exponent = as_signed(above) >> (DIGITS - 1);
    const reals factor = as_reals(as_words(x) - (as_words(exponent) << (DIGITS - 1)));
    const reals s = quotient(factor - 1, factor + 1);
    reals sum = 0;
    UNROLLED (k, LOG_TERMS)
        sum = fma(sum, s * s, (reals)log_series[LOG_TERMS - 1 - k]);
    return fma(to_reals(exponent), (reals)CONSTANT(M_LN2), 2 * s * sum);
}

#define QUARTER_TURN ((word)1 << (T_BITS - 2))

// A word is a fraction of a turn, so reducing the angle is exact.
INLINE reals cosine(words angle)
{
    const reals complement = to_reals(as_signed(QUARTER_TURN - min(angle, -angle)));
    const reals x = complement * (CONSTANT(M_PI_2) / TWO_TO(T_BITS - 2));
    reals sum = 0;
    UNROLLED (k, SINE_TERMS)
        sum = fma(sum, x * x, (reals)sine_series[SINE_TERMS - 1 - k]);
    return x * sum;
}

INLINE uint4 uniform_of(uint4 block, T low, T width, T top)
{
    const reals digits = to_reals(as_signed(as_words(block) >> (T_BITS - DIGITS)));
    return as_uint4(min(fma(digits * (1 / TWO_TO(DIGITS)), (reals)width, (reals)low), top));
}

// Box and Muller's transform of each two words: the first takes the cosine, the second the sine.
INLINE uint4 normal_of(uint4 block, T mean, T deviation)
{
    const reals fraction = to_reals(as_words(block).EVENS | 1) * (0.5f / TWO_TO(T_BITS - 1));
    const words angle = as_words(block).ODDS - (words)IS_ODD * QUARTER_TURN;
    const reals standard = root(-2 * logarithm(fraction)) * cosine(angle);
    return as_uint4(fma(standard, (reals)deviation, (reals)mean));
}
