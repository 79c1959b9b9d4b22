// Template: complex arithmetic on COMPLEX, a pair of REAL. Each precision overloads the same names.
//
// Takes from C:
//   REAL     the name of the type of a real part
//   COMPLEX  the complex type

#define OVERLOAD static inline __attribute__((overloadable))

OVERLOAD COMPLEX complex_conj(COMPLEX z)
{
    return (COMPLEX)(z.x, -z.y);
}

OVERLOAD REAL complex_abs(COMPLEX z)
{
    return hypot(z.x, z.y);
}

OVERLOAD REAL complex_angle(COMPLEX z)
{
    return atan2(z.y, z.x);
}

OVERLOAD COMPLEX complex_multiply(COMPLEX a, COMPLEX b)
{
    return (COMPLEX)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// An even power of two that moves `z` away from both ends of the range.
OVERLOAD REAL complex_safe_scale(COMPLEX z)
{
    const REAL size = fmax(fabs(z.x), fabs(z.y));
    return size > 0x1p60f ? 0.25f : size < 0x1p-60f ? 0x1p60f : 1.0f;
}

// Smith's method, which squares nothing, on operands scaled so that its sums cannot overflow.
OVERLOAD COMPLEX complex_divide(COMPLEX a, COMPLEX b)
{
    if (b.x == 0 && b.y == 0) return a / (REAL)0;

    const REAL scale_a = complex_safe_scale(a), scale_b = complex_safe_scale(b);
    a *= scale_a;
    b *= scale_b;
    // Turning both by a right angle makes the divisor's real part the larger.
    if (fabs(b.x) < fabs(b.y)) {
        a = (COMPLEX)(a.y, -a.x);
        b = (COMPLEX)(b.y, -b.x);
    }
    const REAL ratio = b.y / b.x;
    const COMPLEX scaled = (COMPLEX)(a.x + a.y * ratio, a.y - a.x * ratio) / (b.x + b.y * ratio);
    return scaled * (scale_b / scale_a);
}

OVERLOAD COMPLEX complex_sqrt(COMPLEX z)
{
    if (isinf(z.y)) return (COMPLEX)(INFINITY, z.y);
    if (z.x == 0 && z.y == 0) return (COMPLEX)(0, z.y);

    const REAL scale = complex_safe_scale(z);
    const REAL larger = sqrt((fabs(z.x * scale) + complex_abs(z * scale)) / 2) / sqrt(scale);
    const REAL smaller = fabs(z.y) / (2 * larger);
    if (z.x >= 0) return (COMPLEX)(larger, copysign(smaller, z.y));
    return (COMPLEX)(smaller, copysign(larger, z.y));
}

OVERLOAD COMPLEX complex_exp(COMPLEX z)
{
    if (z.y == 0) return (COMPLEX)(exp(z.x), z.y);
    if (isinf(z.x) && !isfinite(z.y)) return z.x < 0 ? (COMPLEX)(0, 0) : (COMPLEX)(z.x, NAN);

    // The modulus may overflow where a part does not, so a large one is applied in two halves.
    const bool is_large = z.x > 80;
    const REAL factor = exp(is_large ? z.x / 2 : z.x);
    return (COMPLEX)(cos(z.y), sin(z.y)) * factor * (is_large ? factor : 1);
}

OVERLOAD COMPLEX complex_log(COMPLEX z)
{
    const REAL scale = complex_safe_scale(z), size = complex_abs(z * scale);
    const REAL larger = fmax(fabs(z.x), fabs(z.y)), smaller = fmin(fabs(z.x), fabs(z.y));
    // Near the unit circle, rounding the modulus would lose the whole of a small logarithm.
    if (scale == 1 && size > 0.75f && size < 1.5f)
        return (COMPLEX)(log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2,
                         complex_angle(z));
    return (COMPLEX)(log(size) - log(scale), complex_angle(z));
}

// Small whole powers are products, so that i squared is exactly -1.
OVERLOAD COMPLEX complex_power(COMPLEX z, COMPLEX w)
{
    const COMPLEX one = (COMPLEX)(1, 0);
    if (w.x == 0 && w.y == 0) return one;
    if (z.x == 0 && z.y == 0) return (COMPLEX)(w.x > 0 ? 0 : NAN);
    if (w.y != 0 || w.x != rint(w.x) || fabs(w.x) >= 100)
        return complex_exp(complex_multiply(w, complex_log(z)));

    const uint count = (uint)fabs(w.x);
    COMPLEX product = z;
    for (int bit = 30 - (int)clz(count); bit >= 0; bit--) {
        product = complex_multiply(product, product);
        if (count >> bit & 1) product = complex_multiply(product, z);
    }
    return w.x < 0 ? complex_divide(one, product) : product;
}

#undef COMPLEX
#undef REAL
#undef OVERLOAD
