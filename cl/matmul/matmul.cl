// What the kernels of a matrix product share. Sums are kept as `number`.
//
// Takes from C:
//   input_t       an element of a factor or of the target
//   number        the type that is computed in
//   to_number     makes a number of an input_t
//   to_input      makes an input_t of a number
//   NUMBER_CLASS  the CLASS_ of number
//   IS_BOOL       1 if the factors are bools

#define PRODUCT_ARGUMENTS                                                                          \
    global input_t *restrict target, global const input_t *restrict left,                          \
        global const input_t *restrict right, global number *restrict partials,                    \
        product_parameters p

#define START_OPERANDS()                                                                           \
    target = START_AT(input_t, target, p.offset[TARGET]);                                          \
    left = START_AT(input_t, left, p.offset[LEFT]);                                                \
    right = START_AT(input_t, right, p.offset[RIGHT])

// For numbers, and for vectors of real ones. Integers are unsigned here, so they wrap.
#if IS_BOOL
#define PLUS(a, b) ((a) | (b))
#define TIMES(a, b) ((a) & (b))
#else
#define PLUS(a, b) ((a) + (b))
#define TIMES(a, b) ((a) * (b))
#endif

#if NUMBER_CLASS == CLASS_COMPLEX

INLINE number add_product(number sum, number a, number b)
{
    return (number)(sum.x + a.x * b.x - a.y * b.y, sum.y + a.x * b.y + a.y * b.x);
}

INLINE number to_factor(input_t stored, int conjugates)
{
    return (number)(stored.x, conjugates ? -stored.y : stored.y);
}

#else

INLINE number add_product(number sum, number a, number b)
{
    return PLUS(sum, TIMES(a, b));
}

INLINE number to_factor(input_t stored, int conjugates)
{
    return to_number(stored);
}

#endif

INLINE number number_from(const ulong *bits)
{
    const union {
        ulong bits[2];
        number value;
    } both = {{bits[0], bits[1]}};
    return both.value;
}

INLINE void store_result(global input_t *result, number sum, scaling by)
{
    if (by.scales) sum = add_product((number)0, number_from(by.alpha), sum);
    if (by.adds) sum = add_product(sum, number_from(by.beta), to_number(*result));
    *result = to_input(sum);
}

// The number of the output at this place, as the walk of all outputs counts them.
INLINE count_t output_at(const walk_axis *axes, count_t matrix, count_t row, count_t column)
{
    return (matrix * (count_t)axes[ROW_AXIS].length.value + row) *
               (count_t)axes[COLUMN_AXIS].length.value +
           column;
}
