// The kernel for lines that fit in a tile. A group reads whole lines, sorts them and writes them.
//
// Takes from C:
//   NAME, GROUP, DEPTH, INDEXED
// From sort/places.cl, sort/entries_gpu.cl and sort/merge_gpu.cl:
//   place, entry, tile_t, to_entry, element_of, sort_tile

typedef struct {
    int line, position, slot;
} spot;

// What a work-item reads or writes in a round. Neighbouring work-items are neighbours in memory.
INLINE spot find_spot(const sort_tiling *tiling, bool across, int round)
{
    const int at = round * GROUP + get_local_id(0);
    const int outer = mul_hi(2U * at, across ? tiling->by_lines : tiling->by_slots);
    const int inner = at - outer * (across ? tiling->lines : tiling->slots);
    if (!across) return (spot){outer, inner, at};
    return (spot){inner, outer, outer < tiling->slots ? inner * tiling->slots + outer : at};
}

INLINE bool is_element(spot at, int lines, const sort_parameters *p)
{
    return (at.line < lines) & (at.position < (int)p->length);
}

INLINE index_t offset_of(spot at, const sort_parameters *p, int column)
{
    return at.line * (index_t)p->tiling.stride[column] + at.position * (index_t)p->stride[column];
}

INLINE void read_tile(local tile_t *tile, place from, int lines, const sort_parameters *p,
                      bool across)
{
    element_t elements[DEPTH];
    UNROLLED (k, DEPTH) {
        const spot at = find_spot(&p->tiling, across, k);
        elements[k] = is_element(at, lines, p) ? from.keys[offset_of(at, p, SOURCE)] : 0;
    }
    UNROLLED (k, DEPTH) {
        const spot at = find_spot(&p->tiling, across, k);
        const entry made = to_entry(elements[k], at.position, p->order);
        put(tile, PADDED(at.slot), is_element(at, lines, p) ? made : LAST_ENTRY);
    }
}

INLINE void look_up_elements(element_t elements[DEPTH], local const tile_t *tile, place from,
                             place to, int lines, const sort_parameters *p, bool across)
{
    UNROLLED (k, DEPTH) {
        const spot at = find_spot(&p->tiling, across, k);
        const entry item = get(tile, at.slot);
        elements[k] = 0;
        if (!is_element(at, lines, p)) continue;
        if (INDEXED)
            write_index(to.indices, to.index_width, offset_of(at, p, INDICES), position_of(item));
        if (!INDEXED || p->keeps_keys)
            elements[k] =
                element_of(item, from, at.line * (index_t)p->tiling.stride[SOURCE], p->order);
    }
}

INLINE void write_elements(const element_t elements[DEPTH], place to, int lines,
                           const sort_parameters *p, bool across)
{
    UNROLLED (k, DEPTH) {
        const spot at = find_spot(&p->tiling, across, k);
        if (is_element(at, lines, p)) to.keys[offset_of(at, p, TARGET)] = elements[k];
    }
}

KERNEL_OF(GROUP) NAME(SORT_ARGUMENTS, sort_parameters p)
{
    local tile_t tile;
    local int cuts[GROUP];

    count_t job = GROUP_INDEX;
    const index_t first_line = take_digit(&job, p.tiling.tiles) * p.tiling.lines;
    const int lines = min((index_t)p.tiling.lines, (index_t)p.tiling.neighbours - first_line);
    offsets corner = locate(p.axes, p.lines, job);
    move_along(&corner, p.tiling.stride, first_line);
    const place from = source_place(source, &p, corner);
    const place to = home_place(sorted, indices, &p, corner);

    if (p.tiling.reads_across)
        read_tile(&tile, from, lines, &p, true);
    else
        read_tile(&tile, from, lines, &p, false);
    barrier(CLK_LOCAL_MEM_FENCE);
    sort_tile(&tile, cuts, p.tiling.slots);

    element_t elements[DEPTH];
    if (p.tiling.writes_across)
        look_up_elements(elements, &tile, from, to, lines, &p, true);
    else
        look_up_elements(elements, &tile, from, to, lines, &p, false);

    // The sorted lines may be the unsorted ones.
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (INDEXED && !p.keeps_keys) return;
    if (p.tiling.writes_across)
        write_elements(elements, to, lines, &p, true);
    else
        write_elements(elements, to, lines, &p, false);
}
