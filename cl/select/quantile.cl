// Where a quantile lies among the ranks, and its value from the two elements around it. Each
// rounding is NumPy's.
//
// Takes from C:
//   WIDTH     bytes in an element
//   HAS_FP64  1 if the device computes in f64
// From sort/keys.cl and select/select.cl:
//   element_t, KEY_BITS, LAST_KEY, word_t, line_view

#pragma OPENCL FP_CONTRACT OFF

// Between the element of this rank and the next, `weight * 2^-shift` from the nearer of them.
typedef struct {
    COPIED long rank;
    COPIED ulong weight;
    COPIED int shift;
    COPIED int is_nearer_next;
} position;

INLINE bool is_float(const select_parameters *p)
{
    return WIDTH > 1 && p->order.infinity;
}

#define SIGN_BIT ((word_t)1 << (KEY_BITS - 1))

// Unlike a sort's key it keeps the sign of a zero, since the result is made from it.
INLINE word_t key_of(const select_parameters *p, element_t element)
{
    const word_t magnitude = is_float(p) ? SIGN_BIT - 1 : 0;
    const word_t flip = is_float(p) ? SIGN_BIT : (word_t)p->order.flip;
    const word_t key = element ^ flip ^ (magnitude & -(word_t)(element >> (KEY_BITS - 1)));
    return (element & magnitude) > (word_t)p->order.infinity ? LAST_KEY : key;
}

INLINE element_t element_of(const select_parameters *p, word_t key)
{
    if (!is_float(p)) return key ^ p->order.flip;
    return key & SIGN_BIT ? key ^ SIGN_BIT : ~key;
}

// NaN takes no part in the ranking.
INLINE word_t last_valid_key(const select_parameters *p)
{
    return (word_t)LAST_KEY - is_float(p);
}

// To the nearest number with that many significant bits, and in a tie to the even one.
INLINE ulong round_to_digits(ulong value, int digits)
{
    const int dropped = 64 - (int)clz(value) - digits;
    if (dropped <= 0) return value;
    return (value + (1UL << (dropped - 1)) - 1 + (value >> dropped & 1)) >> dropped << dropped;
}

// The float product `last * q`, as an integer to be shifted right. Done in integers, it needs no
// fp64. The lowest bit records whether any were lost.
INLINE ulong scale(ulong last, ulong q, int digits, int *shift)
{
    const int exponent = (int)(q >> 52), zeros = (int)clz(last | 1);
    const ulong a = last << zeros, b = q << 12 >> 2 | (ulong)(exponent != 0) << 62;
    *shift = 1021 - max(exponent, 1) + zeros;
    return round_to_digits(mul_hi(a, b) | (a * b != 0), digits);
}

INLINE position find_position(const select_parameters *p, int which, long valid)
{
    const long last = max(valid - 1, 0L);
    const int method = p->goal.method, digits = p->goal.digits;
    if (method == BY_MEDIAN) return (position){last / 2, last % 2, 1, 0};

    LOOK_UP(ulong, q, p->goal.q, MAX_QUANTILES, which);
    int shift;
    const ulong product = scale(round_to_digits(last, digits), *q, digits, &shift);
    const ulong whole = shift < 64 ? product >> shift : 0;
    const ulong rest = shift < 64 ? product - (whole << shift) : product;
    const ulong middle = shift <= 64 ? 1UL << (shift - 1) : ULONG_MAX;

    const bool rounds_up =
        method == BY_HIGHER ? rest != 0 : method == BY_NEAREST && rest + whole % 2 > middle;
    const long rank = min((long)whole + rounds_up, last);
    if (method == BY_MIDPOINT) return (position){rank, rest != 0, 1, rest != 0};
    return (position){rank, rest >= middle ? 2 * middle - rest : rest, shift, rest >= middle};
}

INLINE long wanted_rank(const select_parameters *p, long valid)
{
    return find_position(p, 0, valid).rank;
}

// For any type but f64 and u64.
INLINE float to_float(const select_parameters *p, word_t key)
{
    const element_t bits = element_of(p, key);
    if (!is_float(p)) return (float)((long)key - (long)p->order.flip);
    return WIDTH == 2 ? vload_half(0, (const half *)&bits) : as_float((uint)bits);
}

INLINE float round_to_width(float value, int width)
{
    if (width != 2) return value;
    ushort bits;
    vstore_half_rte(value, 0, (half *)&bits);
    return vload_half(0, (const half *)&bits);
}

// For a result of f16 or f32, whose source is no wider. A median is a mean, whose sum starts at +0.
INLINE float blend_floats(const select_parameters *p, word_t lower, word_t upper, position at)
{
    const int width = WIDTH <= 2 ? p->goal.result_width : 4;
    const float a = to_float(p, lower), b = to_float(p, upper);
    if (p->goal.method == BY_MEDIAN) return at.weight ? (0 + a + b) * 0.5f : 0 + a;

    const float gap = is_float(p) ? round_to_width(b - a, WIDTH) : b - a;
    const float weight = ldexp((float)round_to_digits(at.weight, width == 2 ? 11 : 24), -at.shift);
    const float part = round_to_width(gap * round_to_width(weight, width), width);
    return at.is_nearer_next ? b - part : a + part;
}

#if HAS_FP64

INLINE double to_double(const select_parameters *p, word_t key)
{
    if (is_float(p)) return WIDTH == 8 ? as_double((ulong)element_of(p, key)) : to_float(p, key);
    return p->order.flip ? (double)(long)(key - p->order.flip) : (double)key;
}

INLINE double blend_doubles(const select_parameters *p, word_t lower, word_t upper, position at)
{
    const double a = to_double(p, lower), b = to_double(p, upper);
    if (p->goal.method == BY_MEDIAN) return at.weight ? (0 + a + b) * 0.5 : 0 + a;

    // The gap is taken in the source's type.
    const double gap = !is_float(p) ? (double)(upper - lower)
                       : WIDTH == 8 ? b - a
                                    : round_to_width((float)b - (float)a, WIDTH);
    const double part = gap * ldexp((double)at.weight, -at.shift);
    return at.is_nearer_next ? b - part : a + part;
}

#endif

// `upper` is the key of the next rank, if there is one.
INLINE void write_quantile(const select_parameters *p, line_view line, int which, long valid,
                           position at, word_t lower, word_t upper)
{
    const bool is_nan = valid == 0 || (valid < p->length && !p->goal.skips_nan);
    const long place = line.result_offset + which * p->step[TARGET];
    const int method = p->goal.method, width = p->goal.result_width;
    // Past the last rank there is no next. Mesa 22.3 crashes if this is a comparison.
    upper ^= (upper ^ lower) & (word_t)((valid - at.rank - 2) >> 63);

    if (method == BY_LOWER || method == BY_HIGHER || method == BY_NEAREST) {
        line.result[place] = element_of(p, is_nan ? LAST_KEY : lower);
    } else if (WIDTH <= 4 && width <= 4) {
        const float value = is_nan ? NAN : blend_floats(p, lower, upper, at);
        if (WIDTH <= 2 && width == 2)
            vstore_half_rte(value, 0, (global half *)((global ushort *)line.result + place));
        else
            ((global float *)line.result)[place] = value;
    } else {
#if HAS_FP64
        ((global double *)line.result)[place] = is_nan ? NAN : blend_doubles(p, lower, upper, at);
#endif
    }
}
