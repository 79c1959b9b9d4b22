// Adding rows of computed elements to the lanes. Contiguous inputs are read as a built-in reduction
// reads its own. Otherwise the elements pass through the first-level cache, a PIECE at a time, so
// that whatever the strides, the body stands in a plain loop.
//
// Takes from C:
//   DEPTH           rows that are added to the lanes at once
//   input_t         an element of the input
//   number          the type that is computed in
//   EACH_PARAMETER  applies a macro to each parameter's number
//   PIECE           elements of a row that are computed at once
//   JOINT_ROWS      contiguous rows that are read together
// From map_reduce/map_reduce.cl:
//   source          where the elements come from
// From reduce/lanes_cpu.cl:
//   lanes           a row of totals
//   batch           rows to add to them
// From reduce/operators.cl:
//   CONSTANT_AS     the operator's constant, such as a threshold, as some type
// From declared/arguments.cl:
//   OWN_OF          names something of parameter n
// From declared/values.cl:
//   ndcl_values     what the body sees for one element: ndcl_0, ndcl_1 and so on

#define GATHER(n)                                                                                  \
    OWN_OF(n, stored) stage##n[PIECE];                                                             \
    const OWN_OF(n, stored) *row##n =                                                              \
        OWN_OF(n, gather)(stage##n, input, &at, step, count, b->prefetches);
#define GET(n) values.ndcl_##n = OWN_OF(n, get)(row##n, input, &at, step, lane);
#define IS_CONTIGUOUS(n) &&OWN_OF(n, is_contiguous)(all->input, all->step)
#define DECLARE_ROWS(n) global const OWN_OF(n, stored) * row##n[JOINT_ROWS];
#define FIND_ROW(n) row##n[d] = OWN_OF(n, row)(input, &at[d]);
#define FETCH_AHEAD(n) OWN_OF(n, fetch_ahead)(row##n[d], advance.of, round);
#define READ(n)                                                                                    \
    values.ndcl_##n = OWN_OF(n, read)(row##n[d], input, &at[d], advance.of, round, step.of, lane);

typedef input_t piece[PIECE];

// For `count` elements of each row, from the one at `corner`.
static __attribute__((noinline)) void compute_rows(piece *restrict computed, source input,
                                                   const batch *b, int depth, const offsets *corner,
                                                   const long *step, long count)
{
#pragma unroll 1
    for (int d = 0; d < depth; d++) {
        const offsets at = add_offsets(*corner, b->row[d]);
        EACH_PARAMETER(GATHER)
        VECTORISED_IF_SAFE
        for (long lane = 0; lane < count; lane++) {
            ndcl_values values;
            EACH_PARAMETER(GET)
            computed[d][lane] = ndcl_compute(&values);
        }
    }
}

INLINE void add_staged_rows(lanes *all, long count, const batch *b, int depth)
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
            compute_rows(computed, all->input, b, depth, &corner, all->step, length);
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

// Adds JOINT_ROWS rows of the batch, from `rows` on.
INLINE void add_contiguous_rows(lanes *all, long count, const batch *b, const offsets *rows)
{
    const operator_arguments given = all->p->arguments;
    const source input = all->input;
    offsets at[JOINT_ROWS], step = {{0}}, advance = {{0}};
    uint ticket[DEPTH];
    move_along(&step, all->step, 1);
    move_along(&advance, all->p->axes[all->p->reduced.first].stride, b->positions);
    EACH_PARAMETER(DECLARE_ROWS)
    UNROLLED (d, JOINT_ROWS) {
        at[d] = add_offsets(all->origin, rows[d]);
        EACH_PARAMETER(FIND_ROW)
        ticket[d] = (uint)(rows[d].of[TARGET] - all->first_index);
    }

#pragma unroll 1
    for (long round = 0; round < b->rounds; round++) {
        if (b->prefetches) {
            UNROLLED (d, JOINT_ROWS) {
                EACH_PARAMETER(FETCH_AHEAD)
            }
        }
        VECTORISED
        for (long lane = 0; lane < count; lane++) {
            input_t element[DEPTH];
            UNROLLED (d, JOINT_ROWS) {
                ndcl_values values;
                EACH_PARAMETER(READ)
                element[d] = ndcl_compute(&values);
            }
            add_elements(all, lane, element, ticket, JOINT_ROWS, &given);
        }
        UNROLLED (d, JOINT_ROWS)
            ticket[d] += (uint)b->positions;
    }
}

INLINE void add_rows(lanes *all, long count, const batch *b, int depth)
{
    if (depth == DEPTH EACH_PARAMETER(IS_CONTIGUOUS)) {
#pragma unroll 1
        for (int d = 0; d < DEPTH; d += JOINT_ROWS)
            add_contiguous_rows(all, count, b, &b->row[d]);
    } else {
        add_staged_rows(all, count, b, depth);
    }
}

// The channels of neighbouring pixels are computed as one row.
INLINE void add_pixels(lanes *all, long count, int channels)
{
    const operator_arguments given = all->p->arguments;
    const uint ticket[MAX_CHANNELS] = {0, 1, 2, 3};
    const long *step = all->p->axes[all->p->reduced.first].stride;
    batch single;
    single.row[0] = (offsets){{0}};
    single.prefetches = true;
    offsets corner = all->origin;
#pragma unroll 1
    for (long first = 0; first < count; first += PIECE / MAX_CHANNELS) {
        piece computed;
        const long pixels = min(count - first, (long)PIECE / MAX_CHANNELS);
        compute_rows(&computed, all->input, &single, 1, &corner, step, pixels * channels);
        VECTORISED
        for (long pixel = 0; pixel < pixels; pixel++) {
            input_t element[DEPTH];
            UNROLLED_UP_TO (c, channels, MAX_CHANNELS)
                element[c] = computed[pixel * channels + c];
            add_elements(all, first + pixel, element, ticket, channels, &given);
        }
        move_along(&corner, step, pixels * channels);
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
        compute_rows(&computed, all->input, &single, 1, &corner, all->step, end - first);
        for (long lane = first; lane < end; lane++) {
            const long index = row.of[TARGET] + all->position[lane] * all->step[TARGET];
            add_to_total(all, lane,
                         lift(computed[lane - first], index, CONSTANT_AS(number, &given), &given));
        }
    }
}
