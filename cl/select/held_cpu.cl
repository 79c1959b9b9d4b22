// A work-item reads several lines once, onto a stage where each has a lane. It finds a key from the
// top bit down, by counting the keys below a trial value in all lanes at once.
//
// Takes from C:
//   NAME       the kernel's name
//   WIDTH      bytes in an element
//   VOLUME     the most elements in a line
//   FINDS_TOP  1 for top-k, and 0 for quantiles
// From sort/keys.cl and the other files of select/:
//   KEY_BITS, BUFFERS, LINE_AT, EACH_JOB, word_t, key_of, and what quantile.cl or top.cl defines

// A lane holds a key or a count. It is signed, since AVX2 compares no others, and so keys are
// stored with their top bit inverted.
#if WIDTH == 8
#define LANE long
#elif WIDTH == 4
#define LANE int
#else
#define LANE short
#endif
typedef LANE lane_t;
typedef JOIN(LANE, 16) lanes_t;
#define LANE_SIGN ((lane_t)(1UL << (8 * sizeof(lane_t) - 1)))
#define LAST_LANE ((lane_t)~LANE_SIGN)

typedef union {
    lanes_t all;
    lane_t of[HELD_LANES];
} lanes;

INLINE word_t lane_to_key(lane_t lane)
{
    return (key_t)(lane ^ LANE_SIGN);
}

INLINE void stage_keys(const select_parameters *p, const line_view lines[HELD_LANES],
                       local lanes *stage)
{
    enum { ROWS_AHEAD = 16 };
    const long step = p->step[SOURCE];
    bool are_neighbours = true;
    for (int lane = 1; lane < HELD_LANES; lane++)
        are_neighbours &= lines[lane].source == lines[0].source + lane;

    if (are_neighbours) {
        for (int e = 0; e < p->length; e++) {
            PREFETCH(lines[0].source + (e + ROWS_AHEAD) * step);
            stage[e].all = JOIN(JOIN(convert_, LANE), 16)(vload16(0, lines[0].source + e * step));
        }
    } else {
        for (int lane = 0; lane < HELD_LANES; lane++) {
            for (int e = 0; e < p->length; e++)
                stage[e].of[lane] = lines[lane].source[e * step];
        }
    }

    local lane_t *flat = stage->of;
    VECTORISED
    for (int e = 0; e < p->length * HELD_LANES; e++)
        flat[e] = (lane_t)key_of(p, flat[e]) ^ LANE_SIGN;
}

INLINE void count_up_to(local const lanes *stage, int length, const lanes *limit, lanes *count)
{
    lanes_t above = 0;
#pragma unroll 4
    for (int e = 0; e < length; e++)
        above += stage[e].all > limit->all;
    count->all = above + (lane_t)length;
}

// LAST_LANE where there is none.
INLINE void find_least_from(local const lanes *stage, int length, lanes *floor)
{
    lanes_t least = LAST_LANE;
    for (int e = 0; e < length; e++)
        least = min(least, select(stage[e].all, (lanes_t)LAST_LANE, stage[e].all < floor->all));
    floor->all = least;
}

// Finds each lane's key of that rank, and how many keys are below it. Bits that no line varies are
// passed over, and the search ends once each lane's key is the least that remains.
INLINE void find_keys(local const lanes *stage, int length, const lanes *rank, lanes *key,
                      lanes *below)
{
    lanes varied = {0};
    for (int e = 1; e < length; e++)
        varied.all |= stage[e].all ^ stage[0].all;
    key_t any_varied = 0;
    for (int lane = 0; lane < HELD_LANES; lane++)
        any_varied |= varied.of[lane];

    below->all = 0;
    key->all = stage[0].all;
    if (!any_varied) return;
    ulong bit = 1UL << (KEY_BITS - 1 - clz(any_varied));
    key->all = ((key->all ^ LANE_SIGN) & (lane_t) ~(2 * bit - 1)) ^ LANE_SIGN;
    for (; bit && any(below->all != rank->all); bit /= 2) {
        const lanes limit = {key->all | (lane_t)(bit - 1)};
        lanes count;
        count_up_to(stage, length, &limit, &count);
        const lanes_t is_set = count.all <= rank->all;
        key->all ^= is_set & (lane_t)bit;
        below->all = select(below->all, count.all, is_set);
    }
    find_least_from(stage, length, key);
}

#if FINDS_TOP

INLINE void select_held(const select_parameters *p, const line_view *lines, int count,
                        local const lanes *stage)
{
    const lanes rank = {(lanes_t)((lane_t)(p->k - 1))};
    lanes key, below;
    find_keys(stage, (int)p->length, &rank, &key, &below);
    for (int lane = 0; lane < count; lane++) {
        long ties = p->k - below.of[lane];
        for (int e = 0, place = 0; place < p->k; e++) {
            const lane_t own = stage[e].of[lane];
            if (own > key.of[lane] || (own == key.of[lane] && ties-- <= 0)) continue;
            write_pick(p, lines[lane], place++, e);
        }
    }
}

#else

INLINE void select_held(const select_parameters *p, const line_view *lines, int count,
                        local const lanes *stage)
{
    const int length = (int)p->length;
    const lanes last_valid = {(lanes_t)((lane_t)(last_valid_key(p) ^ LANE_SIGN))};
    lanes valid;
    count_up_to(stage, length, &last_valid, &valid);

    for (int which = 0; which < p->goal.count; which++) {
        position at[HELD_LANES];
        lanes rank, lower, upper, counted;
        for (int lane = 0; lane < HELD_LANES; lane++) {
            const bool repeats = lane > 0 && valid.of[lane] == valid.of[lane - 1];
            at[lane] = repeats ? at[lane - 1] : find_position(p, which, valid.of[lane]);
            rank.of[lane] = (lane_t)at[lane].rank;
        }
        find_keys(stage, length, &rank, &lower, &counted);
        count_up_to(stage, length, &lower, &counted);
        upper.all = lower.all - (counted.all == rank.all + (lane_t)1 & lower.all != LAST_LANE);
        find_least_from(stage, length, &upper);
        for (int lane = 0; lane < count; lane++)
            write_quantile(p, lines[lane], which, valid.of[lane], at[lane],
                           lane_to_key(lower.of[lane]), lane_to_key(upper.of[lane]));
    }
}

#endif

KERNEL_OF(1) NAME(BUFFERS, select_parameters p)
{
    local lanes stage[VOLUME];
    EACH_JOB (job) {
        line_view lines[HELD_LANES];
        for (int lane = 0; lane < HELD_LANES; lane++)
            lines[lane] = LINE_AT(job * HELD_LANES + lane);
        stage_keys(&p, lines, stage);
        select_held(&p, lines, (int)min(p.lines.count - (long)job * HELD_LANES, (long)HELD_LANES),
                    stage);
    }
}
