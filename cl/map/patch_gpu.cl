// Which rectangle of elements a work-item of a map takes. Each find_ function returns whether it
// has any.
//
// Takes from C:
//   MAP_COLUMNS     columns of strides: one for each mapped parameter
// From map/map.cl:
//   map_parameters  the header and the axes
//   patch           the rectangle of elements that a work-item handles at once

// Narrows a job's patch, along one side, to the elements of one work-item: `most` of them, unless
// the axis ends first. `left` is then their count.
INLINE bool narrow_side(patch *area, const map_parameters *p, int side, uint place, int most)
{
    const index_t skipped = place * p->head.side[side].item_step;
    const index_t step = (index_t)p->head.side[side].element_step;
    const index_t left = area->left[side] - skipped;
    UNROLLED (column, MAP_COLUMNS) {
        area->first[column] += skipped * area->step[side][column];
        area->step[side][column] *= step;
    }

    area->in_packs[side] = p->head.side[side].in_packs;
    area->left[side] = most;
    if ((most - 1) * step < left) return true;
    area->left[side] = (left + step - 1) / step;
    return left > 0;
}

// Each work-item has a job of its own, which is one row of `pack` elements.
INLINE bool find_in_rows(patch *area, const map_parameters *p, int group, int pack, int tile_items)
{
    const count_t job = GROUP_INDEX * group + (count_t)get_local_id(0);
    if (job >= (count_t)p->head.jobs) return false;
    locate_job(area, p, job, 1);
    narrow_side(area, p, ACROSS, 0, pack);
    return true;
}

// Each work-group has a job, a tile. Its work-items stand `tile_items` abreast, and each takes a
// square. A wave stands in a rectangle, so that it covers whole sectors both ways.
INLINE bool find_in_tiles(patch *area, const map_parameters *p, int group, int pack, int tile_items)
{
    enum { WAVE_ACROSS = 8, WAVE_DOWN = 4 };
    if (GROUP_INDEX >= (count_t)p->head.jobs) return false;
    locate_job(area, p, GROUP_INDEX, MAP_SIDES);

    const uint item = get_local_id(0), wave = item / (WAVE_ACROSS * WAVE_DOWN);
    const uint waves_across = tile_items / WAVE_ACROSS;
    const uint across = wave % waves_across * WAVE_ACROSS + item % WAVE_ACROSS;
    const uint down = wave / waves_across * WAVE_DOWN + item / WAVE_ACROSS % WAVE_DOWN;
    return narrow_side(area, p, ACROSS, across, pack) && narrow_side(area, p, DOWN, down, pack);
}

typedef struct {
    stack_header head;
    long across[MAP_COLUMNS], down[MAP_COLUMNS]; // Mesa 22.3 mistakes the size of a nested array.
} stack_parameters;

// Each work-item has one element from each of `pack` neighbouring rows, at any alignment. What the
// rows of a stencil share is then read from the first-level cache. The last rows' jobs overlap
// those before them if need be, so the compiler drops every test for an edge.
INLINE bool find_in_stacks(patch *area, const stack_parameters *p, int group, int pack,
                           int tile_items)
{
    const count_t job = GROUP_INDEX * group + (count_t)get_local_id(0);
    count_t stack = job;
    const index_t place = take_digit(&stack, p->head.columns);
    const index_t row = min(stack * pack, (count_t)p->head.rows - pack);
    *area = (patch){.left = {pack, 1}};
    UNROLLED (column, MAP_COLUMNS) {
        area->first[column] = place * (index_t)p->across[column] + row * (index_t)p->down[column];
        area->step[ACROSS][column] = (index_t)p->down[column];
    }
    return job < (count_t)p->head.jobs;
}

// A small launch takes as long as its chain of cache misses, in code and parameters as well as in
// data. So this one has the least of both: it has one axis, and each work-item one element.
typedef struct {
    long count;
    long stride[MAP_COLUMNS];
} small_parameters;

INLINE bool find_element(patch *area, const small_parameters *p, int group, int pack,
                         int tile_items)
{
    const index_t index = (index_t)GROUP_INDEX * group + (index_t)get_local_id(0);
    *area = (patch){.left = {1, 1}};
    UNROLLED (column, MAP_COLUMNS)
        area->first[column] = index * (index_t)p->stride[column];
    return index < (index_t)p->count;
}
