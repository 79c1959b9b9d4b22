// Random values of T, which is float or double. Only correctly rounded operations are used, and
// none of the driver's maths functions, so every device gives the same bits.
#pragma OPENCL FP_CONTRACT OFF

// Not a uint4, which would keep a CPU's compiler from vectorising over elements.
typedef struct {
    uint a, b, c, d;
} philox_block;

// Philox4x32-10, of Salmon, Moraes, Dror and Shaw (2011). Low words come first.
INLINE philox_block philox(ulong key, ulong counter_low, ulong counter_high)
{
    philox_block x = {counter_low, counter_low >> 32, counter_high, counter_high >> 32};
    UNROLLED (step, 10) {
        const uint key_low = (uint)key + step * 0x9E3779B9u;
        const uint key_high = (uint)(key >> 32) + step * 0xBB67AE85u;
        const ulong first = (ulong)x.a * 0xD2511F53u, second = (ulong)x.c * 0xCD9E8D57u;
        x = (philox_block){(uint)(second >> 32) ^ x.b ^ key_low, second,
                           (uint)(first >> 32) ^ x.d ^ key_high, first};
    }
    return x;
}

#if T_BITS == 64

typedef ulong word;
typedef long signed_word;
#define as_word as_ulong
#define as_real as_double
#define CONSTANT(name) name
#define WORDS_PER_BLOCK 2
#define DIGITS 53
#define LOG_TERMS 11
#define SINE_TERMS 11

INLINE word word_of(philox_block block, uint place)
{
    return place & 1 ? upsample(block.d, block.c) : upsample(block.b, block.a);
}

#define quotient(a, b) ((a) / (b))
#define root sqrt

#else

typedef uint word;
typedef int signed_word;
#define as_word as_uint
#define as_real as_float
#define CONSTANT(name) name##_F
#define WORDS_PER_BLOCK 4
#define DIGITS 24
#define LOG_TERMS 5
#define SINE_TERMS 7

INLINE word word_of(philox_block block, uint place)
{
    const uint even = place & 2 ? block.c : block.a, odd = place & 2 ? block.d : block.b;
    return place & 1 ? odd : even;
}

// OpenCL lets float division and square roots be a few units out, so both are Newton's iteration.
// `b` is near 2.
INLINE T quotient(T a, T b)
{
    T inverse = fma(b, -0.24f, 0.98f);
    UNROLLED (k, 3)
        inverse = fma(fma(-b, inverse, 1.0f), inverse, inverse);
    return a * inverse;
}

INLINE T root(T x)
{
    T inverse = as_float(0x5F375A86u - (as_uint(fabs(x)) >> 1));
    UNROLLED (k, 3)
        inverse = fma(fma(-x * inverse, inverse, 1.0f), 0.5f * inverse, inverse);
    return x * inverse;
}

#endif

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

// Of a positive, normal number, taken apart as a power of two and a factor near 1.
INLINE T logarithm(T x)
{
    const signed_word exponent =
        (signed_word)(as_word(x) - as_word(CONSTANT(M_SQRT1_2))) >> (DIGITS - 1);
    const T factor = as_real(as_word(x) - ((word)exponent << (DIGITS - 1)));
    const T s = quotient(factor - 1, factor + 1);
    T sum = 0;
    UNROLLED (k, LOG_TERMS)
        sum = fma(sum, s * s, log_series[LOG_TERMS - 1 - k]);
    return fma((T)(int)exponent, CONSTANT(M_LN2), 2 * s * sum);
}

#define QUARTER_TURN ((word)1 << (T_BITS - 2))

// A word is a fraction of a turn, so reducing the angle is exact.
INLINE T cosine(word angle)
{
    const signed_word complement = QUARTER_TURN - min(angle, -angle);
    const T x = (T)complement * (CONSTANT(M_PI_2) / TWO_TO(T_BITS - 2));
    T sum = 0;
    UNROLLED (k, SINE_TERMS)
        sum = fma(sum, x * x, sine_series[SINE_TERMS - 1 - k]);
    return x * sum;
}

// In [0, 1).
INLINE T uniform_of(philox_block block, uint place)
{
    return (T)(signed_word)(word_of(block, place) >> (T_BITS - DIGITS)) * (1 / TWO_TO(DIGITS));
}

// Box and Muller's transform of two words: the even place takes the cosine, and the odd the sine.
INLINE T normal_of(philox_block block, uint place)
{
    const T fraction = (T)(word_of(block, place & 2) | 1) * (0.5f / TWO_TO(T_BITS - 1));
    const word angle = word_of(block, place | 1) - (place & 1) * QUARTER_TURN;
    return root(-2 * logarithm(fraction)) * cosine(angle);
}
