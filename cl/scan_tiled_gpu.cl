// Template: a work-group of NAME walks along a block of lines, a tile at a time. It moves the tile
// through local memory, PACK elements in each access and DEPTH accesses for each lane. There, each
// line is cut into segments, and each segment is scanned by one lane.

#ifndef PADDED
// Keeps segments whose length is a power of two in different banks.
#define PADDED(place) ((place) + (place) / 32)

typedef struct {
    uint lane;
    uint index; // In its line.
} segment;

// Returns the combination of the segments before this one, and gives that of all in `*whole`.
INLINE state scan_segments(local state (*shared)[GROUP], state total, segment own,
                           const scan_parameters *p, state *whole)
{
    const uint segments = p->segments.value, spacing = p->side[INNER].tile.value;
    int turn = 0;
    shared[turn][own.lane] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (uint reach = 1; reach < segments; reach *= 2) {
        if (own.index >= reach) total = combine(shared[turn][own.lane - reach * spacing], total);
        turn ^= 1;
        shared[turn][own.lane] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    *whole = shared[turn][min(own.lane + (segments - 1 - own.index) * spacing, GROUP - 1U)];
    return own.index ? shared[turn][own.lane - spacing] : identity();
}
#endif

#define INPUT_PACK JOIN(NAME, _input_pack)
#define RESULT_PACK JOIN(NAME, _result_pack)
#define LOAD JOIN(NAME, _load)

typedef union {
    BITS(PACK_BYTES) bits;
    input_t at[PACK];
} INPUT_PACK;

typedef union {
    BITS(RESULT_PACK_BYTES) bits;
    result_t at[PACK];
} RESULT_PACK;

// A lane moves the places place, place + pass, ... of a tile: those less than `room` further on.
INLINE void LOAD(INPUT_PACK *loaded, global const input_t *input, index_t at, int room,
                 const scan_parameters *p)
{
    UNROLLED (d, DEPTH) {
        if (room > 0) loaded[d].bits = ((global const INPUT_PACK *)(input + at))->bits;
        room -= p->pass;
        at += (index_t)p->pass_stride[SOURCE];
    }
}

KERNEL_OF(GROUP)
NAME(global result_t *result, global const input_t *input, global state *totals, scan_parameters p)
{
    local state tile[PADDED(GROUP * PACK * DEPTH)];
    local state shared[2][GROUP];

    const scan_job job = find_job(&p, (count_t)get_group_id(0));
    const uint lane = get_local_id(0);
    const int width = p.side[INNER].tile.value, height = p.side[ALONG].tile.value;
    const int pass = p.pass, full_places = ((int)job.extent[OUTER] - 1) * height * width;

    // What this lane moves.
    const uint place = lane * PACK;
    count_t digits = place;
    const int column = take_digit(&digits, p.side[INNER].tile);
    const int row = take_digit(&digits, p.side[ALONG].tile);
    const bool moves = place < pass && column < job.extent[INNER];
    offsets at = job.at;
    move_along(&at, p.side[INNER].stride, column);
    move_along(&at, p.side[ALONG].stride, row);
    move_along(&at, p.side[OUTER].stride, digits);
    input += p.offset[SOURCE];
    result += p.offset[TARGET];
#define ROWS(left) ((int)min(left, (index_t)height))
#define ROOM(left) (moves && row < (left) ? full_places + ROWS(left) * width - (int)place : 0)

    INPUT_PACK loaded[DEPTH];
    LOAD(loaded, input, at.of[SOURCE], ROOM(job.extent[ALONG]), &p);

    // What it scans.
    digits = lane;
    const int own_column = take_digit(&digits, p.side[INNER].tile);
    const segment own = {lane, take_digit(&digits, p.segments)};
    const int own_row = own.index * p.segment_length;
    const uint own_place = (digits * height + own_row) * width + own_column;
    const bool scans =
        digits < p.layers && digits < job.extent[OUTER] && own_column < job.extent[INNER];
    totals += job.totals + digits * width + own_column;

    // Every chunk adds up those before it, which saves a launch to scan the totals.
    state earlier = identity(), carry;
    const uint chunks_before = scans && p.stage == FROM_TOTALS ? job.chunk : 0;
#pragma unroll 1
    for (uint chunk = own.index; chunk < chunks_before; chunk += p.segments.value)
        earlier = combine(earlier, totals[chunk * (uint)p.tile_lines]);
    scan_segments(shared, earlier, own, &p, &carry);

    for (index_t left = job.extent[ALONG]; left > 0; left -= height) {
        const int room = ROOM(left);
        UNROLLED (d, DEPTH) {
            if (d * pass >= room) continue;
            UNROLLED (k, PACK)
                (tile + PADDED(place + d * pass))[k] = enter(loaded[d].at[k]);
        }
        // The next tile is on its way while this one is scanned.
        index_t to = at.of[TARGET];
        move_along(&at, p.side[ALONG].stride, height);
        LOAD(loaded, input, at.of[SOURCE], ROOM(left - height), &p);
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint span = scans ? clamp(ROWS(left) - own_row, 0, p.segment_length) * width : 0;
        state total = identity(), whole;
#pragma unroll 1
        for (uint k = own_place; k < own_place + (p.layers < job.extent[OUTER] ? 0 : span);
             k += width)
            total = combine(total, tile[PADDED(k)]);
        const state before = combine(carry, scan_segments(shared, total, own, &p, &whole));
        carry = combine(carry, whole);

        // A tile with more lines than lanes holds them whole, and a lane scans several.
        const uint end = p.stage == TO_TOTALS ? 0 : full_places + height * width;
#pragma unroll 1
        for (uint first = own_place; span && first < end; first += p.layers * height * width) {
            total = identity();
#pragma unroll 1
            for (uint k = first; k < first + span; k += width) {
                local state *element = &tile[PADDED(k)];
                *element = combine(before, advance(&total, *element, p.exclusive));
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        UNROLLED (d, DEPTH) {
            if (d * pass >= room || p.stage == TO_TOTALS) break;
            RESULT_PACK scanned;
            UNROLLED (k, PACK)
                scanned.at[k] = leave((tile + PADDED(place + d * pass))[k]);
            ((global RESULT_PACK *)(result + to))->bits = scanned.bits;
            to += (index_t)p.pass_stride[TARGET];
        }
    }

    if (p.stage == TO_TOTALS && scans && own.index == 0)
        totals[job.chunk * (uint)p.tile_lines] = carry;
}

#undef INPUT_PACK
#undef RESULT_PACK
#undef LOAD
#undef ROWS
#undef ROOM
