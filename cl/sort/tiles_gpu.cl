// The kernel for lines that fit in a tile. A group reads whole lines, sorts them and writes them.
//
// Takes from C:
//   NAME, GROUP, DEPTH, INDEXED
// From sort/places.cl, sort/entries_gpu.cl and sort/merge_gpu.cl:
//   place, entry, tile_t, to_entry, position_of, sort_tile

// A traversal of the group's `lines` lines. Here `dense` is a constant.
typedef struct {
    bool dense, across;
    int lines, inner;
    uint by_inner;
} visit;

#define VISIT(way, dense)                                                                          \
    ((visit){dense, !(dense) && (way).across, lines, (way).inner, (way).by_inner})

typedef struct {
    int line, position, padded_slot;
    int batch_start, in_batch; // Of the flat index, whose second part is a constant.
    bool exists;
} spot;

// What the work-item handles in round `first + k`.
INLINE spot find_spot(visit t, const sort_parameters *p, int first, int k)
{
    const int start = first * GROUP + get_local_id(0), flat = start + k * GROUP;
    const int outer = mul_hi(2U * flat, t.by_inner), inner = flat - outer * t.inner;
    if (t.dense)
        return (spot){outer, inner,     PADDED(start) + PADDED(k * GROUP),
                      start, k * GROUP, k * GROUP < t.lines * t.inner - start};

    const int line = t.across ? inner : outer, position = t.across ? outer : inner;
    const int slot = position < p->tiling.slots ? line * p->tiling.slots + position : flat;
    return (spot){line,  position,  PADDED(slot),
                  start, k * GROUP, (line < t.lines) & (position < (int)p->length)};
}

#define ELEMENT_AT(corner, t, p, at, column)                                                       \
    ((t).dense ? (corner) + (at).batch_start + (at).in_batch                                       \
               : (corner) + ((at).line * (index_t)(p)->tiling.stride[column] +                     \
                             (at).position * (index_t)(p)->stride[column]))

// Rounds come in batches, whose loads are in flight together. More would cost many registers.
#define BATCH (DEPTH < 8 ? DEPTH : 8)
#define EACH_BATCH(first) _Pragma("nounroll") for (int first = 0; first < DEPTH; first += BATCH)

INLINE void read_tile(local tile_t *tile, place from, visit t, const sort_parameters *p)
{
    EACH_BATCH(first)
    {
        element_t elements[BATCH];
        UNROLLED (k, BATCH) {
            const spot at = find_spot(t, p, first, k);
            elements[k] = at.exists ? *ELEMENT_AT(from.keys, t, p, at, SOURCE) : 0;
        }
        UNROLLED (k, BATCH) {
            const spot at = find_spot(t, p, first, k);
            const entry made = to_entry(elements[k], at.position, p->order);
            put(tile, at.padded_slot, at.exists ? made : LAST_ENTRY);
        }
    }
}

// Writes the indices, and replaces each entry with the element that it stands for.
INLINE void look_up(local tile_t *tile, place from, place to, visit t, const sort_parameters *p)
{
    EACH_BATCH(first)
    {
        element_t elements[BATCH];
        UNROLLED (k, BATCH) {
            const spot at = find_spot(t, p, first, k);
            const entry item = get_padded(tile, at.padded_slot);
            const int position = position_of(item);
            if (INDEXED && at.exists && to.index_width == 4)
                *ELEMENT_AT((global uint *)to.indices, t, p, at, INDICES) = position;
            if (INDEXED && at.exists && to.index_width == 8)
                *ELEMENT_AT((global ulong *)to.indices, t, p, at, INDICES) = position;
#if COMPACT
            elements[k] = expand_key(item, p->order);
            const bool fetches = is_ambiguous(elements[k], p->order);
#else
            elements[k] = 0;
            const bool fetches = p->keeps_keys;
#endif
            if (fetches && at.exists)
                elements[k] = from.keys[at.line * (index_t)p->tiling.stride[SOURCE] +
                                        position * from.key_step];
        }
        UNROLLED (k, BATCH)
            ELEMENT_IN(tile, find_spot(t, p, first, k).padded_slot) = elements[k];
    }
}

INLINE void write_tile(local const tile_t *tile, place to, visit t, const sort_parameters *p)
{
    EACH_BATCH(first)
    {
        UNROLLED (k, BATCH) {
            const spot at = find_spot(t, p, first, k);
            const element_t element = ELEMENT_IN(tile, at.padded_slot);
            if (at.exists) *ELEMENT_AT(to.keys, t, p, at, TARGET) = element;
        }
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

    if (p.tiling.reading.dense)
        read_tile(&tile, from, VISIT(p.tiling.reading, true), &p);
    else
        read_tile(&tile, from, VISIT(p.tiling.reading, false), &p);
    barrier(CLK_LOCAL_MEM_FENCE);
    sort_tile(&tile, cuts, p.tiling.slots);

    if (p.tiling.writing.dense)
        look_up(&tile, from, to, VISIT(p.tiling.writing, true), &p);
    else
        look_up(&tile, from, to, VISIT(p.tiling.writing, false), &p);

    // The sorted lines may be the unsorted ones.
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (!p.keeps_keys) return;
    if (p.tiling.writing.dense)
        write_tile(&tile, to, VISIT(p.tiling.writing, true), &p);
    else
        write_tile(&tile, to, VISIT(p.tiling.writing, false), &p);
}
