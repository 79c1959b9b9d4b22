// exp, log and erf of f32 for CPUs. A driver's own have branches or are calls, and then a loop that
// uses one runs an element at a time, with all that is fused into it. These have neither. Their
// polynomials are minimax fits, and they are within 2 units in the last place.
//
// Takes from C:
//   T_BITS      the width of the type that is computed in
//   T_IS_FLOAT  1 if it is a real floating type

#if defined(RUNS_ON_CPU) && T_IS_FLOAT && T_BITS <= 32

#define HAS_VECTORISED

// Together they are log(2). The first has few digits, so that its multiples are exact.
#define LN2_HIGH 0x1.62e4p-1f
#define LN2_LOW 1.42860677e-6f

INLINE float power_of_two(int exponent)
{
    return as_float((exponent + 127) << 23);
}

// exp(x) is 2^n exp(r), with r near 0. Two factors make 2^n, which may be past a float's range.
INLINE float exponential(float x)
{
    const float rounder = 0x1.8p23f; // Added to it, a number's nearest integer fills the low bits.
    x = x < -104 ? -104 : x;
    x = x > 89 ? 89 : x;
    const float shifted = x * M_LOG2E_F + rounder, whole = shifted - rounder;
    const float r = x - whole * LN2_HIGH - whole * LN2_LOW;
    // By pairs, so that fewer operations wait for each other.
    const float square = r * r, high = 0.041668389f + r * 0.0083687352f + square * 0.00138145592f;
    const float curve = 0.49999994f + r * 0.166665211f + square * high;
    const int n = (short)as_int(shifted);
    return (1 + (r + square * curve)) * power_of_two(n >> 1) * power_of_two(n - (n >> 1));
}

// x is 2^n (1 + f), with 1 + f between the roots of 1/2 and 2. With s = f / (2 + f), log(1 + f) is
// 2 atanh(s), whose first term is f - s f.
INLINE float logarithm(float x)
{
    const bool is_subnormal = x < FLT_MIN;
    const uint bits = as_uint(is_subnormal ? x * 0x1p23f : x);
    const int n = as_int(bits - as_uint(M_SQRT1_2_F)) >> 23;
    const float f = as_float(bits - ((uint)n << 23)) - 1, s = f / (2 + f), z = s * s;
    const float rest = z * (0.666667759f + z * (0.399774432f + z * 0.29874596f));
    const float whole = (float)(n - (is_subnormal ? 23 : 0));
    const float usual = whole * LN2_HIGH + (f - (s * (f - rest) - whole * LN2_LOW));
    const float special = x == 0 ? -INFINITY : x < 0 ? NAN : x;
    return (x > 0) & (x < INFINITY) ? usual : special;
}

// Up to 1 it is an odd polynomial. Beyond that, the logarithm of erfc is a polynomial.
INLINE float error_function(float x)
{
    const float size = as_float(as_uint(x) & INT_MAX), z = x * x;
    const float high =
        -0.0268544443f + z * (0.00518953567f + z * (-0.000802084222f + z * 7.88912294e-5f));
    const float near =
        size + size * (0.128379166f + z * (-0.37612626f + z * (0.112836003f + z * high)));

    const float t = (size > 4 ? 4 : size) - 1;
    const float bend =
        -0.0415006876f + t * (0.00989089161f + t * (-0.00182616326f + t * 0.000185574027f));
    const float far =
        1 - exponential(-1.84960556f + t * (-2.6389668f + t * (-0.84311831f + t * bend)));
    return as_float(as_uint(size < 1 ? near : far) | (as_uint(x) & ~INT_MAX));
}

#endif
