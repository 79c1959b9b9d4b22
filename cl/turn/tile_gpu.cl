// The tiles of an orbit, for turn/orbit_gpu.cl and turn/sweep_gpu.cl.
//
// Takes from turn/turn.cl:
//   corner  where a box begins

typedef struct {
    index_t start;
    int length;
} stretch;

typedef struct {
    stretch x, y, channels, layers;
    index_t matrix; // The offset of its first layer's first channel.
} orbit_tile;

INLINE stretch mirrored_if(bool flips, stretch along, const orbit_parameters *p)
{
    const index_t mirrored = (index_t)p->length - along.start - along.length;
    return (stretch){flips ? mirrored : along.start, along.length};
}

INLINE stretch cut_stretch(index_t start, long size, long end)
{
    return (stretch){start, (int)min((index_t)end - start, (index_t)size)};
}

INLINE stretch take_piece(count_t *box, walk_axis axis, long size)
{
    return cut_stretch(take_digit(box, axis.length) * (index_t)size, size, axis.stride[THIRD]);
}

INLINE orbit_tile find_first_tile(const orbit_parameters *p, count_t box)
{
    orbit_tile tile;
    tile.channels = take_piece(&box, p->channels, p->grid.lead.value);
    const corner at = locate_box(p->grid, p->order, box);
    box = at.box;
    tile.layers = take_piece(&box, p->layers, p->grid.matrices);
    // With u counted from the far end, the other diagonal is also where u equals v.
    tile.x = mirrored_if(p->flips_x && p->flips_y,
                         cut_stretch(at.u, p->grid.side.value, p->grid.u_length), p);
    tile.y = cut_stretch(at.v, p->grid.side.value, p->grid.v_length);
    tile.matrix = locate(p->axes, p->batch, box).of[TARGET] +
                  tile.layers.start * (index_t)p->layers.stride[TARGET] +
                  tile.channels.start * (index_t)p->channels.stride[TARGET];
    return tile;
}

// Moves on to the tile that takes this one's elements.
INLINE void go_to_taker(orbit_tile *tile, const orbit_parameters *p)
{
    const stretch x = tile->x;
    tile->x = mirrored_if(p->flips_y, tile->y, p);
    tile->y = mirrored_if(p->flips_x, x, p);
}

INLINE index_t origin_of(const orbit_tile *tile, const orbit_parameters *p)
{
    return tile->matrix + tile->x.start * (index_t)p->x_stride +
           tile->y.start * (index_t)p->y_stride;
}

// What the work-items need to know of a tile in local memory. An empty slot has no layers.
typedef struct __attribute__((aligned(16))) {
    short width, height, channels, layers;
    index_t origin;
    int source; // Where its first element's new value lies in local memory.
} slot;

// A work-group has MAX_ORBIT slots of `room` elements, and so may hold several shorter orbits.
INLINE slot find_slot(const orbit_parameters *p, int number, int pack, int room)
{
    const int order = max(p->order, 1), member = number & (order - 1);
    const count_t box = GROUP_INDEX * (MAX_ORBIT / order) + number / order;
    if (box >= (count_t)p->boxes) return (slot){0};
    orbit_tile tile = find_first_tile(p, box);
#pragma unroll 1
    for (int k = 0; k < member; k++)
        go_to_taker(&tile, p);

    const int giver = number - member + ((member - 1) & (order - 1));
    const int source = giver * room +
                       (p->flips_x ? (tile.y.length - 1) * (int)p->grid.lead.value : 0) +
                       (p->flips_y ? (tile.x.length - 1) * p->row_packs * pack : 0);
    return (slot){tile.x.length,      tile.y.length,       tile.channels.length,
                  tile.layers.length, origin_of(&tile, p), source};
}
