// Template: where the elements of kernel NAME's patch lie, if it is a rectangle. Element i of row j
// is at (i, j). map/flat_gpu.cl has the same functions for another kind of patch.
//
// Takes from C:
//   PACK        elements in a row of a patch, which one access can move
//   DEPTH       rows in a patch
//   GROUP       work-items in a group
//   PARAMETERS  the struct that the kernel takes
//   FIND_PATCH  the kernel's find_ function in patch_gpu.cl
//   TILE_ITEMS  work-items across a tile
// From map/map.cl:
//   patch       the rectangle of elements that a work-item handles at once

typedef patch OF_KERNEL(patch);

INLINE bool OF_KERNEL(find)(patch *area, const PARAMETERS *p)
{
    return FIND_PATCH(area, p, GROUP, PACK, TILE_ITEMS);
}

INLINE bool OF_KERNEL(has)(const patch *area, int i, int j)
{
    // Mesa 22.3 gets this wrong in 64 bits.
    return i < (int)area->left[ACROSS] && j < (int)area->left[DOWN];
}

// Whether a parameter's part of the patch is whole packs along that side.
INLINE bool OF_KERNEL(in_packs)(const patch *area, int side, int number)
{
    return (side == ACROSS || DEPTH > 1) && (area->in_packs[side] >> number & 1) &&
           area->left[ACROSS] == PACK && area->left[DOWN] == DEPTH;
}

// Whether it is known to have one element for each row.
INLINE bool OF_KERNEL(repeats)(const patch *area, int number)
{
    return false;
}

// The offset in a column where each pack along that side starts.
INLINE void OF_KERNEL(locate_packs)(index_t *first, const patch *area, const PARAMETERS *p,
                                    int column, int side, bool is_output)
{
    UNROLLED (k, DEPTH)
        first[k] = side == ACROSS ? offset_in(area, column, 0, k) : offset_in(area, column, k, 0);
}

// The offset of each element. Places past the edge repeat another, so that loads need no test.
INLINE void OF_KERNEL(locate_all)(index_t at[DEPTH][PACK], const patch *area, const PARAMETERS *p,
                                  int column, bool is_output)
{
    UNROLLED (j, DEPTH) {
        UNROLLED (i, PACK)
            at[j][i] = offset_in(area, column, min((index_t)i, area->left[ACROSS] - 1),
                                 min((index_t)j, area->left[DOWN] - 1));
    }
}
