// The first half of a lookup, which finds a block of elements at a time.

enum { BLOCK = 512, ELEMENTS_AHEAD = 32, LONG_ROW = 16 };

#define NOWHERE LONG_MIN

// Past the last offset there is room for those that a prefetch reads.
typedef struct {
    long to[BLOCK + ELEMENTS_AHEAD];
    long from[BLOCK + ELEMENTS_AHEAD]; // NOWHERE for a stray.
    bool may_have_strays;
} found_block;

INLINE void fill_ramp(long *ramp, int count, long first, long step)
{
    VECTORISED
    for (int i = 0; i < count; i++, first += step)
        ramp[i] = first;
}

// Prefetches the first elements, and lets a loop prefetch ahead without testing for the end.
INLINE void begin_prefetching(global const uchar *base, int width, long *offsets, int count)
{
    UNROLLED (i, ELEMENTS_AHEAD)
        offsets[count + i] = 0;
#pragma unroll 1
    for (int i = 0; i < min(count, (int)ELEMENTS_AHEAD); i++)
        PREFETCH(base + (ulong)offsets[i] * width);
}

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

INLINE offsets share_offsets(const lookup_share *share, const lookup_parameters *p)
{
    offsets at = share->at.row;
    move_along(&at, p->axes[0].stride, share->column);
    return at;
}

// The steps must lie in one row.
INLINE void advance(lookup_share *share, const lookup_parameters *p, int steps)
{
    share->left -= steps;
    share->column += steps;
    if (share->column < p->axes[0].length.value) return;
    share->column = 0;
    next_row(&share->at, p->axes, p->all);
}

// The usual case, in vectors: contiguous indices of one row. Returns whether all were in range.
INLINE bool find_in_row(const lookup_parameters *p, global const uchar *indices, int width,
                        offsets at, int count, found_block *found)
{
    const index_rule rule = p->rule;
    const long stride = p->stride, step = p->axes[0].stride[SOURCE];
    indices += (p->offset[INDEX_COLUMN] + at.of[INDEX_COLUMN]) * width;
#pragma unroll 1
    for (int byte = 0; byte < count * width; byte += LINE_BYTES)
        PREFETCH(indices + BLOCK * width + byte);

    long from = at.of[SOURCE], outside = 0;
    VECTORISED
    for (int i = 0; i < count; i++, from += step) {
        const ulong place =
            count_from_start(extend_sign(load_key(indices, i, width), &rule), &rule);
        outside |= place >= (ulong)rule.range.length;
        found->from[i] = from + place * stride;
    }
    fill_ramp(found->to, count, at.of[TARGET], p->axes[0].stride[TARGET]);
    return !outside;
}

// A block runs on from one row to the next, so that short rows cost little.
INLINE void list_block(lookup_share *share, const lookup_parameters *p, int count,
                       found_block *found, long *index_at)
{
    const walk_axis row = p->axes[0];
    for (int done = 0; done < count;) {
        const int piece = (int)min((long)count - done, row.length.value - share->column);
        offsets at = share_offsets(share, p);
#pragma unroll 1
        for (const int end = done + piece; done < end; done++, move_along(&at, row.stride, 1)) {
            found->to[done] = at.of[TARGET];
            found->from[done] = at.of[SOURCE];
            index_at[done] = at.of[INDEX_COLUMN];
        }
        advance(share, p, piece);
    }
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
    int count = (int)min(share->left, (long)BLOCK);
    const walk_axis *row = &p->axes[0];
    if (row->length.value >= LONG_ROW && row->stride[INDEX_COLUMN] == 1 && p->rule.width >= 4) {
        const offsets at = share_offsets(share, p);
        count = (int)min((long)count, row->length.value - share->column);
        if (p->rule.width == 8 ? find_in_row(p, indices, 8, at, count, found)
                               : find_in_row(p, indices, 4, at, count, found)) {
            found->may_have_strays = false;
            advance(share, p, count);
            return count;
        }
    }

    long index[BLOCK];
    found->may_have_strays = true;
    list_block(share, p, count, found, index);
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
