// A row of lanes, each with its own total, to which a few rows of input are added at a time: a loop
// that the compiler turns into vectors. The lanes lie evenly spaced in memory.
//
// Takes from C:
//   DEPTH            rows that are added to the lanes at once
//   MAX_LANES        the most lanes in a row
//   input_t          an element of the input
//   number           the type that is computed in
//   real             the type of a number's real part
//   to_number        makes a number of an input_t
//   FIND             defined in a search
//   NANVAR           defined for a variance that skips NaN
// From map_reduce/map_reduce.cl or reduce/input.cl:
//   source           where the elements come from
// From reduce/operators.cl:
//   state            a partial result
//   CONSTANT_AS      the operator's constant, such as a threshold, as some type
//   HAS_VALUES       defined if a state holds a value beside its index
//   HAS_REAL_FIELDS  defined if a state is a struct of reals

#if defined(FIND) || defined(HAS_VALUES)
#define HAS_TICKETS 1
#else
#define HAS_TICKETS 0
#endif

#define NO_TICKET ((uint)NO_INDEX)

// The fields of the totals lie apart, as vectors want them.
#ifdef HAS_REAL_FIELDS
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
    source input;
    global const input_t *thresholds;
    offsets origin; // Of the first output.
    const reduce_parameters *p;

    // Indices of 64 bits make for slow vectors. Where they can, lanes note only which row holds
    // their answer, counted from `first_index`.
    bool uses_tickets;
    long first_index;
#if HAS_TICKETS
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
    return HAS_TICKETS && p->in_index_order && !has_thresholds(p) && p->chunk_length < NO_TICKET;
}

// A tree keeps rounding errors small and leaves the additions independent.
INLINE void add_states(lanes *all, long lane, state *states, int depth)
{
#ifdef NANVAR
    add_to_total(all, lane, pool(states, depth));
#else
#pragma unroll
    for (int span = 1; span < DEPTH; span *= 2) {
        UNROLLED (d, DEPTH) {
            if (d % (2 * span) == 0 && d + span < depth)
                states[d] = combine(states[d], states[d + span]);
        }
    }
    add_to_total(all, lane, states[0]);
#endif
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

// Rows to add, and how often to add them, each time `positions` further on.
typedef struct {
    offsets row[DEPTH];
    long rounds, positions;
    bool prefetches; // For narrow rows in one stream.
} batch;

INLINE bool lacks_tickets(const lanes *all)
{
    return HAS_TICKETS && !all->uses_tickets;
}

INLINE void clear_lanes(lanes *all, long count, long first_index)
{
    all->first_index = first_index;
    if (!all->uses_tickets) {
        for (long lane = 0; lane < count; lane++)
            set_total(all, lane, identity());
        return;
    }
#if HAS_TICKETS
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
#if HAS_TICKETS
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
