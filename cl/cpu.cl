// What the CPU-shaped kernels share. A work-item is a thread with a long stretch of work.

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

// An ordinary store first reads the line that it is about to overwrite; a streaming one does not.
#ifdef RUNS_ON_CPU
#define STREAM(value, pointer) __builtin_nontemporal_store(value, pointer)
#define PREFETCH(pointer) __builtin_prefetch((const void *)(ulong)(pointer), 0, 2)
#else
#define STREAM(value, pointer) (*(pointer) = (value))
#define PREFETCH(pointer)
#endif
