// The vocabulary and the index arithmetic that every kernel shares.

#if WIDE
typedef long index_t;
typedef ulong count_t;
#define NO_INDEX LONG_MAX
#else
typedef int index_t;
typedef uint count_t;
#define NO_INDEX INT_MAX
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define UNROLLED(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)
#define INLINE static inline __attribute__((always_inline))
#define KERNEL_OF(items) kernel __attribute__((reqd_work_group_size(items, 1, 1))) void

#if defined(__x86_64__) || defined(__aarch64__)
#define RUNS_ON_CPU
#endif

// Classes of element types, in an order that the preprocessor can compare.
#define CLASS_BOOL 1
#define CLASS_INTEGER 2
#define CLASS_HALF 3
#define CLASS_FLOAT 4
#define CLASS_COMPLEX 5

// BITS(n) is a type of n bytes that is moved in one access.
#define BITS(bytes) JOIN(bits, bytes)
typedef uchar bits1;
typedef ushort bits2;
typedef uint bits4;
typedef ulong bits8;
typedef uint4 bits16;

typedef struct {
    index_t of[COLUMNS];
} offsets;

// Divides `*index` and returns the remainder.
INLINE count_t take_digit(count_t *index, divisor by)
{
    const count_t dividend = *index, value = (count_t)by.value;
    if (WIDE && dividend > INT_MAX)
        *index = dividend / max(value, (count_t)1);
    else
        *index = (uint)((ulong)(uint)dividend * by.multiplier >> by.shift);
    return dividend - *index * value;
}

// `pointer + elements`. Counted in bytes, the offset is not merged with the 32-bit ones that
// follow, each of which would then cost 64-bit arithmetic.
#define START_AT(type, pointer, elements)                                                          \
    ((global type *)((global const char *)(pointer) + (elements) * (long)sizeof(type)))

INLINE void move_along(offsets *at, const long *stride, index_t steps)
{
    UNROLLED (column, COLUMNS)
        at->of[column] += steps * (index_t)stride[column];
}

INLINE offsets add_offsets(offsets a, offsets b)
{
    UNROLLED (column, COLUMNS)
        a.of[column] += b.of[column];
    return a;
}

// Locates several indices at once, so that each axis is fetched once for all of them.
INLINE void locate_each(const walk_axis *axes, walk along, count_t *index, offsets *at, int count)
{
    UNROLLED (k, count)
        at[k] = (offsets){{0}};

    const int last = along.first + max(along.rank - 1, 0);
#pragma unroll 1
    for (int axis = along.first; axis < last; axis++) {
        UNROLLED (k, count)
            move_along(&at[k], axes[axis].stride, take_digit(&index[k], axes[axis].length));
    }
    UNROLLED (k, count)
        move_along(&at[k], axes[last].stride, index[k]);
}

INLINE offsets locate(const walk_axis *axes, walk along, count_t index)
{
    offsets at;
    locate_each(axes, along, &index, &at, 1);
    return at;
}

// The nearest index at which a pack of `pack` elements lies inside the walk.
INLINE count_t inside(walk along, count_t index, int pack)
{
    return min(index, (count_t)(along.count - pack));
}

INLINE walk without_first_axis(walk along)
{
    return (walk){along.first + 1, along.rank - 1, 0};
}
