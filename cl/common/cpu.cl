// What the CPU-shaped kernels share. A work-item is a thread with a long stretch of work.
//
// Takes from C:
//   COMPUTED  defined if a user's body computes the elements of a reduction

// The usual convention passes two floats as a vector, and a loop that has one is not vectorised.
#ifdef __x86_64__
#undef INLINE
#define INLINE static inline __attribute__((always_inline, regcall))
#endif

// Steps through a walk by rows, with no division after the first. A row is its first axis.
typedef struct {
    offsets row;
    long digit[MAX_AXES];
} cursor;

// Moves to the row that holds element `index`, and returns the element's place in that row.
INLINE long seek(cursor *at, const walk_axis *axes, walk along, long index)
{
    const long length = max(axes[along.first].length.value, 1L);
    const long column = index % length;
    index /= length;
    at->row = (offsets){{0}};
    for (int d = 1; d < along.rank; d++) {
        const walk_axis *axis = &axes[along.first + d];
        at->digit[d] = index % axis->length.value;
        index /= axis->length.value;
        move_along(&at->row, axis->stride, at->digit[d]);
    }
    return column;
}

INLINE void next_row(cursor *at, const walk_axis *axes, walk along)
{
    for (int d = 1; d < along.rank; d++) {
        const walk_axis *axis = &axes[along.first + d];
        move_along(&at->row, axis->stride, 1);
        if (++at->digit[d] < axis->length.value) return;
        at->digit[d] = 0;
        move_along(&at->row, axis->stride, -axis->length.value);
    }
}

// For a count that is constant only once its function is inlined, which is too late for PoCL.
#define UNROLLED_UP_TO(k, count, most)                                                             \
    UNROLLED (k, most)                                                                             \
        if (k < (count))

// How far ahead of a run to prefetch.
enum { AHEAD_BYTES = 2048 };

// What to prefetch, from an element of a walk: a later part of its row if that is long, or else a
// later row.
INLINE offsets look_ahead(const walk_axis *axes, walk along, long width)
{
    const long row_bytes = max(axes[along.first].length.value, 1L) * width;
    const bool by_rows = along.rank > 1 && row_bytes <= 4 * AHEAD_BYTES;
    const long step_bytes = by_rows ? row_bytes : width;
    offsets ahead = {{0}};
    move_along(&ahead, axes[along.first + by_rows].stride, (AHEAD_BYTES - 1) / step_bytes + 1);
    return ahead;
}

// An ordinary store first reads the cache line that it is about to overwrite; a streaming one does
// not.
#ifdef RUNS_ON_CPU
#define STREAM(value, pointer) __builtin_nontemporal_store(value, pointer)
#define PREFETCH(pointer) __builtin_prefetch((const void *)(ulong)(pointer), 0, 2)
// For a loop whose rounds are independent. With a user's text in it, the compiler must prove that.
#ifdef COMPUTED
#define VECTORISED _Pragma("clang loop vectorize(enable) interleave(disable)")
#else
#define VECTORISED _Pragma("clang loop vectorize(assume_safety) interleave(disable)")
#endif
// PoCL 5 vectorises only the loops that ask for it. Two rounds at once hide the latency of a long
// body.
#define VECTORISED_IF_SAFE _Pragma("clang loop vectorize(enable) interleave_count(2)")
#else
#define STREAM(value, pointer) (*(pointer) = (value))
#define PREFETCH(pointer)
#define VECTORISED
#define VECTORISED_IF_SAFE
#endif
