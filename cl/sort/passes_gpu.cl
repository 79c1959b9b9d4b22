// What the three kernels of a radix sort share. A pass orders long lines by one digit of their
// keys, from the lowest: it counts each chunk's digits, scans the counts, and scatters the
// elements.
//
// The first pass also finds which digits vary in each line, and later ones return at once for the
// others. So the kernels, and not the host, work out where a line lies before and after a pass.
//
// Takes from C:
//   DEPTH
//   GROUP  which is also the number of values that a digit has
// From sort/keys.cl and sort/places.cl:
//   key_t, KEY_BITS, key_bits_from, place

#define RADIX GROUP
#define DIGIT_BITS (RADIX == 256 ? 8 : RADIX == 128 ? 7 : 6)

// A pass that is there only to make their number even may lie past the key's end.
INLINE int shift_of(int pass)
{
    return min(pass * DIGIT_BITS, KEY_BITS - 1);
}

INLINE uint digit_of(key_t key, int pass)
{
    return key_bits_from(key, shift_of(pass)) % RADIX;
}

// A set of passes has a bit for each.
typedef struct {
    global count_t *counts;        // A row for each chunk, with a column for each digit.
    global count_t *totals;        // One more row.
    global count_t *chunks_passes; // The set that each chunk needs,
    global count_t *passes;        // and the set that the line takes.
} table;

INLINE table table_of(global count_t *tables, const sort_parameters *p, long line)
{
    const index_t chunks = p->splitting.chunks.value;
    global count_t *counts = tables + line * p->splitting.table_length;
    global count_t *totals = counts + chunks * RADIX;
    return (table){counts, totals, totals + RADIX, totals + RADIX + chunks};
}

// The last pass ends at home. A line that is sorted in place must leave it in the first.
INLINE uint choose_passes(uint varying, const sort_parameters *p)
{
    const uint passes = varying ? varying : 1;
    return p->splitting.in_place && popcount(passes) % 2 ? passes | (passes + 1) : passes;
}

INLINE bool takes_pass(uint passes, const sort_parameters *p)
{
    return passes >> p->splitting.pass & 1;
}

INLINE bool ends_at_home(uint passes, const sort_parameters *p)
{
    return popcount(passes >> p->splitting.pass) % 2;
}

INLINE bool is_first_pass(uint passes, const sort_parameters *p)
{
    return !(passes & ((1U << p->splitting.pass) - 1));
}

INLINE place either(bool first, place a, place b)
{
    return (place){first ? a.keys : b.keys, first ? a.indices : b.indices,
                   first ? a.key_step : b.key_step, first ? a.index_step : b.index_step,
                   first ? a.index_width : b.index_width};
}

typedef struct {
    place from, to;
} route;

INLINE route find_route(SORT_ARGUMENTS, const sort_parameters *p, count_t line, uint passes)
{
    const offsets at = locate(p->axes, p->lines, line);
    const place home = home_place(sorted, indices, p, at);
    const place away = spare_place(spare, spare_indices, p, line);
    const bool homewards = ends_at_home(passes, p);
    return (route){either(is_first_pass(passes, p), source_place(source, p, at),
                          either(homewards, away, home)),
                   either(homewards, home, away)};
}

#define FIND_ROUTE(p, line, passes)                                                                \
    find_route(sorted, source, indices, spare, spare_indices, tables, workspace, p, line, passes)

// Loads the elements `first`, `first + gap` and so on, given that `left` exist from `first` on.
// A strided line takes a loop that shifts them into place, since an address for each would cost the
// whole kernel twice the registers.
#define LOAD_SPACED(loaded, array, step, first, gap, left, missing)                                \
    UNROLLED (k, DEPTH)                                                                            \
        (loaded)[k] =                                                                              \
            k * (gap) < ((step) == 1 ? (left) : 0) ? ((array) + (first))[k * (gap)] : (missing);   \
    _Pragma("nounroll") for (int next = (step) == 1 ? DEPTH : 0; next < DEPTH; next++)             \
    {                                                                                              \
        UNROLLED (k, DEPTH - 1)                                                                    \
            (loaded)[k] = (loaded)[k + 1];                                                         \
        (loaded)[DEPTH - 1] =                                                                      \
            next * (gap) < (left) ? (array)[((first) + next * (gap)) * (step)] : (missing);        \
    }
