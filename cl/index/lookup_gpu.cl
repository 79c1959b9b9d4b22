// The first half of a lookup, in which a work-item finds several elements at once.

#define LOAD_INDICES(type)                                                                         \
    UNROLLED_LATE (k, depth)                                                                       \
    bits[k] = START_AT(const type, indices, p->offset[INDEX_COLUMN])[at[k].of[INDEX_COLUMN]]

enum { MAX_DEPTH = 16 };

// Finds steps `first`, `first + apart` and so on of the walk. Any past its end repeat its last.
INLINE void look_up(const lookup_parameters *p, global const uchar *indices,
                    global stray_report *report, count_t first, int apart, int depth, offsets *at,
                    index_t *place)
{
    count_t step[MAX_DEPTH];
    UNROLLED_LATE (k, depth)
        step[k] = inside(p->all, first + k * apart, 1);
    locate_each(p->axes, p->all, step, at, depth);

    ulong bits[MAX_DEPTH];
    if (p->rule.width == 8) {
        LOAD_INDICES(ulong);
    } else if (p->rule.width == 4) {
        LOAD_INDICES(uint);
    } else if (p->rule.width == 2) {
        LOAD_INDICES(ushort);
    } else {
        LOAD_INDICES(uchar);
    }
    UNROLLED_LATE (k, depth)
        place[k] = (index_t)find_place(extend_sign(bits[k], &p->rule), &p->rule, report);
}
