// Arithmetic on `number`, the type in which a reduction, a scan or a built-in map computes.
//
// Takes from C:
//   number        the type that is computed in
//   real          the type of a number's real part
//   NUMBER_CLASS  the CLASS_ of number

// Integers wrap around, which OpenCL C promises only of unsigned ones.
#if NUMBER_CLASS <= CLASS_INTEGER
typedef ulong wrapping;
#else
typedef number wrapping;
#endif

INLINE number add(number a, number b)
{
    return (number)((wrapping)a + (wrapping)b);
}

INLINE number multiply(number a, number b)
{
#if NUMBER_CLASS == CLASS_COMPLEX
    return (number)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#else
    return (number)((wrapping)a * (wrapping)b);
#endif
}

#if NUMBER_CLASS == CLASS_COMPLEX

#define ONE ((number)(1, 0))

INLINE bool is_nan(number a)
{
    return (a.x != a.x) | (a.y != a.y);
}

INLINE bool is_equal(number a, number b)
{
    return (a.x == b.x) & (a.y == b.y);
}

INLINE real dot_product(number a, number b)
{
    return a.x * b.x + a.y * b.y;
}

// NumPy orders complex numbers by their real part, then by their imaginary part.
INLINE bool is_less(number a, number b)
{
    return ((a.x < b.x) | ((a.x == b.x) & (a.y < b.y))) & !is_nan(a) & !is_nan(b);
}

#else

#define ONE ((number)1)

INLINE bool is_nan(number a)
{
    return a != a;
}

INLINE bool is_equal(number a, number b)
{
    return a == b;
}

INLINE real dot_product(number a, number b)
{
    return a * b;
}

INLINE bool is_less(number a, number b)
{
    return a < b;
}

#endif
