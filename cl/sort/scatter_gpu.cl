// The third kernel of a pass: a group moves one chunk, a tile at a time. It first orders the tile
// by digit in local memory, so that the elements with one digit are written as a run.
//
// Takes from C:
//   NAME, GROUP, DEPTH, INDEXED
// From sort/passes_gpu.cl and sort/rank_gpu.cl:
//   RADIX, table, route, digit_of, TEAMS, roll_call, rank_digit, sum_before

#define TILE (GROUP * DEPTH)

// A CPU that runs these kernels takes long to compile each barrier.
#ifdef RUNS_ON_CPU
#define EACH_RANKED(k) _Pragma("nounroll") for (int k = 0; k < DEPTH; k++)
#else
#define EACH_RANKED(k) UNROLLED (k, DEPTH)
#endif

typedef struct {
    uint counts[TEAMS][RADIX]; // Then where each team's elements with each digit start.
    count_t shifts[RADIX];     // From a slot of the stage to a position in the line, by digit.
    uint sums[GROUP + TEAMS];
    union {
        roll_call calls;
        struct {
            element_t elements[TILE];
            count_t indices[INDEXED ? TILE : 1];
        } stage;
    };
} scatter_memory;

// Where the chunk's first element with this work-item's digit goes.
INLINE count_t find_first(table t, index_t chunk, local scatter_memory *memory)
{
    const int digit = get_local_id(0);
    const count_t total = t.totals[digit], earlier = t.counts[chunk * RADIX + digit];
#if WIDE
    const count_t high = sum_before(total >> 24, memory->sums);
    barrier(CLK_LOCAL_MEM_FENCE);
    return earlier + (high << 24) + sum_before(total % (1 << 24), memory->sums);
#else
    return earlier + sum_before(total, memory->sums);
#endif
}

// Turns the counts into starts, and returns how many elements have this work-item's digit.
INLINE uint lay_out_stage(local scatter_memory *memory, count_t next)
{
    const int digit = get_local_id(0);
    uint before[TEAMS], total = 0;
    UNROLLED (team, TEAMS) {
        before[team] = total;
        total += memory->counts[team][digit];
    }
    const uint start = sum_before(total, memory->sums);
    UNROLLED (team, TEAMS)
        memory->counts[team][digit] = start + before[team];
    memory->shifts[digit] = next - start;
    return total;
}

// Fills the stage with `count` elements from `start` on. Missing ones take the last digit, and so
// come last. Returns as lay_out_stage does.
INLINE uint fill_stage(local scatter_memory *memory, place from, index_t start, int count,
                       count_t next, const sort_parameters *p)
{
    const int item = get_local_id(0), first = item / TEAM * TEAM * DEPTH + item % TEAM;
    local uint *counts = memory->counts[item / TEAM];
    element_t elements[DEPTH];
    UNROLLED (k, DEPTH)
        elements[k] = from.keys[(start + min(first + k * TEAM, count - 1)) * from.key_step];

    UNROLLED (team, TEAMS)
        memory->counts[team][item] = 0;
    begin_ranking(&memory->calls);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint ranked[DEPTH]; // The digit, and above it the rank.
    EACH_RANKED(k)
    {
        const uint own = digit_of(to_key(elements[k], p->order), p->splitting.pass);
        const uint digit = first + k * TEAM < count ? own : RADIX - 1;
        ranked[k] = rank_digit(digit, counts, &memory->calls, k) * RADIX + digit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint total = lay_out_stage(memory, next);
    barrier(CLK_LOCAL_MEM_FENCE);

    UNROLLED (k, DEPTH) {
        ranked[k] = counts[ranked[k] % RADIX] + ranked[k] / RADIX;
        memory->stage.elements[ranked[k]] = elements[k];
    }
#if INDEXED
    count_t carried[DEPTH];
    UNROLLED (k, DEPTH)
        carried[k] = start + min(first + k * TEAM, count - 1);
    if (from.index_width) {
        UNROLLED (k, DEPTH)
            carried[k] = index_at(from, carried[k]);
    }
    UNROLLED (k, DEPTH)
        memory->stage.indices[ranked[k]] = carried[k];
#endif
    return total;
}

INLINE void empty_stage(local const scatter_memory *memory, place to, int count, bool with_keys,
                        const sort_parameters *p)
{
    UNROLLED (k, DEPTH) {
        const int slot = k * GROUP + get_local_id(0);
        const element_t element = memory->stage.elements[slot];
        const index_t at =
            memory->shifts[digit_of(to_key(element, p->order), p->splitting.pass)] + slot;
        if (slot < count && with_keys) to.keys[at * to.key_step] = element;
        if (slot < count && INDEXED) set_index(to, at, memory->stage.indices[slot * INDEXED]);
    }
}

KERNEL_OF(GROUP) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    local scatter_memory memory;
    if (!p.length) return;

    count_t line = GROUP_INDEX;
    const index_t chunk = take_digit(&line, p.splitting.chunks);
    const table t = table_of(tables, &p, line);
    const uint passes = *t.passes;
    if (!takes_pass(passes, &p)) return;

    const route way = FIND_ROUTE(&p, line, passes);
    const bool with_keys = !INDEXED || p.keeps_keys || passes >> p.splitting.pass > 1;
    const index_t first = chunk * (index_t)p.splitting.chunk_length;
    const index_t end = first + min((index_t)p.splitting.chunk_length, (index_t)p.length - first);
    count_t next = find_first(t, chunk, &memory);
    for (index_t start = first; start < end; start += TILE) {
        const int count = min(end - start, (index_t)TILE);
        next += fill_stage(&memory, way.from, start, count, next, &p);
        barrier(CLK_LOCAL_MEM_FENCE);
        empty_stage(&memory, way.to, count, with_keys, &p);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
