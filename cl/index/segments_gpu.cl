// Template: NAME reduces the slices of sorted keys. A segment is the positions that share a key.
//
// A work-item runs through one chunk of positions, for one pack of the slice. It folds each segment
// that lies inside the chunk into the target. The first and the last may go on in other chunks, so
// their totals and keys become the input of a further pass, until one chunk holds them all.
//
//   keys      0 0 1 2 | 2 2 2 2 | 2 3 4 4     this pass writes 1 and 3,
//   next      0     2 | 2     2 | 2     4     and leaves two totals for each chunk
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group
//   DEPTH       positions that each one reads at once
//   PACK        elements in a pack, which the planner counts as one
//   PACK_BYTES  bytes in a pack
//   IDENTITY    the number that folding leaves any other unchanged by
//   element_t   an element of the arrays
//   number      the type that is computed in

#undef pack_t
#define pack_t JOIN(NAME, _pack)
typedef struct __attribute__((aligned(PACK_BYTES))) {
    element_t at[PACK];
} pack_t;

// Leaves the total in `*partial`, or if that is null folds it into `*target`. Then begins anew.
INLINE void JOIN(NAME, _settle)(number *total, global pack_t *target, global pack_t *partial)
{
    pack_t settled;
    if (!partial) {
        UNROLLED (e, PACK)
            total[e] = fold(to_number(target->at[e]), total[e]);
    }
    UNROLLED (e, PACK) {
        settled.at[e] = to_element(total[e]);
        total[e] = (number)IDENTITY;
    }
    *(partial ? partial : target) = settled;
}

KERNEL_OF(GROUP)
NAME(global pack_t *restrict target, global const pack_t *restrict source,
     global const uchar *restrict keys, global const uint *restrict ledger,
     global const uchar *restrict order, global pack_t *restrict partials,
     global uchar *restrict next_keys, scatter_parameters p)
{
    count_t outer = GROUP_INDEX * GROUP + (count_t)get_local_id(0);
    if (outer >= (count_t)p.items || ledger[LEDGER_VETO]) return;
    const count_t inner = take_digit(&outer, p.inner_count), chunk = take_digit(&outer, p.chunks);
    const count_t slice = (count_t)p.inner_count.value, chunks = (count_t)p.chunks.value;
    const count_t first = chunk * (count_t)p.chunk_length;
    const count_t last = inside(p.positions, first + (count_t)p.chunk_length - 1, 1);
    const int width = p.keys.key_width;

    count_t key = load_key(keys, first, width);
    if (chunks > 1 && inner == 0 && outer == 0) {
        store_key(next_keys, 2 * chunk, width, key);
        store_key(next_keys, 2 * chunk + 1, width, load_key(keys, last, width));
    }

    const offsets at = add_offsets(locate(p.axes, p.inner, inner), locate(p.axes, p.outer, outer));
    target = START_AT(pack_t, target, p.offset[TARGET] + at.of[TARGET]);
    source = START_AT(pack_t, source, p.offset[SOURCE] + at.of[SOURCE]);
    global pack_t *head = 0, *tail = 0;
    if (chunks > 1) {
        head = partials + (outer * chunks + chunk) * 2 * slice + inner;
        tail = head + slice;
    }

    number total[PACK];
    UNROLLED (e, PACK)
        total[e] = (number)IDENTITY;
#pragma unroll 1
    for (count_t next = first; next <= last; next += DEPTH) {
        count_t position[DEPTH], its_key[DEPTH];
        UNROLLED (k, DEPTH) {
            position[k] = min(next + k, last);
            its_key[k] = load_key(keys, position[k], width);
        }
        if (p.order_width) {
            UNROLLED (k, DEPTH)
                position[k] = load_key(order, position[k], (int)p.order_width);
        }
        offsets from[DEPTH];
        locate_each(p.axes, p.positions, position, from, DEPTH);
        pack_t value[DEPTH];
        UNROLLED (k, DEPTH)
            value[k] = source[from[k].of[SOURCE]];

        UNROLLED (k, DEPTH) {
            if (its_key[k] != key) {
                JOIN(NAME, _settle)(total, target + key * (count_t)p.step, head);
                head = 0;
                key = its_key[k];
            }
            UNROLLED (e, PACK) {
                if (next + k <= last) total[e] = fold(total[e], to_number(value[k].at[e]));
            }
        }
    }
    // Where the first segment is also the last, the second total is the identity.
    if (head) JOIN(NAME, _settle)(total, target, head);
    JOIN(NAME, _settle)(total, target + key * (count_t)p.step, tail);
}
