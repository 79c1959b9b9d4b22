// Narrows a job's patch, along one side, to the elements of one work-item: `most` of them, unless
// the axis ends first. `left` is then their count. Returns whether there are any.
INLINE bool enter_side(patch *own, const map_parameters *p, int side, uint place, int most)
{
    const index_t skipped = place * p->head.side[side].lane_step;
    const index_t step = (index_t)p->head.side[side].element_step;
    const index_t left = own->left[side] - skipped;
    UNROLLED (column, MAP_COLUMNS) {
        own->first[column] += skipped * own->step[side][column];
        own->step[side][column] *= step;
    }

    own->left[side] = most;
    if ((most - 1) * step < left) return true;
    own->left[side] = (left + step - 1) / step;
    return left > 0;
}
