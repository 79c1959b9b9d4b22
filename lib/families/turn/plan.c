#include "families/turn/plan.h"

#include "base/integers.h"

// Element (x, y) takes the value of (y, x), with either of those counted from the far end.
typedef struct {
    int64_t length;
    int64_t x_stride, y_stride; // x runs along the rows in memory.
    bool flips_x, flips_y;
    layout batch;
} squares;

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

// Whether the matrices are whole blocks of pack x pack elements, with aligned rows.
static bool has_blocks(const squares *matrices, int pack)
{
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
    p->order = matrices->flips_x == matrices->flips_y ? 2 : 4;
    p->row_step[SOURCE] = matrices->flips_y ? -matrices->y_stride : matrices->y_stride;
    p->row_step[TARGET] = matrices->flips_x ? -matrices->y_stride : matrices->y_stride;
    p->grid.u_length = p->order == 2 ? length : (length + 1) / 2;
    p->grid.v_length = p->order == 2 ? length : length / 2;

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

// Cuts `length` into as few tiles as `volume` allows, of about equal size. Their side is a multiple
// of `grain`, a power of two, where that costs no further tile.
static int64_t choose_side(int64_t length, int64_t volume, int64_t grain)
{
    int64_t longest = 1;
    for (int64_t bit = power_of_two_below(volume); bit >= 1; bit /= 2)
        longest += (longest + bit) * (longest + bit) <= volume ? bit : 0;
    if (length <= longest) return length;

    if (longest > grain) longest -= longest % grain;
    return smaller(round_up(divide_up(length, divide_up(length, longest)), grain), longest);
}

// Returns the number of boxes.
static int64_t number_boxes(turn_parameters *p, int64_t side, int64_t lead, int64_t layers)
{
    turn_grid *grid = &p->grid;
    const int64_t across = divide_up(grid->u_length, side);
    grid->side = make_divisor(side);
    grid->lead = make_divisor(lead);
    grid->matrices = lead * layers;
    grid->tiles_in_row = make_divisor(p->order == 2 ? across + 1 : across);
    grid->tiles = make_divisor(p->order == 2 ? across * (across + 1) / 2 : across * across);
    return grid->tiles.value * divide_up(p->batch.count, grid->matrices);
}

enum {
    GPU_RUN_BYTES = 256,   // A longer contiguous run is no faster.
    CPU_BOX_BYTES = 16384, // Of each member, when it goes element by element.
};

static void plan_for_gpu(launch_plan *plan, const squares *matrices, kernel_sizes sizes)
{
    turn_parameters *p = PARAMETERS(turn_parameters, plan);
    const int64_t width = plan->program.width;
    const int64_t lead =
        smaller(count_interleaved(matrices), smaller(GPU_RUN_BYTES / width, sizes.volume));
    const int64_t side =
        choose_side(p->grid.u_length, sizes.volume / lead, SECTOR_BYTES / (width * sizes.pack));

    // An odd pitch puts a column's blocks in different banks. A side of 2 has no room for that.
    p->grid.pitch = side > 2 ? side | 1 : side;
    const int64_t layers = smaller(sizes.volume / (lead * side * side),
                                   BOX_ROOM(sizes.volume) / (lead * side * p->grid.pitch));
    plan->strategy = sizes.pack > 1 ? "blocks" : "elements";
    plan->groups = number_boxes(p, side, lead, layers);
}

static void plan_for_cpu(launch_plan *plan, const squares *matrices, kernel_sizes sizes,
                         const device_traits *traits)
{
    turn_parameters *p = PARAMETERS(turn_parameters, plan);
    const int64_t width = plan->program.width, longest = sizes.side[SOURCE];
    p->moves_rows = matrices->x_stride == 1 && p->grid.v_length * width >= LINE_BYTES / 2;

    const int64_t volume = p->moves_rows ? longest * longest : CPU_BOX_BYTES / width;
    const int64_t lead = smaller(count_interleaved(matrices), volume);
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

    const bool in_blocks =
        has_blocks(&matrices, size_kernel(plan->program, TURN_PACKS, traits).pack);
    plan->kernel = in_blocks ? TURN_PACKS : TURN_ELEMENTS;
    const kernel_sizes sizes = size_kernel(plan->program, plan->kernel, traits);

    turn_parameters *p = PARAMETERS(turn_parameters, plan);
    if (matrices.batch.rank == 0) canonicalise(&matrices.batch, TARGET);
    p->offset = all.offset[TARGET];
    p->batch = walk_layout(&(axis_store){p->axes, 0}, &matrices.batch);
    follow_orbit(p, &matrices, sizes.pack);
    if (traits->shape == SHAPE_GPU)
        plan_for_gpu(plan, &matrices, sizes);
    else
        plan_for_cpu(plan, &matrices, sizes, traits);
    return true;
}
