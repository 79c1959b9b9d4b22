// Where a bundle of lines lies. In memory each is a line of pairs, and in local memory one lane of
// a line of numbers.
//
// Takes from C:
//   REAL  float or double

typedef JOIN(REAL, 16) pair_of_each; // A pair from each line, in turn.
typedef lanes four_pairs;            // From one line.

// Points that are read or written before the next bundle's, where those adjoin in memory.
enum { BAND = 8 };

// Past the last line, the lanes repeat it. They write the same values to the same places.
typedef struct {
    long start[COLUMNS][FFT_LANES];
    bool adjoins[2]; // Whether the lines are neighbours in the target, and in the source.
    long least_index, most_index;
} bundle;

INLINE void find_bundle(bundle *lines, long first, const fft_parameters *p)
{
    lines->adjoins[TARGET] = lines->adjoins[SOURCE] = true;
    lines->least_index = LONG_MAX;
    lines->most_index = 0;
    for (int lane = 0; lane < FFT_LANES; lane++) {
        const offsets at = locate(p->axes, p->lines, inside(p->lines, first + lane, 1));
        UNROLLED (column, COLUMNS)
            lines->start[column][lane] = p->offset[column] + at.of[column];
        UNROLLED (side, 2)
            lines->adjoins[side] &= lines->start[side][lane] == lines->start[side][0] + lane;
        lines->least_index = min(lines->least_index, lines->start[THIRD][lane]);
        lines->most_index = max(lines->most_index, lines->start[THIRD][lane]);
    }
}

#define EACH_LANE(of) of(0), of(1), of(2), of(3), of(4), of(5), of(6), of(7)

INLINE number split_pairs(pair_of_each pairs)
{
    return NUMBER(pairs.even, pairs.odd);
}

INLINE pair_of_each join_pairs(number value)
{
    pair_of_each pairs;
    pairs.even = value.x;
    pairs.odd = value.y;
    return pairs;
}

INLINE number gather(global const pair *from, const long *start)
{
#define PAIR_AT(lane) from[start[lane]]
    return split_pairs((pair_of_each)(EACH_LANE(PAIR_AT)));
}

// How many points of a line have indices below `end`, if its first has `index`.
INLINE int count_below(long end, long index, long step, int length)
{
    if (end >= index + (length - 1) * step + 1) return length;
    return end <= index ? 0 : (end - index + step - 1) / step;
}

// Transposes eight rows of eight reals.
INLINE void transpose_lanes(lanes *rows)
{
    lanes twos[FFT_LANES], fours[FFT_LANES];
    UNROLLED (k, 4) {
        const pair_of_each both = (pair_of_each)(rows[2 * k], rows[2 * k + 1]);
        twos[2 * k] = both.s08194c5d;
        twos[2 * k + 1] = both.s2a3b6e7f;
    }
    UNROLLED (k, 4) {
        const int first = k / 2 * 4 + k % 2;
        const pair_of_each both = (pair_of_each)(twos[first], twos[first + 2]);
        fours[2 * k] = both.s018945cd;
        fours[2 * k + 1] = both.s23ab67ef;
    }
    UNROLLED (k, 4) {
        rows[k] = (lanes)(fours[k].lo, fours[k + 4].lo);
        rows[k + 4] = (lanes)(fours[k].hi, fours[k + 4].hi);
    }
}
