// The exponentials, logarithms and trigonometry of complex numbers. Infinities, NaN and the signs
// of zeros follow the Python array API standard: on a branch cut, the sign of a zero picks the
// side. The formulas for tanh and the inverses are from Kahan, "Branch Cuts for Complex Elementary
// Functions" (1987). Users' kernels do not get these, whose names may be their own.
//
// Takes from C:
//   T             the type that is computed in
//   T_IS_COMPLEX  1 if it is complex
// From elementwise/number.cl:
//   real          the type of a number's real part
//   CONSTANT      one of OpenCL's M_ constants, as a real
// From common/arithmetic.cl:
//   ONE           1, as a number

#if T_IS_COMPLEX

// Past this, exp(-x) is nothing beside exp(x).
#define STEEP 20

// Beside this 1 is nothing, and yet a float holds its square.
#define VAST 0x1p60f

INLINE bool is_vast(T z)
{
    return fmax(fabs(z.x), fabs(z.y)) > VAST;
}

// The whole part of the exponent is applied exactly.
INLINE T complex_exp2(T z)
{
    const real whole = fmin(fmax(rint(z.x), (real)-4096), (real)4096);
    return ldexp(complex_exp((T)(z.x - whole, z.y) * CONSTANT(M_LN2)), (int2)(int)whole);
}

INLINE T complex_expm1(T z)
{
    if (!(fabs(z.x) < 1) || (z.x == 0 && z.y == 0)) return complex_exp(z) - ONE;
    const real growth = expm1(z.x), half_sine = sin(z.y / 2), versine = 2 * half_sine * half_sine;
    return (T)(-(versine - growth * (1 - versine)), exp(z.x) * sin(z.y));
}

INLINE T complex_log2(T z)
{
    return complex_log(z) * CONSTANT(M_LOG2E);
}

INLINE T complex_log10(T z)
{
    return complex_log(z) * CONSTANT(M_LOG10E);
}

INLINE T complex_log1p(T z)
{
    const T sum = (T)(1 + z.x, z.y);
    if (!(fabs(z.x) < 0.5f && fabs(z.y) < 0.5f)) return complex_log(sum);
    return (T)(log1p(z.x * (2 + z.x) + z.y * z.y) / 2, complex_angle(sum));
}

// sinh and cosh differ only in which part takes sinh(x), and which cosh(x).
INLINE T hyperbolic(T z, bool is_sinh)
{
    // The modulus may overflow where a part does not, so a large one is applied in two factors.
    const bool is_steep = fabs(z.x) > STEEP;
    const real root = is_steep ? exp(fabs(z.x) / 2) : 1;
    const real odd = is_steep ? copysign(root / 2, z.x) : sinh(z.x);
    const real even = is_steep ? root / 2 : cosh(z.x);
    const T sizes = is_sinh ? (T)(odd, even) : (T)(even, odd);

    if (z.y == 0) return (T)(sizes.x * root, z.y * copysign((real)1, sizes.y));
    if (isfinite(z.y)) return sizes * (T)(cos(z.y), sin(z.y)) * root;
    return (T)(sizes.x == 0 || isinf(z.x) ? sizes.x : NAN, sizes.y == 0 ? 0 : NAN);
}

INLINE T complex_sinh(T z)
{
    return hyperbolic(z, true);
}

INLINE T complex_cosh(T z)
{
    return hyperbolic(z, false);
}

INLINE T complex_tanh(T z)
{
    const real side = copysign((real)1, z.x);
    if (!isfinite(z.y)) return isinf(z.x) ? (T)(side, 0) : (T)(z.x == 0 ? z.x : NAN, NAN);
    if (isnan(z.x)) return (T)(NAN, z.y == 0 ? z.y : NAN);

    const real tangent = tan(z.y), secant_squared = 1 + tangent * tangent;
    if (fabs(z.x) > STEEP) return (T)(side, 4 * tangent / secant_squared * exp(-2 * fabs(z.x)));
    const real s = sinh(z.x);
    return (T)(secant_squared * sqrt(1 + s * s) * s, tangent) / (1 + secant_squared * s * s);
}

// The real part of asin, that of acos, and the imaginary part, in which they differ only by sign.
typedef struct {
    real asin, acos, height;
} arcs;

INLINE arcs arcs_of(T z)
{
    const real x = z.x, y = fabs(z.y);
    if (is_vast(z)) return (arcs){atan2(x, y), atan2(y, x), complex_log(z).x + CONSTANT(M_LN2)};
    if (x == 0 && isnan(y)) return (arcs){x, CONSTANT(M_PI_2), NAN};

    const T p = complex_sqrt((T)(1 - x, -y)), q = complex_sqrt((T)(1 + x, y));
    return (arcs){atan2(x, p.x * q.x - p.y * q.y), 2 * atan2(p.x, q.x),
                  asinh(p.x * q.y - p.y * q.x)};
}

INLINE T complex_asin(T z)
{
    const arcs found = arcs_of(z);
    return (T)(found.asin, copysign(found.height, z.y));
}

INLINE T complex_acos(T z)
{
    const arcs found = arcs_of(z);
    return (T)(found.acos, copysign(found.height, -z.y));
}

INLINE T complex_acosh(T z)
{
    const arcs found = arcs_of(z);
    return (T)(found.height, copysign(found.acos, z.y));
}

// In the quadrant where neither part is negative.
INLINE T first_atanh(real x, real y)
{
    if (is_vast((T)(x, y))) {
        const real half_size = hypot(x / 2, y / 2);
        return (T)(isinf(half_size) ? 0 : x / 4 / half_size / half_size,
                   isnan(y) || (isnan(x) && !isinf(y)) ? NAN : CONSTANT(M_PI_2));
    }
    if (x == 0 && isnan(y)) return (T)(0, NAN);

    const real angle = atan2(2 * y, (1 - x) * (1 + x) - y * y) / 2;
    // Beside the pole, the square of y would underflow.
    if (x == 1 && y < 1 / VAST) return (T)((CONSTANT(M_LN2) - log(y)) / 2, angle);
    return (T)(log1p(4 * x / ((1 - x) * (1 - x) + y * y)) / 4, angle);
}

INLINE T complex_atanh(T z)
{
    return copysign(first_atanh(fabs(z.x), fabs(z.y)), z);
}

// Of an odd function f, -i f(iz) is f with the parts exchanged before and after.
#define complex_sin(z) complex_sinh((z).yx).yx
#define complex_tan(z) complex_tanh((z).yx).yx
#define complex_atan(z) complex_atanh((z).yx).yx
#define complex_asinh(z) complex_asin((z).yx).yx
#define complex_cos(z) complex_cosh((T)(-(z).y, (z).x))

#endif
