// Adding rows of computed elements to the lanes, a PIECE of the lanes at a time. The elements pass
// through the first-level cache, so that whatever the strides, the body stands once in a plain
// loop.

#define LINE_UP(n)                                                                                 \
    ndcl_stored##n stage##n[PIECE];                                                                \
    const ndcl_stored##n *line##n =                                                                \
        ndcl_line_up##n(stage##n, all->input, &at, all->step, count, b->prefetches);
#define GET(n) values.ndcl_##n = ndcl_get##n(line##n, all->input, &at, all->step, lane);

typedef input_t piece[PIECE];

// For `count` lanes, from the one at `corner`.
static __attribute__((noinline)) void compute_rows(piece *restrict computed, const lanes *all,
                                                   const batch *b, int depth, const offsets *corner,
                                                   long count)
{
#pragma unroll 1
    for (int d = 0; d < depth; d++) {
        const offsets at = add_offsets(*corner, b->row[d]);
        EACH_PARAMETER(LINE_UP)
        VECTORISED
        for (long lane = 0; lane < count; lane++) {
            ndcl_values values;
            EACH_PARAMETER(GET)
            computed[d][lane] = ndcl_compute(&values);
        }
    }
}

INLINE void add_rows(lanes *all, long count, const batch *b, int depth)
{
    const operator_arguments given = all->p->arguments;
    piece computed[DEPTH] __attribute__((aligned(LINE_BYTES)));
    uint ticket[DEPTH];
    UNROLLED_UP_TO (d, depth, DEPTH)
        ticket[d] = (uint)(b->row[d].of[TARGET] - all->first_index);

    offsets start = all->origin;
#pragma unroll 1
    for (long round = 0; round < b->rounds; round++) {
        offsets corner = start;
#pragma unroll 1
        for (long first = 0; first < count; first += PIECE) {
            const long length = min(count - first, (long)PIECE);
            compute_rows(computed, all, b, depth, &corner, length);
            VECTORISED
            for (long lane = 0; lane < length; lane++) {
                input_t element[DEPTH];
                UNROLLED_UP_TO (d, depth, DEPTH)
                    element[d] = computed[d][lane];
                add_elements(all, first + lane, element, ticket, depth, &given);
            }
            move_along(&corner, all->step, PIECE);
        }
        move_along(&start, all->p->axes[all->p->reduced.first].stride, b->positions);
        UNROLLED_UP_TO (d, depth, DEPTH)
            ticket[d] += (uint)b->positions;
    }
}

// For indices in any order.
INLINE void add_any_row(lanes *all, long count, offsets row)
{
    const operator_arguments given = all->p->arguments;
    batch single;
    single.row[0] = row;
    single.prefetches = false;
    offsets corner = all->origin;
#pragma unroll 1
    for (long first = 0; first < count; first += PIECE, move_along(&corner, all->step, PIECE)) {
        piece computed;
        const long end = min(first + PIECE, count);
        compute_rows(&computed, all, &single, 1, &corner, end - first);
        for (long lane = first; lane < end; lane++) {
            const long index = row.of[TARGET] + all->position[lane] * all->step[TARGET];
            add_to_total(all, lane,
                         lift(computed[lane - first], index, CONSTANT_AS(number, &given), &given));
        }
    }
}
