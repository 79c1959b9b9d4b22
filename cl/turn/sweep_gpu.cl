// Turns large matrices of any alignment. Their tiles are too large for local memory to hold an
// orbit, so it goes round: while one tile waits there, the tile that takes its elements is read.
// A work-item takes one column of each, in every few rows.
//
// Takes from C:
//   NAME         the kernel's name
//   GROUP        work-items in a group
//   TARGET_SIDE  the longest side of a tile
//   source_t     an element of the source
// From turn/tile_gpu.cl:
//   orbit_tile   the part of some matrices that a work-group is at

KERNEL_OF(GROUP) NAME(global source_t *array, orbit_parameters p)
{
    enum { AT_ONCE = GROUP / TARGET_SIDE, ROWS = TARGET_SIDE / AT_ONCE };
    // One extra column puts the elements of a column in different banks.
    local source_t held[TARGET_SIDE][TARGET_SIDE + 1];
    const int x = get_local_id(0) % TARGET_SIDE, y = get_local_id(0) / TARGET_SIDE;
    array = START_AT(source_t, array, p.offset);

    orbit_tile tile = find_first_tile(&p, GROUP_INDEX);
#pragma unroll 1
    for (int visit = 0; visit <= p.order; visit++, go_to_taker(&tile, &p)) {
        const int rows = x < tile.x.length ? tile.y.length - y : 0;
        const int loads = visit < p.order ? rows : 0, stores = visit > 0 ? rows : 0;
        const long step = AT_ONCE * p.y_stride;
        global source_t *at = array + origin_of(&tile, &p) + x * p.x_stride + y * p.y_stride;

        source_t loaded[ROWS], gathered[ROWS];
        UNROLLED (s, ROWS) {
            if (s * AT_ONCE < loads) loaded[s] = *at;
            at += step;
        }
        // Element (x, y) takes (y, x), with either counted from the far end if flipped.
        local const source_t *from = held[p.flips_y ? max(tile.x.length - 1 - x, 0) : x];
        UNROLLED (s, ROWS)
            gathered[s] = from[y + s * AT_ONCE];
        barrier(CLK_LOCAL_MEM_FENCE);
        const int column = p.flips_x ? tile.x.length - 1 - x : x;
        UNROLLED (s, ROWS) {
            if (s * AT_ONCE < loads) held[y + s * AT_ONCE][column] = loaded[s];
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // Only now, since a store that overtakes a load of its cache line holds up all others.
        // Going backwards keeps a compiler from saving each address in registers.
        UNROLLED (back, ROWS) {
            at -= step;
            if ((ROWS - 1 - back) * AT_ONCE < stores) *at = gathered[ROWS - 1 - back];
        }
    }
}
