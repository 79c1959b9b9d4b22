// The blocks that a work-item of an in-place turn looks after.
//
// Takes from turn/turn.cl:
//   corner  where a box begins

// A block's place in all members of one kind.
typedef struct {
    COPIED count_t u, v;
    COPIED uint in_tile;
    // How many of its orbit differ: 1 on a diagonal or at a centre, 0 past the edge.
    COPIED int members;
} held_block;

INLINE held_block hold_block(turn_grid grid, int order, corner at, uint2 within, uint layer,
                             uint lead)
{
    const count_t u = at.u + within.x, v = at.v + within.y;
    const bool cycles = v < (order == 2 ? u : (count_t)grid.v_length);
    const int members = u >= (count_t)grid.u_length ? 0 : cycles ? order : u == v;
    const uint place = (layer * (uint)grid.side.value + within.y) * (uint)grid.pitch + within.x;
    return (held_block){u, v, place * (uint)grid.lead.value + lead, members};
}
