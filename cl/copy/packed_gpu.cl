// Template: NAME reads a box of axes in the source's order, and scatters it into local memory in
// the target's order. From there it leaves in whole aligned sectors. A PACK of more than one
// element is a word, which may lie at any address.
//
// Takes from C:
//   NAME          the kernel's name
//   GROUP         work-items in a group
//   PACK          elements in one access
//   DEPTH         accesses that a work-item has in flight
//   VOLUME        the most elements in a box
//   source_t      an element of the source
//   target_t      an element of the target
//   convert       makes a target_t of a source_t
// From copy/box_gpu.cl:
//   box_row       where one row of a box lies, and its ragged ends
//   box_position  where a box lies

KERNEL_OF(GROUP)
NAME(global target_t *restrict target, global const source_t *restrict source, packed_parameters p)
{
    local target_t box[BOX_ROOM(VOLUME)] __attribute__((aligned(VECTOR_BYTES)));
    local index_t load_offset[MAX_BOX_LOADS + DEPTH] __attribute__((aligned(VECTOR_BYTES)));
    local int load_place[MAX_BOX_LOADS + DEPTH] __attribute__((aligned(VECTOR_BYTES)));
    local box_row rows[MAX_BOX_ROWS];
    local bool is_ragged;

    // The first work-items list the loads and the last ones the rows. Loads past the end repeat the
    // last, so that loads need no test.
    const int item = get_local_id(0);
    const int loads = (int)p.shared_axis.pieces.value * (int)p.loads.count;
    for (int load = item; load / DEPTH * DEPTH < loads; load += GROUP) {
        const offsets at = locate_load(&p, locate_box(&p).corner, min(load, loads - 1));
        load_offset[load] = at.of[SOURCE];
        load_place[load] = (int)(p.first_place + at.of[THIRD]);
    }
    for (int row = GROUP - 1 - item; row < (int)p.rows.count; row += GROUP) {
        const box_position position = locate_box(&p);
        rows[row] = locate_row(&p, position, row);
        if (row == 0) is_ragged = p.ragged && (position.has_head || position.has_tail);
    }

    count_t index[PACK] = {item};
#if PACK > 1
    // The last pack of a run is moved back to end with it.
    const count_t in_run = take_digit(index, p.run_packs) * PACK;
    index[0] = index[0] * p.run_length + min(in_run, (count_t)(p.run_length - PACK));
    UNROLLED (j, PACK)
        index[j] = index[0] + j;
#endif
    offsets at[PACK];
    locate_each(p.axes, p.items, index, at, PACK);
    barrier(CLK_LOCAL_MEM_FENCE);

    source = START_AT(source_t, source, p.offset[SOURCE] & -PACK);
    const index_t own = ((index_t)p.offset[SOURCE] & (PACK - 1)) + at[0].of[SOURCE];
#pragma unroll 1
    for (int first = 0; first < loads && item < p.busy_items; first += DEPTH) {
        union {
#if PACK > 1
            uint word;
#endif
            source_t at[PACK];
        } loaded[DEPTH];
#if PACK > 1
        index_t start[DEPTH], skews = 0;
        UNROLLED (k, DEPTH)
            skews |= start[k] = own + load_offset[first + k];
        if (skews & (PACK - 1)) {
            UNROLLED (k, DEPTH)
                loaded[k].word = load_word((global const uint *)source, start[k]);
        } else {
            UNROLLED (k, DEPTH)
                loaded[k].word = *(global const uint *)(source + start[k]);
        }
#else
        UNROLLED (k, DEPTH)
            loaded[k].at[0] = source[own + load_offset[first + k]];
#endif
        UNROLLED (k, DEPTH) {
            UNROLLED (j, PACK)
                box[load_place[first + k] + (int)at[j].of[THIRD]] = convert(loaded[k].at[j]);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    target = START_AT(target_t, target, p.offset[TARGET]);
    write_whole_sectors(target, box, rows, &p, GROUP);
    if (is_ragged) write_ragged_ends(target, box, rows, &p, GROUP);
}
