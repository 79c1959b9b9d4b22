// A row of lanes, each with its own total, to which a few rows of input are added at a time: a loop
// that the compiler turns into vectors. The lanes lie evenly spaced in memory.

#if defined(FIND) || defined(HAS_VALUES)
#define HAS_TICKETS
#endif

#define NO_TICKET ((uint)NO_INDEX)

// The fields of the totals lie apart, as vectors want them.
#if defined(VAR) || defined(NANMEAN)
typedef real field;
#else
typedef state field;
#endif

enum { FIELDS = sizeof(state) / sizeof(field) };

typedef union {
    state whole;
    field fields[FIELDS];
} split_state;

typedef struct {
    field totals[FIELDS][MAX_LANES];
    uchar position[MAX_LANES]; // Of each lane, along the first reduced axis.
    long step[COLUMNS];        // From lane to lane. For TARGET, from position to position.
    global const input_t *input, *thresholds;
    const reduce_parameters *p;

    // Indices of 64 bits make for slow vectors. Where they can, lanes note only which row holds
    // their answer, counted from `first_index`.
    bool uses_tickets;
    long first_index;
#ifdef HAS_TICKETS
    uint ticket[MAX_LANES];
#endif
#ifdef HAS_VALUES
    number best[MAX_LANES];
#endif
} lanes;

INLINE state total_of(const lanes *all, long lane)
{
    split_state total;
    UNROLLED (k, FIELDS)
        total.fields[k] = all->totals[k][lane];
    return total.whole;
}

INLINE void set_total(lanes *all, long lane, state whole)
{
    const split_state total = {whole};
    UNROLLED (k, FIELDS)
        all->totals[k][lane] = total.fields[k];
}

INLINE void add_to_total(lanes *all, long lane, state more)
{
    set_total(all, lane, combine(total_of(all, lane), more));
}

INLINE bool can_use_tickets(const reduce_parameters *p)
{
#ifdef HAS_TICKETS
    return p->in_index_order && !has_thresholds(p) && p->chunk_length < NO_TICKET;
#else
    return false;
#endif
}

// A tree keeps rounding errors small and leaves the additions independent.
INLINE void add_states(lanes *all, long lane, state *states, int depth)
{
#pragma unroll
    for (int span = 1; span < DEPTH; span *= 2) {
        UNROLLED (d, DEPTH) {
            if (d % (2 * span) == 0 && d + span < depth)
                states[d] = combine(states[d], states[d + span]);
        }
    }
    add_to_total(all, lane, states[0]);
}

// Adds one element of each row to a lane. The tickets must ascend.
INLINE void add_elements(lanes *all, long lane, const input_t *element, const uint *ticket,
                         int depth, const operator_arguments *given)
{
    const number threshold = CONSTANT_AS(number, given);
#if defined(FIND)
    uint first = all->ticket[lane];
    UNROLLED_UP_TO (d, depth, DEPTH) {
        const uint found = (uint)lift(element[d], ticket[d], threshold, given);
        first = found < first ? found : first;
    }
    all->ticket[lane] = first;
#elif defined(HAS_VALUES)
    number best = to_number(element[0]);
    uint winner = ticket[0];
    UNROLLED_UP_TO (d, depth - 1, DEPTH - 1) {
        const number x = to_number(element[d + 1]);
        const bool wins = beats(x, best);
        best = wins ? x : best;
        winner = wins ? ticket[d + 1] : winner;
    }
    const number held = all->best[lane];
    const uint holder = all->ticket[lane];
    const bool wins = beats(best, held) | (!beats(held, best) & (winner < holder));
    all->best[lane] = wins ? best : held;
    all->ticket[lane] = wins ? winner : holder;
#else
    state states[DEPTH];
    UNROLLED_UP_TO (d, depth, DEPTH)
        states[d] = lift(element[d], 0, threshold, given);
    add_states(all, lane, states, depth);
#endif
}

enum { NARROW_LINES = 2 };

INLINE void fetch_ahead(global const input_t *from, int lines)
{
    UNROLLED_UP_TO (line, lines, NARROW_LINES * MAX_CHANNELS)
        PREFETCH((size_t)from + AHEAD_BYTES + line * LINE_BYTES);
}

// Rows to add, and how often to add them, each time `positions` further on.
typedef struct {
    offsets row[DEPTH];
    long rounds, positions;
    bool prefetches; // For narrow rows in one stream.
} batch;

INLINE void add_even_rows(lanes *all, long count, const batch *b, int depth, long step)
{
    const operator_arguments given = all->p->arguments;
    const long advance = b->positions * all->p->axes[all->p->reduced.first].stride[SOURCE];
    global const input_t *row[DEPTH];
    uint ticket[DEPTH];
    UNROLLED_UP_TO (d, depth, DEPTH) {
        row[d] = all->input + b->row[d].of[SOURCE];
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
    global const input_t *input = all->input;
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

INLINE bool lacks_tickets(const lanes *all)
{
#ifdef HAS_TICKETS
    return !all->uses_tickets;
#else
    return false;
#endif
}

INLINE void add_rows(lanes *all, long count, const batch *b, int depth)
{
    if (all->step[SOURCE] == 1)
        add_even_rows(all, count, b, depth, 1);
    else
        add_even_rows(all, count, b, depth, all->step[SOURCE]);
}

// Without `restrict`, every round would first test its rows against the totals.
static __attribute__((noinline)) void add_full_batch(lanes *restrict all, long count,
                                                     const batch *b)
{
    add_rows(all, count, b, DEPTH);
}

static __attribute__((noinline)) void add_row(lanes *restrict all, long count, const offsets *row)
{
    if (lacks_tickets(all)) {
        add_any_row(all, count, *row);
        return;
    }
    batch single;
    single.row[0] = *row;
    single.rounds = single.positions = 1;
    single.prefetches = all->p->reduced_is_inner;
    add_rows(all, count, &single, 1);
}

INLINE void clear_lanes(lanes *all, long count, long first_index)
{
    all->first_index = first_index;
    if (!all->uses_tickets) {
        for (long lane = 0; lane < count; lane++)
            set_total(all, lane, identity());
        return;
    }
#ifdef HAS_TICKETS
    for (long lane = 0; lane < count; lane++) {
        all->ticket[lane] = NO_TICKET;
#ifdef HAS_VALUES
        all->best[lane] = identity().value;
#endif
    }
#endif
}

// Makes totals of the tickets.
INLINE void redeem_tickets(lanes *all, long count)
{
#ifdef HAS_TICKETS
    if (!all->uses_tickets) return;
    const long first_index = all->first_index;
    for (long lane = 0; lane < count; lane++) {
        const uint ticket = all->ticket[lane];
        const long index = first_index + ticket + all->position[lane];
#ifdef HAS_VALUES
        set_total(all, lane, (state){all->best[lane], ticket == NO_TICKET ? NO_INDEX : index});
#else
        set_total(all, lane, ticket == NO_TICKET ? NO_INDEX : index);
#endif
    }
#endif
}
