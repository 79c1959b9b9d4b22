// Complex arithmetic for transforms, and roots of unity.
//
// Takes from C:
//   IS_DOUBLE  1 if `real` is double

#if IS_DOUBLE
#define LITERAL(x) x
#define REAL_OF(bits) as_double(bits)
#else
#define LITERAL(x) x##f
#define REAL_OF(bits) as_float((uint)(bits))
#endif

// Every kernel takes these, and then its parameters.
#define FFT_BUFFERS                                                                                \
    global real *target, global const real *source, global const pair *restrict roots,             \
        global const pair *restrict target_weights, global const pair *restrict source_weights

INLINE number add(number a, number b)
{
    return NUMBER(a.x + b.x, a.y + b.y);
}

INLINE number subtract(number a, number b)
{
    return NUMBER(a.x - b.x, a.y - b.y);
}

// a + i * b, and a - i * b.
INLINE number add_turned(number a, number b)
{
    return NUMBER(a.x - b.y, a.y + b.x);
}

INLINE number subtract_turned(number a, number b)
{
    return NUMBER(a.x + b.y, a.y - b.x);
}

INLINE number scaled(number a, real factor)
{
    return NUMBER(a.x * factor, a.y * factor);
}

INLINE number add_scaled(number sum, number a, real factor)
{
    return NUMBER(a.x * factor + sum.x, a.y * factor + sum.y);
}

INLINE number turn(number a, pair w)
{
    return NUMBER(a.x * w.x - a.y * w.y, a.x * w.y + a.y * w.x);
}

INLINE number multiply(number a, number b)
{
    return NUMBER(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// 1 / n!, from n = 2 on.
constant real inverse_factorials[] = {LITERAL(0.5),
                                      LITERAL(1.6666666666666666e-1),
                                      LITERAL(4.1666666666666664e-2),
                                      LITERAL(8.333333333333333e-3),
                                      LITERAL(1.388888888888889e-3),
                                      LITERAL(1.984126984126984e-4),
                                      LITERAL(2.48015873015873e-5),
                                      LITERAL(2.7557319223985893e-6),
                                      LITERAL(2.755731922398589e-7),
                                      LITERAL(2.505210838544172e-8),
                                      LITERAL(2.08767569878681e-9),
                                      LITERAL(1.6059043836821613e-10),
                                      LITERAL(1.1470745597729725e-11),
                                      LITERAL(7.647163731819816e-13),
                                      LITERAL(4.779477332387385e-14),
                                      LITERAL(2.8114572543455206e-15)};

// exp(-2 pi i * steps / period), where `fraction` is 1 / period. Whole quarters are taken off in
// integers, so the error is about one rounding for any period. Taylor's series does the rest.
INLINE pair root_of(count_t steps, count_t period, real fraction)
{
    enum { TERMS = IS_DOUBLE ? 8 : 5 };
    const int quarters = (int)((real)steps * (4 * fraction) + LITERAL(0.5));
    const index_t rest = (index_t)(4 * steps - (count_t)quarters * period);
    const real angle = (real)rest * fraction * LITERAL(1.5707963267948966), square = angle * angle;
    real even = inverse_factorials[2 * TERMS - 2], odd = inverse_factorials[2 * TERMS - 1];
    UNROLLED (n, TERMS - 1) {
        even = inverse_factorials[2 * (TERMS - n) - 4] - square * even;
        odd = inverse_factorials[2 * (TERMS - n) - 3] - square * odd;
    }
    const real cosine = 1 - square * even, sine = angle - angle * square * odd;
    const real x = quarters & 1 ? -sine : cosine, y = quarters & 1 ? -cosine : -sine;
    return (pair)(quarters & 2 ? -x : x, quarters & 2 ? -y : y);
}

INLINE int first_radix(ulong radices)
{
    return (int)radices & ((1 << RADIX_BITS) - 1);
}
