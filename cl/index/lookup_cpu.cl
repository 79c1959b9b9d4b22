// The first half of a lookup, which finds a block of elements at a time.

enum { BLOCK = 256 };

#define NOWHERE LONG_MIN

typedef struct {
    long to[BLOCK];
    long from[BLOCK]; // NOWHERE for a stray.
} found_block;

// A work-item's share of the walk.
typedef struct {
    cursor at;
    long column, left;
} lookup_share;

INLINE void begin_share(lookup_share *share, const lookup_parameters *p, long number)
{
    share->column = seek(&share->at, p->axes, p->all, number * p->share);
    share->left = min(p->share, p->all.count - number * p->share);
}

// A block runs on from one row to the next, so that short rows cost little.
INLINE int list_block(lookup_share *share, const lookup_parameters *p, found_block *found,
                      long *index_at)
{
    const int count = (int)min(share->left, (long)BLOCK);
    const walk_axis row = p->axes[0];
    for (int done = 0; done < count;) {
        const int piece = (int)min((long)count - done, row.length.value - share->column);
        offsets at = share->at.row;
        move_along(&at, row.stride, share->column);
        VECTORISED
        for (int i = 0; i < piece; i++) {
            found->to[done + i] = at.of[TARGET] + i * row.stride[TARGET];
            found->from[done + i] = at.of[SOURCE] + i * row.stride[SOURCE];
            index_at[done + i] = at.of[INDEX_COLUMN] + i * row.stride[INDEX_COLUMN];
        }
        done += piece;
        share->column += piece;
        if (share->column < row.length.value) break;
        share->column = 0;
        next_row(&share->at, p->axes, p->all);
    }
    share->left -= count;
    return count;
}

#define LOAD_INDICES(type)                                                                         \
    _Pragma("unroll 1") for (int i = 0; i < count; i++)                                            \
    {                                                                                              \
        global const type *stored =                                                                \
            (global const type *)indices + p->offset[INDEX_COLUMN] + index[i];                     \
        PREFETCH(stored + AHEAD_BYTES / sizeof(type));                                             \
        index[i] = *stored;                                                                        \
    }

// Finds the share's next block, and returns its length.
INLINE int look_up(lookup_share *share, const lookup_parameters *p, global const uchar *indices,
                   global stray_report *report, found_block *found)
{
    long index[BLOCK];
    const int count = list_block(share, p, found, index);
    if (p->rule.width == 8) {
        LOAD_INDICES(ulong)
    } else if (p->rule.width == 4) {
        LOAD_INDICES(uint)
    } else if (p->rule.width == 2) {
        LOAD_INDICES(ushort)
    } else {
        LOAD_INDICES(uchar)
    }

    const index_rule rule = p->rule;
    const long stride = p->stride;
#pragma unroll 1
    for (int i = 0; i < count; i++) {
        const long place = find_place(extend_sign(index[i], &rule), &rule, report);
        found->from[i] = place == STRAY ? NOWHERE : found->from[i] + place * stride;
    }
    return count;
}

// How many runs of that many bytes to prefetch ahead, and how much of each.
INLINE int runs_ahead(long bytes)
{
    return (int)clamp(2 * AHEAD_BYTES / max(bytes, 1L), 1L, 32L);
}

INLINE void prefetch_run(global const void *run, long bytes)
{
    bytes = min(bytes, (long)AHEAD_BYTES);
#pragma unroll 1
    for (long at = -(long)((size_t)run % LINE_BYTES); at < bytes; at += LINE_BYTES)
        PREFETCH((global const uchar *)run + at);
}
