// Template: a work-group of NAME moves along a bundle of lines, a tile at a time. It moves the tile
// through local memory, with PACK elements in each access and DEPTH accesses for each work-item.
//
// Takes from C:
//   NAME               the kernel's name
//   GROUP              work-items in a group
//   PACK               elements in one access
//   PACK_BYTES         bytes in a pack of the input
//   RESULT_PACK_BYTES  bytes in a pack of the result
//   DEPTH              accesses that a work-item has in flight
//   input_t            an element of the input
//   result_t           an element of the result
// From reduce/operators.cl:
//   state              a partial result
// From scan/scan.cl:
//   scan_job           where a job's lines lie
// From scan/scan_gpu.cl:
//   segment            the part of a line that a work-item scans
//   mover              the places of a tile that a work-item moves
//   PADDED             a place's index in local memory

#define INPUT_PACK JOIN(NAME, _input_pack)
#define RESULT_PACK JOIN(NAME, _result_pack)
#define LOAD JOIN(NAME, _load)
#define STORE JOIN(NAME, _store)

typedef union {
    BITS(PACK_BYTES) bits;
    input_t at[PACK];
} INPUT_PACK;

typedef union {
    BITS(RESULT_PACK_BYTES) bits;
    result_t at[PACK];
} RESULT_PACK;

INLINE void LOAD(INPUT_PACK *loaded, global const input_t *input, index_t from, int room,
                 const scan_parameters *p)
{
    UNROLLED (d, DEPTH) {
        if (d * p->per_round < room)
            loaded[d].bits = ((global const INPUT_PACK *)(input + from))->bits;
        from += (index_t)p->round_stride[SOURCE];
    }
}

INLINE void STORE(global result_t *result, index_t to, local const state *tile, uint place,
                  int room, const scan_parameters *p)
{
    UNROLLED (d, DEPTH) {
        if (d * p->per_round >= room) break;
        local const state *states = tile + PADDED(place + d * p->per_round);
        RESULT_PACK scanned;
        UNROLLED (k, PACK)
            scanned.at[k] = leave(states[k]);
        ((global RESULT_PACK *)(result + to))->bits = scanned.bits;
        to += (index_t)p->round_stride[TARGET];
    }
}

KERNEL_OF(GROUP)
NAME(global result_t *result, global const input_t *input, global state *totals, scan_parameters p)
{
    local state tile[PADDED(GROUP * PACK * DEPTH)];
    local state shared[2 * GROUP];
    input = START_AT(const input_t, input, p.offset[SOURCE]);
    result = START_AT(result_t, result, p.offset[TARGET]);

    const scan_job job = find_job(&p, GROUP_INDEX);
    const int height = p.side[ALONG].tile.value;
    mover moving = find_mover(&p, &job, get_local_id(0) * PACK);
    INPUT_PACK loaded[DEPTH];
    LOAD(loaded, input, moving.at.of[SOURCE], room_in_tile(&moving, &p, job.extent[ALONG]), &p);

    const segment own = find_segment(&p, &job, get_local_id(0));
    state carry = first_carry(shared, totals, &job, &own, &p);
    for (index_t left = job.extent[ALONG]; left > 0; left -= height) {
        // A work-item overwrites only places that it has stored itself, so this needs no barrier.
        const int room = room_in_tile(&moving, &p, left);
        UNROLLED (d, DEPTH) {
            if (d * p.per_round >= room) break;
            local state *states = tile + PADDED(moving.place + d * p.per_round);
            UNROLLED (k, PACK)
                states[k] = enter(loaded[d].at[k]);
        }

        // The next tile is on its way while this one is scanned.
        const index_t to = moving.at.of[TARGET];
        move_along(&moving.at, p.side[ALONG].stride, height);
        LOAD(loaded, input, moving.at.of[SOURCE], room_in_tile(&moving, &p, left - height), &p);

        barrier(CLK_LOCAL_MEM_FENCE);
        scan_tile(tile, shared, &carry, count_rows(&p, left), job.extent[OUTER], &own, &p);
        barrier(CLK_LOCAL_MEM_FENCE);
        STORE(result, to, tile, moving.place, p.pass == TO_TOTALS ? 0 : room, &p);
    }

    if (p.pass == TO_TOTALS && own.exists && own.index == 0)
        totals[job.totals + job.chunk * (uint)p.tile_lines + own.line] = carry;
}
