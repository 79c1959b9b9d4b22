// Which elements a work-item of a map takes. Each find_ function returns whether there are any.

// Narrows a job's patch, along one side, to the elements of one work-item: `most` of them, unless
// the axis ends first. `left` is then their count.
INLINE bool enter_side(patch *own, const map_parameters *p, int side, uint place, int most)
{
    const index_t skipped = place * p->head.side[side].lane_step;
    const index_t step = (index_t)p->head.side[side].element_step;
    const index_t left = own->left[side] - skipped;
    UNROLLED (column, MAP_COLUMNS) {
        own->first[column] += skipped * own->step[side][column];
        own->step[side][column] *= step;
    }

    own->packed[side] = p->head.side[side].packed;
    own->left[side] = most;
    if ((most - 1) * step < left) return true;
    own->left[side] = (left + step - 1) / step;
    return left > 0;
}

INLINE bool find_in_rows(patch *own, const map_parameters *p, int group, int pack, int tile_lanes)
{
    const count_t job = GROUP_INDEX * group + (count_t)get_local_id(0);
    if (job >= (count_t)p->head.jobs) return false;
    locate_job(own, p, job, 1);
    enter_side(own, p, ACROSS, 0, pack);
    return true;
}

INLINE bool find_in_tiles(patch *own, const map_parameters *p, int group, int pack, int tile_lanes)
{
    enum { WAVE_ACROSS = 8, WAVE_DOWN = 4 };
    if (GROUP_INDEX >= (count_t)p->head.jobs) return false;
    locate_job(own, p, GROUP_INDEX, MAP_SIDES);

    const uint lane = get_local_id(0), wave = lane / (WAVE_ACROSS * WAVE_DOWN);
    const uint waves_across = tile_lanes / WAVE_ACROSS;
    const uint across = wave % waves_across * WAVE_ACROSS + lane % WAVE_ACROSS;
    const uint down = wave / waves_across * WAVE_DOWN + lane / WAVE_ACROSS % WAVE_DOWN;
    return enter_side(own, p, ACROSS, across, pack) && enter_side(own, p, DOWN, down, pack);
}

// A small launch takes as long as its chain of cache misses, in code and parameters as well as in
// data. So this one has the least of both.
typedef struct {
    long count;
    long stride[MAP_COLUMNS];
} line_parameters;

INLINE bool find_in_line(patch *own, const line_parameters *p, int group, int pack, int tile_lanes)
{
    const index_t index = (index_t)GROUP_INDEX * group + (index_t)get_local_id(0);
    *own = (patch){.left = {1, 1}};
    UNROLLED (column, MAP_COLUMNS)
        own->first[column] = index * (index_t)p->stride[column];
    return index < (index_t)p->count;
}
