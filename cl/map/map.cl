// What the map kernels of both shapes share.
//
// Takes from C:
//   EACH_BUFFER     applies a macro to each buffer's number
//   MAP_COLUMNS     columns of strides: one for each mapped parameter
//   MAP_AXES        the axes that fit in the kernel's parameters
// From declared/arguments.cl:
//   argument_block  the words that hold scalars, offsets, shapes and small host arrays
//   DECLARE_BUFFER  declares buffer n as an argument
//   ndcl_inline     INLINE, under a name that the user's text keeps
// From declared/values.cl:
//   ndcl_values     what the body sees for one element: ndcl_0, ndcl_1 and so on

typedef struct {
    divisor length;
    long stride[MAP_COLUMNS];
} map_axis;

typedef struct {
    map_header head;
    map_axis axes[MAP_AXES];
} map_parameters;

#define MAP_ARGUMENTS(parameters) EACH_BUFFER(DECLARE_BUFFER) parameters p, argument_block given

// The user's statements, on one element. write_body in lib/families/map/family.c defines it, at the
// very end of the program.
ndcl_inline void ndcl_body(ndcl_values *ndcl_in);

// The rectangle of elements that a work-item handles at once, with its place in each column.
typedef struct {
    index_t first[MAP_COLUMNS];           // The offset of the first element,
    index_t step[MAP_SIDES][MAP_COLUMNS]; // and the distance to the next along each side.
    index_t left[MAP_SIDES];              // How many elements there are along each side.
    uint in_packs[MAP_SIDES];             // GPU: a bit for each parameter that moves in packs.
} patch;

INLINE void begin_side(patch *area, const map_parameters *p, int side, int sides)
{
    area->left[side] = side < sides ? (index_t)p->head.side[side].length : 1;
    LOOK_UP(map_axis, along, p->axes, MAP_AXES, p->head.side[side].axis);
    UNROLLED (column, MAP_COLUMNS)
        area->step[side][column] = (index_t)along->stride[column];
}

// Makes the patch that starts at a job's first element, and reaches to the ends of its sides.
INLINE void locate_job(patch *area, const map_parameters *p, count_t job, int sides)
{
    UNROLLED (column, MAP_COLUMNS)
        area->first[column] = 0;
    // Intel's compiler would not unroll a loop around these.
    begin_side(area, p, ACROSS, sides);
    begin_side(area, p, DOWN, sides);

#pragma unroll 1
    for (int axis = 0; axis < p->head.rank; axis++) {
        LOOK_UP(map_axis, along, p->axes, MAP_AXES, axis);
        index_t digit = take_digit(&job, along->length);
        UNROLLED (side, MAP_SIDES) {
            if (side >= sides || axis != p->head.side[side].axis) continue;
            digit *= p->head.side[side].job_step;
            area->left[side] -= digit;
        }
        UNROLLED (column, MAP_COLUMNS)
            area->first[column] += digit * (index_t)along->stride[column];
    }
}

INLINE index_t offset_in(const patch *area, int column, index_t across, index_t down)
{
    return area->first[column] + across * area->step[ACROSS][column] +
           down * area->step[DOWN][column];
}
