// What both shapes of an in-place turn share. A box is one orbit of tiles, in one or more matrices.

typedef struct {
    count_t u, v;
    count_t box; // Among those at this place.
} corner;

INLINE corner locate_box(turn_grid grid, int order, count_t box)
{
    count_t v = take_digit(&box, grid.tiles);
    count_t u = take_digit(&v, grid.tiles_in_row);
    if (order == 2) {
        // The triangle u >= v is folded: each long row is followed by a short one from the far end.
        const count_t last = (count_t)grid.tiles_in_row.value - 2;
        const bool is_long = u + v <= last;
        u = is_long ? u + v : u - 1;
        v = is_long ? v : last - v;
    }
    const count_t side = (count_t)grid.side.value;
    return (corner){u * side, v * side, box};
}

INLINE index_t place_in(turn_member member, count_t u, count_t v)
{
    return (index_t)member.offset + (index_t)u * (index_t)member.u_stride +
           (index_t)v * (index_t)member.v_stride;
}
