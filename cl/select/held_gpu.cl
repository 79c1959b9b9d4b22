// A team of work-items reads a line once, and holds it in registers, a segment each. A work-item
// turns its keys into planes: plane b is a mask of those that have bit b clear. The search then
// goes from the top bit down, and each step treats a whole segment with a few instructions. No step
// depends on how the keys are spread.
//
// Takes from C:
//   NAME       the kernel's name
//   GROUP      work-items in a group
//   FINDS_TOP  1 for top-k, and 0 for quantiles
// From sort/keys.cl and the other files of select/:
//   KEY_BITS, BUFFERS, LINE_AT, ITEM, word_t, key_of, segment, load_segment, group_sums, and
//   what quantile.cl or top.cl defines

// Transposes a square of bits.
INLINE void transpose_bits(uint rows[SEGMENT])
{
    UNROLLED (level, SEGMENT_BITS) {
        const int side = SEGMENT / 2 >> level;
        const uint low = ~0U / ((1U << side) + 1);
        UNROLLED (row, SEGMENT) {
            if (row & side) continue;
            const uint a = rows[row], b = rows[row | side];
            rows[row] = (a & low) | (b << side & ~low);
            rows[row | side] = (a >> side & low) | (b & ~low);
        }
    }
}

// Keys of 64 bits are searched a half at a time.
enum { PLANES = KEY_BITS < SEGMENT ? KEY_BITS : SEGMENT };

INLINE void make_planes(const word_t keys[SEGMENT], int first_bit, uint planes[SEGMENT])
{
    UNROLLED (e, SEGMENT)
        planes[e] = (uint)((keys[e] ^ LAST_KEY) >> first_bit);
    transpose_bits(planes);
}

// A team adds into four counters, so that fewer of its work-items collide. Two sets take turns and
// are never cleared, so a sum costs one barrier.
typedef struct {
    local uint4 *counters, *resting;
    uint total, resting_total;
    int way;
} team_adder;

INLINE uint sum_over_team(team_adder *team, uint value)
{
    local uint4 *counters = team->counters;
    if (value) atomic_add((local uint *)counters + team->way, value);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint4 ways = *counters;
    const uint total = ways.x + ways.y + ways.z + ways.w, sum = total - team->total;
    team->counters = team->resting;
    team->total = team->resting_total;
    team->resting = counters;
    team->resting_total = total;
    return sum;
}

// The search for one rank. `equal` marks this work-item's keys that agree with `key` so far.
typedef struct {
    word_t key;
    uint rank, equal, better;
} descent;

// A quantile lies between two ranks. Each has half of the word that the team adds up.
enum { RANKS = FINDS_TOP ? 1 : 2 };

INLINE void decide_bit(descent searches[RANKS], uint plane, team_adder *team)
{
    uint packed = 0;
    UNROLLED (r, RANKS)
        packed |= popcount(searches[r].equal & plane) << 16 * r;
    packed = sum_over_team(team, packed);
    UNROLLED (r, RANKS) {
        descent *s = &searches[r];
        const uint clear = packed >> 16 * r & 0xffff;
        const uint is_set = -(uint)(s->rank >= clear);
        s->key = 2 * s->key + (is_set & 1);
        s->rank -= clear & is_set;
        s->better |= s->equal & plane & is_set;
        s->equal &= plane ^ is_set;
    }
}

// A loop may take the planes a few at a time, and move the others up. A CPU's compiler is slow with
// many barriers, and Intel's leaves the planes in memory if it is asked to unroll all of 64 bits.
#ifdef RUNS_ON_CPU
enum { BITS_AT_ONCE = 2 };
#else
enum { BITS_AT_ONCE = KEY_BITS > 32 ? 8 : PLANES };
#endif

INLINE void decide_bits(descent searches[RANKS], uint planes[SEGMENT], team_adder *team)
{
#pragma unroll 1
    for (int round = 0; round < PLANES / BITS_AT_ONCE; round++) {
        UNROLLED (bit, BITS_AT_ONCE)
            decide_bit(searches, planes[PLANES - 1 - bit], team);
        UNROLLED (moved, PLANES - BITS_AT_ONCE)
            planes[PLANES - 1 - moved] = planes[PLANES - 1 - moved - BITS_AT_ONCE];
    }
}

// Begins with the planes of the keys' top bits.
INLINE void find_keys(descent searches[RANKS], const word_t keys[SEGMENT], uint planes[SEGMENT],
                      team_adder *team)
{
    decide_bits(searches, planes, team);
#if KEY_BITS > 32
    make_planes(keys, 0, planes);
    decide_bits(searches, planes, team);
#endif
}

KERNEL_OF(GROUP) NAME(BUFFERS, select_parameters p)
{
    local uint4 counters[2][GROUP];
    counters[0][ITEM] = counters[1][ITEM] = 0;

    count_t slower = ITEM;
    const int faster = (int)take_digit(&slower, p.parts);
    const int slot = p.is_across ? faster : (int)slower;
    const int member = p.is_across ? (int)slower : faster;
    const count_t index = GROUP_INDEX * p.teams + slot;
    const bool has_line = slot < p.teams && index < (count_t)p.lines.count;
    const line_view line = LINE_AT(index);
    const segment own = place_segment(member * SEGMENT, (index_t)p.length);

    element_t slots[SEGMENT];
    word_t keys[SEGMENT];
    uint planes[SEGMENT];
    const uint skew = load_segment(&p, line, own.start, slots);
    const uint present = has_line ? rotate(own.mask, -skew) : 0;
    UNROLLED (e, SEGMENT)
        keys[e] = key_of(&p, slots[e]);
    make_planes(keys, KEY_BITS - PLANES, planes);
    team_adder team = {&counters[0][slot], &counters[1][slot], 0, 0, member % 4};
    barrier(CLK_LOCAL_MEM_FENCE);

#if FINDS_TOP
    descent last = {0, (uint)p.k - 1, present, 0};
    find_keys(&last, keys, planes, &team);

    local group_sums sums;
    const tally masks = {rotate(last.better, skew), rotate(last.equal, skew)};
    const int place = member < p.team ? slot * p.team + member : ITEM;
    share_sums(&sums, place, pack_counts(masks));
    const count_t before = sum_before(&sums, place) - sum_before(&sums, max(place - member, 0));
    write_picks(&p, line, own.start, masks, add_counts((tally){0, 0}, before), last.rank + 1);
#else
    // Only NaN has no clear bit among these.
    uint numbers = is_float(&p) ? 0 : ~0U;
    UNROLLED (bit, PLANES)
        numbers |= planes[bit];
    const uint valid = sum_over_team(&team, popcount(numbers & present));

    const position at = find_position(&p, 0, valid);
    descent around[RANKS] = {{0, (uint)at.rank, present, 0}, {0, (uint)at.rank + 1, present, 0}};
    find_keys(around, keys, planes, &team);
    if (has_line && member == 0)
        write_quantile(&p, line, 0, valid, at, around[0].key, around[1].key);
#endif
}
