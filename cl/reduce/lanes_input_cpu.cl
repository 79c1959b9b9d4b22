// Adding rows of an array to the lanes.
//
// Takes from C:
//   DEPTH        rows that are added to the lanes at once
//   input_t      an element of the input
//   number       the type that is computed in
//   to_number    makes a number of an input_t
// From reduce/lanes_cpu.cl:
//   lanes        a row of totals
//   batch        rows to add to them
// From reduce/operators.cl:
//   state        a partial result
//   CONSTANT_AS  the operator's constant, such as a threshold, as some type

enum { NARROW_LINES = 2 };

INLINE void fetch_ahead(global const input_t *from, int lines)
{
    UNROLLED_UP_TO (line, lines, NARROW_LINES * MAX_CHANNELS)
        PREFETCH((size_t)from + AHEAD_BYTES + line * LINE_BYTES);
}

INLINE void add_even_rows(lanes *all, long count, const batch *b, int depth, long step)
{
    const operator_arguments given = all->p->arguments;
    const long advance = b->positions * all->p->axes[all->p->reduced.first].stride[SOURCE];
    global const input_t *row[DEPTH];
    uint ticket[DEPTH];
    UNROLLED_UP_TO (d, depth, DEPTH) {
        row[d] = all->input + all->origin.of[SOURCE] + b->row[d].of[SOURCE];
        ticket[d] = (uint)(b->row[d].of[TARGET] - all->first_index);
    }

#pragma unroll 1
    for (long round = 0; round < b->rounds; round++) {
        if (b->prefetches) {
            UNROLLED_UP_TO (d, depth, DEPTH)
                fetch_ahead(row[d] + round * advance, NARROW_LINES);
        }
        VECTORISED
        for (long lane = 0; lane < count; lane++) {
            input_t element[DEPTH];
            UNROLLED_UP_TO (d, depth, DEPTH)
                element[d] = row[d][round * advance + lane * step];
            add_elements(all, lane, element, ticket, depth, &given);
        }
        UNROLLED_UP_TO (d, depth, DEPTH)
            ticket[d] += (uint)b->positions;
    }
}

// Gives each lane a pixel. With a constant count of channels, the compiler parts them by shuffles.
INLINE void add_pixels(lanes *all, long count, int channels)
{
    enum { BLOCK = NARROW_LINES * LINE_BYTES / sizeof(input_t) };
    const operator_arguments given = all->p->arguments;
    const uint ticket[MAX_CHANNELS] = {0, 1, 2, 3};
    global const input_t *input = all->input + all->origin.of[SOURCE];
#pragma unroll 1
    for (long first = 0; first < count; first += BLOCK) {
        fetch_ahead(input + first * channels, NARROW_LINES * channels);
        const long end = min(first + BLOCK, count);
        VECTORISED
        for (long lane = first; lane < end; lane++) {
            input_t element[DEPTH];
            UNROLLED_UP_TO (c, channels, MAX_CHANNELS)
                element[c] = input[lane * channels + c];
            add_elements(all, lane, element, ticket, channels, &given);
        }
    }
}

// For indices in any order, and thresholds of their own.
INLINE void add_any_row(lanes *all, long count, offsets row)
{
    const operator_arguments given = all->p->arguments;
    row.of[SOURCE] += all->origin.of[SOURCE];
#pragma unroll 1
    for (long lane = 0; lane < count; lane++) {
        const number threshold =
            has_thresholds(all->p)
                ? to_number(all->thresholds[row.of[THIRD] + lane * all->step[THIRD]])
                : CONSTANT_AS(number, &given);
        const state element =
            lift(all->input[row.of[SOURCE] + lane * all->step[SOURCE]],
                 row.of[TARGET] + all->position[lane] * all->step[TARGET], threshold, &given);
        add_to_total(all, lane, element);
    }
}

INLINE void add_rows(lanes *all, long count, const batch *b, int depth)
{
    if (all->step[SOURCE] == 1)
        add_even_rows(all, count, b, depth, 1);
    else
        add_even_rows(all, count, b, depth, all->step[SOURCE]);
}
