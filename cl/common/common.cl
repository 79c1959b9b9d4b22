// The vocabulary and the index arithmetic that every kernel shares. Other files use its
// names, and those of parameters.h and cpu.cl, without listing them.
//
// Takes from C:
//   WIDE              1 if indices have 64 bits
//   SPLITS_GRIDS      1 if a grid may be launched in parts
//   PICKS_PARAMETERS  1 if the compiler cannot cheaply index an array in a kernel's parameters
//   OVERLOOKS_COPIES  1 if the compiler misses that copying a struct reads it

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
#define OF_KERNEL(name) JOIN(NAME, _##name) // Names what a template makes for kernel NAME.
#define LENGTH_OF(array) (int)(sizeof(array) / sizeof((array)[0]))
#define UNROLLED(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)
#define INLINE static inline __attribute__((always_inline))
#define KERNEL_OF(items) kernel __attribute__((reqd_work_group_size(items, 1, 1))) void

#if defined(__x86_64__) || defined(__aarch64__)
#define RUNS_ON_CPU
#endif

// For a count of at most 16 that is constant only once its function is inlined. By then AMD's and
// NVIDIA's compilers may have given up on the loop, and leave its arrays in memory.
#if defined(__AMDGCN__) || defined(__NV_CL_C_VERSION)
#define UNROLLED_LATE(k, count)                                                                    \
    UNROLLED (k, 16)                                                                               \
        if (k < (count))
#else
#define UNROLLED_LATE(k, count) UNROLLED (k, count)
#endif

// For the members of a struct that a function makes and an unrolled loop copies. Mesa's compiler
// does not count the copy as a read, and drops all but the last round's stores.
#if OVERLOOKS_COPIES
#define COPIED volatile
#else
#define COPIED
#endif

// Where a grid may be split over several launches, each has its first group as its offset.
#if SPLITS_GRIDS
#define GROUP_INDEX ((count_t)get_group_id(0) + (count_t)get_global_offset(0))
#else
#define GROUP_INDEX ((count_t)get_group_id(0))
#endif

// Declares `name`, a pointer to item `index` of the `count` in an array of a kernel's parameters.
// Some compilers can index those only by first copying them all to each work-item's own memory. It
// costs far less to pick the item from the registers that they arrive in.
#if PICKS_PARAMETERS
#define USUAL_ITEMS 4
#define PICK_AMONG(name, array, start, end, index)                                                 \
    UNROLLED (other, end) {                                                                        \
        if (other < (start)) continue;                                                             \
        name##_other.item = (array)[other];                                                        \
        UNROLLED (w, LENGTH_OF(name##_picked.word))                                                \
            name##_picked.word[w] =                                                                \
                select(name##_picked.word[w], name##_other.word[w], (uint)(other == (index)));     \
    }
#define LOOK_UP(type, name, array, count, index)                                                   \
    union {                                                                                        \
        type item;                                                                                 \
        uint word[sizeof(type) / 4];                                                               \
    } name##_picked = {(array)[0]}, name##_other;                                                  \
    PICK_AMONG(name, array, 1, (count) < USUAL_ITEMS ? (count) : USUAL_ITEMS, index);              \
    if ((index) >= USUAL_ITEMS) PICK_AMONG(name, array, USUAL_ITEMS, count, index);                \
    const type *name = &name##_picked.item
#else
#define LOOK_UP(type, name, array, count, index) const type *name = &(array)[index]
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

// The word that starts `skew % 4` bytes into `low`, which `high` follows in memory.
INLINE uint word_across(uint low, uint high, uint skew)
{
#ifdef __NV_CL_C_VERSION
    asm("shf.r.wrap.b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high), "r"(8 * skew));
    return low;
#else
    return (uint)(upsample(high, low) >> skew % 4 * 8);
#endif
}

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

INLINE void locate_each_in(const walk_axis *axes, int held, walk along, count_t *index, offsets *at,
                           int count)
{
    // One by one, since the rusticl of Mesa 22.3 crashes on a whole struct here.
    UNROLLED_LATE (k, count) {
        UNROLLED (column, COLUMNS)
            at[k].of[column] = 0;
    }

    const int last = along.first + max(along.rank - 1, 0);
#pragma unroll 1
    for (int next = along.first; next < last; next++) {
        LOOK_UP(walk_axis, axis, axes, held, next);
        UNROLLED_LATE (k, count)
            move_along(&at[k], axis->stride, take_digit(&index[k], axis->length));
    }
    LOOK_UP(walk_axis, outermost, axes, held, last);
    UNROLLED_LATE (k, count)
        move_along(&at[k], outermost->stride, index[k]);
}

INLINE offsets locate_in(const walk_axis *axes, int held, walk along, count_t index)
{
    offsets at;
    locate_each_in(axes, held, along, &index, &at, 1);
    return at;
}

// `axes` is the array itself, not a pointer. Locating several indices at once fetches each axis
// once for all of them.
#define locate(axes, along, index) locate_in(axes, LENGTH_OF(axes), along, index)
#define locate_each(axes, along, index, at, count)                                                 \
    locate_each_in(axes, LENGTH_OF(axes), along, index, at, count)

// The nearest index at which a pack of `pack` elements lies inside the walk.
INLINE count_t inside(walk along, count_t index, int pack)
{
    return min(index, (count_t)(along.count - pack));
}

INLINE walk without_first_axis(walk along)
{
    return (walk){along.first + 1, along.rank - 1, 0};
}
