// What the map kernels of both shapes share.

typedef struct {
    divisor length;
    long stride[MAP_COLUMNS];
} map_axis;

typedef struct {
    map_header head;
    map_axis axes[MAP_AXES];
} map_parameters;

#define MAP_ARGUMENTS(parameters) EACH_BUFFER(DECLARE_BUFFER) parameters p, argument_block given

ndcl_inline void ndcl_body(ndcl_values *ndcl_in);

// A rectangle of elements.
typedef struct {
    index_t first[MAP_COLUMNS];
    index_t step[MAP_SIDES][MAP_COLUMNS];
    index_t left[MAP_SIDES]; // From the first element to the end of each side's axis.
    uint packed[MAP_SIDES];
} patch;

INLINE void begin_side(patch *own, const map_parameters *p, int side, int sides)
{
    own->left[side] = side < sides ? (index_t)p->head.side[side].length : 1;
    LOOK_UP(map_axis, along, p->axes, MAP_AXES, p->head.side[side].axis);
    UNROLLED (column, MAP_COLUMNS)
        own->step[side][column] = (index_t)along->stride[column];
}

INLINE void locate_job(patch *own, const map_parameters *p, count_t job, int sides)
{
    UNROLLED (column, MAP_COLUMNS)
        own->first[column] = 0;
    // Intel's compiler would not unroll a loop around these.
    begin_side(own, p, ACROSS, sides);
    begin_side(own, p, DOWN, sides);

#pragma unroll 1
    for (int axis = 0; axis < p->head.rank; axis++) {
        LOOK_UP(map_axis, along, p->axes, MAP_AXES, axis);
        index_t digit = take_digit(&job, along->length);
        UNROLLED (side, MAP_SIDES) {
            if (side >= sides || axis != p->head.side[side].axis) continue;
            digit *= p->head.side[side].job_step;
            own->left[side] -= digit;
        }
        UNROLLED (column, MAP_COLUMNS)
            own->first[column] += digit * (index_t)along->stride[column];
    }
}

INLINE index_t offset_in(const patch *own, int column, index_t across, index_t down)
{
    return own->first[column] + across * own->step[ACROSS][column] + down * own->step[DOWN][column];
}
