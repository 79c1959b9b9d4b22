// The third kernel of a pass: a group moves one chunk, a tile at a time. It orders each tile by
// digit on a stage, so that the elements with one digit are written as a run.
//
// Runs are short, and writing parts of sectors would halve the speed. So they lie on the stage in
// packs, aligned as in memory, and a pack that is not yet full is held over for the next tile. Each
// work-item does that for one digit.
//
// Takes from C:
//   NAME, GROUP, DEPTH, PACK, WIDTH, INDEXED, WIDE
//   VOLUME  slots on the stage
// From sort/passes_gpu.cl and sort/rank_gpu.cl:
//   RADIX, table, route, digit_of, LOAD_SPACED, TEAMS, roll_call, rank_digit, sum_before

#define TILE (GROUP * DEPTH)

// A CPU that runs these kernels takes long to compile each barrier.
#ifdef RUNS_ON_CPU
#define EACH_RANKED(k) _Pragma("nounroll") for (int k = 0; k < DEPTH; k++)
#else
#define EACH_RANKED(k) UNROLLED (k, DEPTH)
#endif

#if PACK * WIDTH == 32
typedef uint8 element_pack;
#elif PACK * WIDTH == 16
typedef uint4 element_pack;
#elif PACK * WIDTH == 8
typedef uint2 element_pack;
#else
typedef uint element_pack;
#endif

#if WIDE
typedef JOIN(ulong, PACK) index_pack;
#else
typedef JOIN(uint, PACK) index_pack;
#endif

typedef struct __attribute__((aligned(8))) {
    count_t shift; // From a slot to a position in the line.
    uint bounds;   // The slots to write, from the low half up to the high half.
} staged_run;

typedef struct {
    union {
        element_t elements[VOLUME];
        element_pack packs_of_elements[VOLUME / PACK];
        count_t indices[INDEXED ? VOLUME : 1];
        index_pack packs_of_indices[INDEXED ? VOLUME / PACK : 1];
        roll_call calls;
    } stage;
    staged_run runs[RADIX];
    ushort counts[TEAMS][RADIX]; // Then the first slot of each team's elements with each digit.
    uchar digits[VOLUME / PACK]; // Of each pack.
    uint sums[GROUP + TEAMS];
    uint used; // Slots.
} scatter_memory;

// What a work-item keeps of its digit from tile to tile.
typedef struct {
    count_t position;          // In the line, of the pack that is being filled.
    int filled;                // Its slots so far,
    int foreign;               // and how many of those are not this chunk's to write.
    int first_pack, last_pack; // Of the run on the stage, or -1 where nothing is held over.
    element_pack elements;
    index_pack indices;
} open_pack;

// Where the chunk's first element with this work-item's digit goes.
INLINE count_t find_first(table t, index_t chunk, local scatter_memory *memory)
{
    const int digit = get_local_id(0);
    const count_t total = t.totals[digit], earlier = t.counts[chunk * RADIX + digit];
#if WIDE
    // In two halves, whose sums fit in words.
    const count_t high = sum_before(total >> 23, memory->sums);
    barrier(CLK_LOCAL_MEM_FENCE);
    return earlier + (high << 23) + sum_before(total % (1 << 23), memory->sums);
#else
    return earlier + sum_before(total, memory->sums);
#endif
}

// Gives each digit its packs, and turns the counts into slots. The last tile is written in full,
// except for the `missing` elements past its end, which have been ranked under the last digit.
INLINE void lay_out_stage(local scatter_memory *memory, open_pack *open, bool is_last, int missing)
{
    const int digit = get_local_id(0);
    uint before[TEAMS], total = open->filled;
    UNROLLED (team, TEAMS) {
        before[team] = total;
        total += memory->counts[team][digit];
    }
    const uint whole = total & -PACK, room = (total + PACK - 1) & -PACK;
    const uint start = sum_before(room, memory->sums);
    UNROLLED (team, TEAMS)
        memory->counts[team][digit] = start + before[team];

    const uint written = is_last ? total - (digit == RADIX - 1 ? missing : 0) : whole;
    memory->runs[digit].shift = open->position - start;
    memory->runs[digit].bounds = (start + open->foreign) | (start + written) << 16;
    if (room > whole) memory->digits[(start + whole) / PACK] = digit;
    if (digit == RADIX - 1) memory->used = start + room;

    open->first_pack = open->filled ? (int)(start / PACK) : -1;
    open->last_pack = room > whole ? (int)((start + whole) / PACK) : -1;
    open->position += whole;
    open->filled = total - whole;
    if (whole) open->foreign = 0;
}

#define PUT_BACK(open, memory, part)                                                               \
    if ((open).first_pack >= 0) (memory).stage.packs_of_##part[(open).first_pack] = (open).part

#define HOLD_OVER(open, memory, part)                                                              \
    if ((open).last_pack >= 0) (open).part = (memory).stage.packs_of_##part[(open).last_pack]

#define WRITE_RUNS(array, step, memory, part)                                                      \
    _Pragma("unroll 4") for (uint slot = get_local_id(0); slot < (memory).used; slot += GROUP)     \
    {                                                                                              \
        const staged_run run = (memory).runs[(memory).digits[slot / PACK]];                        \
        if ((slot >= (run.bounds & 0xffff)) & (slot < run.bounds >> 16))                           \
            (array)[(index_t)(run.shift + slot) * (step)] = (memory).stage.part[slot];             \
    }

// Gives each element its digit, and above that its rank. The work-item has `left` from its first
// on.
INLINE void rank_elements(uint ranked[DEPTH], const element_t elements[DEPTH], int left,
                          local scatter_memory *memory, const sort_parameters *p)
{
    const int item = get_local_id(0);
    const uint zero = (uint)p->splitting.pass / KEY_BITS;
    UNROLLED (team, TEAMS)
        memory->counts[team][item] = 0;
    begin_ranking(&memory->stage.calls);
    barrier(CLK_LOCAL_MEM_FENCE);
    EACH_RANKED(k)
    {
        const uint own = digit_of(to_key(elements[k], p->order), p->splitting.pass);
        const uint digit = k * TEAM < left ? own : RADIX - 1;
        const uint rank = rank_digit(digit, memory->counts[item / TEAM], &memory->stage.calls, k,
                                     k < 2 ? 0 : ranked[k - 2], zero);
        ranked[k] = rank * RADIX + digit;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE void load_indices(count_t carried[DEPTH], place from, index_t first, int left)
{
    if (from.index_width == 4) {
        LOAD_SPACED(carried, (global uint *)from.indices, from.index_step, first, TEAM, left, 0)
    } else if (from.index_width == 8) {
        LOAD_SPACED(carried, (global ulong *)from.indices, from.index_step, first, TEAM, left, 0)
    } else {
        UNROLLED (k, DEPTH)
            carried[k] = first + k * TEAM;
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
    const place from = way.from, to = way.to;
    const bool with_keys = !INDEXED || p.keeps_keys || passes >> p.splitting.pass > 1;
    const index_t first = chunk * (index_t)p.splitting.chunk_length;
    const index_t end = first + min((index_t)p.splitting.chunk_length, (index_t)p.length - first);
    const int team = get_local_id(0) / TEAM, mine = team * TEAM * DEPTH + get_local_id(0) % TEAM;

    open_pack open = {find_first(t, chunk, &memory)};
    open.filled = open.foreign = ((size_t)to.keys / WIDTH + open.position) % PACK;
    open.position -= open.filled;
    for (index_t start = first; start < end; start += TILE) {
        const int count = min(end - start, (index_t)TILE), left = count - mine;
        element_t elements[DEPTH];
        uint slots[DEPTH];
        LOAD_SPACED(elements, from.keys, from.key_step, start + mine, TEAM, left, 0)
        rank_elements(slots, elements, left, &memory, &p);
        lay_out_stage(&memory, &open, start + count == end, TILE - count);
        PUT_BACK(open, memory, elements);
        barrier(CLK_LOCAL_MEM_FENCE);

        UNROLLED (k, DEPTH) {
            const uint digit = slots[k] % RADIX;
            slots[k] = memory.counts[team][digit] + slots[k] / RADIX;
            memory.stage.elements[slots[k]] = elements[k];
            if (slots[k] % PACK == PACK - 1) memory.digits[slots[k] / PACK] = digit;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (with_keys) WRITE_RUNS(to.keys, to.key_step, memory, elements)
        HOLD_OVER(open, memory, elements);
        barrier(CLK_LOCAL_MEM_FENCE);

#if INDEXED
        count_t carried[DEPTH];
        load_indices(carried, from, start + mine, left);
        PUT_BACK(open, memory, indices);
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED (k, DEPTH)
            memory.stage.indices[slots[k]] = carried[k];
        barrier(CLK_LOCAL_MEM_FENCE);
        if (to.index_width == 4)
            WRITE_RUNS((global uint *)to.indices, to.index_step, memory, indices)
        if (to.index_width == 8)
            WRITE_RUNS((global ulong *)to.indices, to.index_step, memory, indices)
        HOLD_OVER(open, memory, indices);
        barrier(CLK_LOCAL_MEM_FENCE);
#endif
    }
}
