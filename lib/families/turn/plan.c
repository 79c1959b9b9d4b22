#include "families/turn/plan.h"

#include "base/integers.h"
#include "families/turn/squares.h"

static bool find_squares(squares *found, const layout *all)
{
    const layout_axis *x = NULL, *y = NULL;
    layout *batch = &found->batch;
    batch->rank = 0;
    batch->offset[TARGET] = all->offset[TARGET];
    for (const layout_axis *axis = all->axis; axis < all->axis + all->rank; axis++) {
        if (axis->stride[SOURCE] == axis->stride[TARGET])
            batch->axis[batch->rank++] = *axis;
        else if (y)
            return false;
        else
            *(x ? &y : &x) = axis;
    }
    if (!y || x->length != y->length || magnitude(x->stride[SOURCE]) != y->stride[TARGET] ||
        magnitude(y->stride[SOURCE]) != x->stride[TARGET])
        return false;

    found->length = x->length;
    found->x_stride = x->stride[TARGET];
    found->y_stride = y->stride[TARGET];
    found->flips_x = y->stride[SOURCE] < 0;
    found->flips_y = x->stride[SOURCE] < 0;
    const int64_t far_ends = found->flips_x * found->x_stride + found->flips_y * found->y_stride;
    return all->offset[SOURCE] == all->offset[TARGET] + (found->length - 1) * far_ends;
}

// Whether the matrices are whole blocks of pack x pack elements, with aligned rows that are long
// enough to be cut into tiles.
static bool has_blocks(const squares *matrices, int pack, int width)
{
    enum { LEAST_ROW_BYTES = 256 };
    if (matrices->length * width < LEAST_ROW_BYTES) return false;
    int64_t bits = matrices->batch.offset[TARGET] | matrices->length | matrices->y_stride;
    bits |= stride_bits(&matrices->batch, 0, TARGET);
    return pack && matrices->x_stride == 1 && bits % pack == 0;
}

// One coordinate of a member's block (u, v): start + u * per_u + v * per_v.
typedef struct {
    int64_t start, per_u, per_v;
} coordinate;

static coordinate flipped_if(bool flips, coordinate along, int64_t length)
{
    return flips ? (coordinate){length - 1 - along.start, -along.per_u, -along.per_v} : along;
}

static void follow_orbit(turn_parameters *p, const squares *matrices, int pack)
{
    const int64_t length = matrices->length / pack;
    const int64_t x_stride = matrices->x_stride * pack, y_stride = matrices->y_stride * pack;
    p->order = order_of(matrices);
    p->row_step[SOURCE] = matrices->flips_y ? -matrices->y_stride : matrices->y_stride;
    p->row_step[TARGET] = matrices->flips_x ? -matrices->y_stride : matrices->y_stride;
    measure_grid(&p->grid, p->order, length);

    // With u counted from the far end, the other diagonal is also where u equals v.
    coordinate x =
        flipped_if(matrices->flips_x && matrices->flips_y, (coordinate){0, 1, 0}, length);
    coordinate y = {0, 0, 1};
    for (int k = 0; k < p->order; k++) {
        p->members[k] = (turn_member){x.start * x_stride + y.start * y_stride,
                                      x.per_u * x_stride + y.per_u * y_stride,
                                      x.per_v * x_stride + y.per_v * y_stride};
        const coordinate next_x = flipped_if(matrices->flips_x, y, length);
        y = flipped_if(matrices->flips_y, x, length);
        x = next_x;
    }
}

// The matrices whose elements alternate in memory, as the channels of an image do.
static int64_t count_interleaved(const squares *matrices)
{
    const layout *batch = &matrices->batch;
    int64_t count = 1;
    for (int axis = 0; axis < batch->rank && batch->axis[axis].stride[TARGET] < matrices->x_stride;
         axis++)
        count *= batch->axis[axis].length;
    return count;
}

// Returns the number of boxes.
static int64_t number_boxes(turn_parameters *p, int64_t side, int64_t lead, int64_t layers)
{
    turn_grid *grid = &p->grid;
    cut_grid(grid, p->order, side);
    grid->lead = make_divisor(lead);
    grid->matrices = lead * layers;
    return grid->tiles.value * divide_up(p->batch.count, grid->matrices);
}

static void plan_blocks(launch_plan *plan, kernel_sizes sizes)
{
    turn_parameters *p = PARAMETERS(turn_parameters, plan);
    const int64_t side = choose_side(p->grid.u_length, sizes.volume,
                                     SECTOR_BYTES / (plan->program.width * sizes.pack));

    // An odd pitch puts a column's blocks in different banks. A side of 2 has no room for that.
    p->grid.pitch = side > 2 ? side | 1 : side;
    const int64_t layers =
        smaller(sizes.volume / (side * side), BOX_ROOM(sizes.volume) / (side * p->grid.pitch));
    plan->strategy = "blocks";
    plan->groups = number_boxes(p, side, 1, layers);
}

// Of each member, when a CPU goes element by element.
enum { CPU_BOX_BYTES = 16384 };

static void plan_for_cpu(launch_plan *plan, const squares *matrices, kernel_sizes sizes,
                         const device_traits *traits)
{
    turn_parameters *p = PARAMETERS(turn_parameters, plan);
    const int64_t width = plan->program.width, longest = sizes.side[SOURCE];
    const int64_t channels = count_interleaved(matrices);
    const bool has_runs = matrices->x_stride == channels && channels * width <= LINE_BYTES &&
                          (channels == 1 || matrices->batch.axis[0].length == channels);
    p->moves_rows = has_runs && p->grid.v_length * channels * width >= LINE_BYTES / 2;

    const int64_t volume = p->moves_rows ? longest * longest : CPU_BOX_BYTES / width;
    const int64_t lead = smaller(channels, volume);
    const int64_t side = choose_side(p->grid.u_length, volume / lead, LINE_BYTES / width);
    const int64_t layers = smaller(volume / (lead * side * side), divide_up(p->batch.count, lead));
    plan->strategy = p->moves_rows ? "rows" : "elements";
    p->boxes = number_boxes(p, side, lead, layers);
    p->share =
        share_jobs(plan, p->boxes, p->order * side * side * p->grid.matrices * width, traits);
}

bool plan_turn(launch_plan *plan, const ndcl_array *array, const ndcl_array *image,
               const device_traits *traits)
{
    layout all;
    squares matrices;
    lay_out_move(&all, array, image);
    if (!find_squares(&matrices, &all)) return false;
    begin_plan(plan, turn_signature(array->type), needs_wide_indices(&all), traits);
    if (all.count == 0) return true;

    const bool on_gpu = traits->shape == SHAPE_GPU;
    plan->kernel = on_gpu ? TURN_BLOCKS : TURN_ELEMENTS;
    const kernel_sizes sizes = size_kernel(plan->program, plan->kernel, traits);
    if (on_gpu && !has_blocks(&matrices, sizes.pack, plan->program.width)) {
        plan_orbits(plan, &matrices, traits);
        return true;
    }

    turn_parameters *p = PARAMETERS(turn_parameters, plan);
    if (matrices.batch.rank == 0) canonicalise(&matrices.batch, TARGET);
    p->offset = all.offset[TARGET];
    p->batch = walk_layout(&(axis_store){p->axes, 0}, &matrices.batch);
    follow_orbit(p, &matrices, sizes.pack);
    if (on_gpu)
        plan_blocks(plan, sizes);
    else
        plan_for_cpu(plan, &matrices, sizes, traits);
    return true;
}
