// Moves the marked elements of any view, row by row. A row has either one mark, or one for each
// element, or one for each of the short blocks that it is made of.
//
// Takes from C:
//   WIDTH      bytes in an element
// From common/move.cl:
//   source_t   an element
// From mask/marks.cl:
//   mark_word  32 marks, and the number before them

typedef enum { TAKES, PUTS, FILLS } action;

// What is left of a row in both arrays.
typedef struct {
    global source_t *covered, *packed;
    long covered_step, packed_step;
    source_t scalar;
} row_pair;

INLINE void move_one(action what, const row_pair *row, long covered, long packed)
{
    global source_t *element = row->covered + covered * row->covered_step;
    if (what == TAKES)
        row->packed[packed * row->packed_step] = *element;
    else
        *element = what == FILLS ? row->scalar : row->packed[packed * row->packed_step];
}

INLINE void move_all(action what, const row_pair *row, long covered, long packed, long count)
{
    if (count >= 8 && row->covered_step == 1 && (what == FILLS || row->packed_step == 1)) {
        const row_pair runs = {row->covered, row->packed, 1, 1, row->scalar};
        VECTORISED
        for (long k = 0; k < count; k++)
            move_one(what, &runs, covered + k, packed + k);
        return;
    }
#pragma unroll 1
    for (long k = 0; k < count; k++)
        move_one(what, row, covered + k, packed + k);
}

INLINE void move_block(action what, const row_pair *row, long covered, long packed,
                       const walk_axis *block)
{
    const row_pair part = {row->covered + covered * row->covered_step,
                           row->packed + packed * row->packed_step, block->stride[COVERED],
                           block->stride[PACKED], row->scalar};
#pragma unroll 1
    for (long k = 0; k < block->length.value; k++)
        move_one(what, &part, k, k);
}

INLINE void move_marked(action what, const row_pair *row, global const mark_word *words, long place,
                        long count, const walk_axis *block)
{
    for (long done = 0, packed = 0; done < count;) {
        const int skipped = (ulong)(place + done) % WORD_MARKS;
        const int length = min(count - done, (long)(WORD_MARKS - skipped));
        uint bits = words[(ulong)(place + done) / WORD_MARKS].x >> skipped;
        bits &= ~0u >> (WORD_MARKS - length);
        if (block->length.value) {
            for (; bits; bits &= bits - 1)
                move_block(what, row, done + lowest_mark(bits), packed++, block);
        } else if (bits == ~0u) {
            move_all(what, row, done, packed, WORD_MARKS);
            packed += WORD_MARKS;
        } else {
            for (; bits; bits &= bits - 1)
                move_one(what, row, done + lowest_mark(bits), packed++);
        }
        done += length;
    }
}

INLINE void move_share(action what, global const mark_word *words, global const ulong *starts,
                       global source_t *covered, global source_t *packed, const move_parameters *p)
{
    const walk_axis *inner = &p->axes[p->all.first];
    const bool has_many_marks = inner->stride[MARK] != 0;
    const long first = get_global_id(0) * p->share;
    cursor at;
    long column = seek(&at, p->axes, p->all, first);
    for (long left = min(p->share, p->all.count - first); left > 0; column = 0) {
        const long count = min(left, inner->length.value - column);
        offsets start = at.row;
        move_along(&start, inner->stride, column);
        const long place = start.of[MARK];
        if (has_many_marks || is_marked(words[(ulong)place / WORD_MARKS], place)) {
            const row_pair row = {
                covered + start.of[COVERED],
                packed + start.of[PACKED] + (long)rank_of(words, starts, place) * p->step,
                inner->stride[COVERED], has_many_marks ? p->step : inner->stride[PACKED],
                REPEATED(WIDTH, p->repeated)};
            if (has_many_marks)
                move_marked(what, &row, words, place, count, &p->block);
            else
                move_all(what, &row, 0, 0, count);
        }
        left -= count;
        next_row(&at, p->axes, p->all);
    }
}

KERNEL_OF(1)
mask_move(global const mark_word *words, global const ulong *starts, global source_t *source,
          global source_t *target, move_parameters p)
{
    global source_t *covered = (p.puts ? target : source) + p.offset[COVERED];
    global source_t *packed = (p.puts ? source : target) + p.offset[PACKED];
    if (p.is_scalar)
        move_share(FILLS, words, starts, covered, packed, &p);
    else if (p.puts)
        move_share(PUTS, words, starts, covered, packed, &p);
    else
        move_share(TAKES, words, starts, covered, packed, &p);
}
