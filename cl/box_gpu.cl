// Finding the slots of a box, for the kernels of copy_packed_gpu.cl.

INLINE void move_to_piece(offsets *at, const cut_axis *cut, count_t *index)
{
    const index_t start = (index_t)take_digit(index, cut->pieces) * (index_t)cut->size;
    move_along(at, cut->stride, min(start, (index_t)cut->last_start));
}

INLINE int count_slots(const box_route *route)
{
    return (int)route->passes.pieces.value * (int)route->slots.count;
}

// The offset of a slot in its array, and its place in local memory.
INLINE offsets locate_slot(const packed_parameters *p, int side, count_t slot)
{
    count_t box = (count_t)get_group_id(0);
    offsets at = {{0}};
    move_to_piece(&at, &p->cuts[0], &box);
    move_to_piece(&at, &p->cuts[1], &box);
    move_to_piece(&at, &p->route[side].passes, &slot);

    const offsets corner = locate(p->axes, p->boxes, box);
    const offsets within = locate(p->axes, p->route[side].slots, slot);
    UNROLLED (column, COLUMNS)
        at.of[column] += corner.of[column] + within.of[column];
    return at;
}
