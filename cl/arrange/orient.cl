// Finds a tile of the target's images, and the tile of the source that it is made from.

typedef struct {
    index_t target, source; // The offsets of the tiles' first elements.
    uint symmetry;
} tile_place;

INLINE uint read_symmetry(const orient_parameters *p, global const uchar *turns,
                          global const uchar *flips)
{
    uint flip = 0;
#pragma unroll 1
    for (int byte = 0; byte < p->flip_width; byte++)
        flip |= flips[byte];
    // An integer's first byte is its lowest.
    const uint choice = (p->turn_width ? *turns % 4 : 0) + (flip ? 4 : 0);
    return p->symmetries >> (SYMMETRY_BITS * choice);
}

INLINE tile_place find_tile(const orient_parameters *p, global const uchar *turns,
                            global const uchar *flips, count_t index)
{
    index_t start[IMAGE_AXES];
    UNROLLED (axis, IMAGE_AXES) {
        const image_axis *cut = &p->image[axis];
        start[axis] = min((index_t)take_digit(&index, cut->tiles) * cut->side[TARGET],
                          (index_t)cut->last_start[TARGET]);
    }

    long at[BATCH_COLUMNS] = {0};
#pragma unroll 1
    for (int n = 0; n < p->rank; n++) {
        LOOK_UP(batch_axis, axis, p->axes, LENGTH_OF(p->axes), n);
        const long digit = take_digit(&index, axis->length);
        UNROLLED (column, BATCH_COLUMNS)
            at[column] += digit * axis->stride[column];
    }

    tile_place tile = {(index_t)at[TARGET], (index_t)at[SOURCE],
                       read_symmetry(p, turns + p->offset[TURNS] + at[TURNS],
                                     flips + p->offset[FLIPS] + at[FLIPS])};
    UNROLLED (axis, IMAGE_AXES) {
        const image_axis *cut = &p->image[axis];
        index_t from = axis != CHANNEL && tile.symmetry & SWAPS_AXES
                           ? start[axis == DOWN ? ACROSS : DOWN]
                           : start[axis];
        if (axis != CHANNEL && tile.symmetry & (axis == DOWN ? REVERSES_DOWN : REVERSES_ACROSS))
            from = (index_t)cut->last_start[SOURCE] - from;
        tile.target += start[axis] * (index_t)cut->stride[TARGET];
        tile.source += from * (index_t)cut->stride[SOURCE];
    }
    return tile;
}

// The way through a source's tile that gives the target's pixels in order.
typedef struct {
    index_t first, across, down;
} tile_path;

// The strides are those of the source's own axes, wherever the tile lies.
INLINE tile_path find_path(const orient_parameters *p, uint symmetry, index_t across, index_t down)
{
    index_t first = 0;
    if (symmetry & REVERSES_ACROSS) {
        first += (p->image[ACROSS].side[SOURCE] - 1) * across;
        across = -across;
    }
    if (symmetry & REVERSES_DOWN) {
        first += (p->image[DOWN].side[SOURCE] - 1) * down;
        down = -down;
    }
    const bool swaps = symmetry & SWAPS_AXES;
    return (tile_path){first, swaps ? down : across, swaps ? across : down};
}
