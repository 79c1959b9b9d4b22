// A tile of a scan in local memory, and each work-item's two parts in it: moving some of its
// places, and scanning a segment of one of its lines. Places count along the sides from the
// innermost.
//
// Takes from reduce/operators.cl:
//   state     a partial result
// From scan/scan.cl:
//   scan_job  where a job's lines lie

// Keeps segments whose length is a power of two in different banks.
#define PADDED(place) ((place) + (place) / 32)

// The rows of the tile that has `left` rows between its start and the chunk's end.
INLINE int count_rows(const scan_parameters *p, index_t left)
{
    return min(left, (index_t)p->side[ALONG].tile.value);
}

// A work-item moves the packs at `place`, a round further on, and so on.
typedef struct {
    uint place;
    int row;
    int before_last; // Places from there to the tile's last layer.
    bool moves;
    offsets at; // Of the first pack, in the current tile.
} mover;

INLINE mover find_mover(const scan_parameters *p, const scan_job *job, uint place)
{
    const int layer_places = (int)p->side[ALONG].tile.value * (int)p->side[INNER].tile.value;
    count_t layer = place;
    const int column = take_digit(&layer, p->side[INNER].tile);
    const int row = take_digit(&layer, p->side[ALONG].tile);
    mover own = {place, row, ((int)job->extent[OUTER] - 1) * layer_places - (int)place,
                 (int)place < p->per_round && column < job->extent[INNER], job->at};
    move_along(&own.at, p->side[INNER].stride, column);
    move_along(&own.at, p->side[ALONG].stride, row);
    move_along(&own.at, p->side[OUTER].stride, layer);
    return own;
}

// A pack is inside the array if it is less than this many places past the work-item's first.
INLINE int room_in_tile(const mover *own, const scan_parameters *p, index_t left)
{
    if (!own->moves || own->row >= left) return 0;
    return own->before_last + count_rows(p, left) * (int)p->side[INNER].tile.value;
}

typedef struct {
    uint index; // Among the segments of its line.
    uint line;
    uint place; // Of its first element.
    bool exists;
} segment;

INLINE segment find_segment(const scan_parameters *p, const scan_job *job, uint item)
{
    const uint width = p->side[INNER].tile.value, height = p->side[ALONG].tile.value;
    count_t layer = item;
    const uint column = take_digit(&layer, p->side[INNER].tile);
    const uint index = take_digit(&layer, p->segments);
    const bool exists = layer < min((index_t)p->layers, job->extent[OUTER]);
    return (segment){index, layer * width + column,
                     (layer * height + index * p->segment_length) * width + column,
                     exists && column < job->extent[INNER]};
}

// Returns the combination of the line's segments before this one, and gives that of all in
// `*whole`.
INLINE state scan_segments(local state *shared, state total, const segment *own,
                           const scan_parameters *p, state *whole)
{
    const uint item = get_local_id(0), items = get_local_size(0);
    const uint segments = p->segments.value, spacing = p->side[INNER].tile.value;
    uint cell = item; // Alternates between two rows, so that one barrier serves each step.
    shared[cell] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 1
    for (uint reach = 1; reach < segments; reach *= 2) {
        if (own->index >= reach) total = combine(shared[cell - reach * spacing], total);
        cell ^= items;
        shared[cell] = total;
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    *whole = own->exists ? shared[cell + (segments - 1 - own->index) * spacing] : total;
    return own->index ? shared[cell - spacing] : identity();
}

// The total of the line's earlier chunks. That each chunk adds them up saves a launch to scan them.
INLINE state first_carry(local state *shared, global const state *totals, const scan_job *job,
                         const segment *own, const scan_parameters *p)
{
    const uint chunks = own->exists && p->pass == FROM_TOTALS ? job->chunk : 0;
    state part = identity(), carry;
#pragma unroll 1
    for (uint chunk = own->index; chunk < chunks; chunk += p->segments.value)
        part = combine(part, totals[job->totals + chunk * (uint)p->tile_lines + own->line]);
    scan_segments(shared, part, own, p, &carry);
    return carry;
}

// Scans the tile in place, and adds it to the carry. A tile with more lines than work-items holds
// them whole: they need no totals, and a work-item scans several.
INLINE void scan_tile(local state *tile, local state *shared, state *carry, int rows, uint layers,
                      const segment *own, const scan_parameters *p)
{
    const uint width = p->side[INNER].tile.value;
    const uint layer_places = (uint)p->side[ALONG].tile.value * width;
    const int length = clamp(rows - (int)own->index * p->segment_length, 0, p->segment_length);
    const uint span = own->exists ? length * width : 0;

    state total = identity(), whole;
#pragma unroll 1
    for (uint k = own->place; k < own->place + (layers > p->layers ? 0 : span); k += width)
        total = combine(total, tile[PADDED(k)]);
    const state before = combine(*carry, scan_segments(shared, total, own, p, &whole));
    *carry = combine(*carry, whole);

    const uint end = span && p->pass != TO_TOTALS ? layers * layer_places : 0;
#pragma unroll 1
    for (uint first = own->place; first < end; first += p->layers * layer_places) {
        total = identity();
#pragma unroll 1
        for (uint k = first; k < first + span; k += width)
            tile[PADDED(k)] = combine(before, advance(&total, tile[PADDED(k)], p->exclusive));
    }
}
