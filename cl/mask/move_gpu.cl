// Template: moves the marked elements of any view. Each work-item looks up the marks of DEPTH
// packs, each of which lies within what one mark stands for.
//
// Takes from C:
//   NAME        the kernel's name
//   GROUP       work-items in a group
//   DEPTH       accesses that a work-item has in flight
//   PACK_BYTES  bytes in a pack
// From common/move.cl:
//   source_t    an element
// From mask/marks.cl:
//   mark_word   32 marks, and the number before them

KERNEL_OF(GROUP)
NAME(global const mark_word *words, global const ulong *starts, global const source_t *source,
     global source_t *target, move_parameters p)
{
    typedef BITS(PACK_BYTES) pack_t;
    source += p.puts ? p.offset[PACKED] : p.offset[COVERED];
    target += p.puts ? p.offset[COVERED] : p.offset[PACKED];

    const count_t first = (count_t)p.first + GROUP_INDEX * (GROUP * DEPTH) + get_local_id(0);
    count_t index[DEPTH];
    offsets at[DEPTH];
    UNROLLED (d, DEPTH)
        index[d] = inside(p.all, first + d * GROUP, 1);
    locate_each(p.axes, p.all, index, at, DEPTH);

    bool moves[DEPTH];
    UNROLLED (d, DEPTH) {
        const count_t place = at[d].of[MARK];
        moves[d] = is_marked(words[place / WORD_MARKS], place) &
                   (first + d * GROUP < (count_t)p.all.count);
        at[d].of[PACKED] += (index_t)rank_of(words, starts, place) * (index_t)p.step;
    }

    pack_t loaded[DEPTH];
    UNROLLED (d, DEPTH) {
        const index_t from = p.puts ? at[d].of[PACKED] : at[d].of[COVERED];
        loaded[d] = REPEATED(PACK_BYTES, p.repeated);
        if (moves[d] && !p.is_scalar) loaded[d] = *(global const pack_t *)(source + from);
    }
    UNROLLED (d, DEPTH) {
        const index_t to = p.puts ? at[d].of[COVERED] : at[d].of[PACKED];
        if (moves[d]) *(global pack_t *)(target + to) = loaded[d];
    }
}
