// The copy that gathers a box of axes through local memory. Unlike a tile, a box lets one axis
// lengthen the runs of both arrays, which short axes such as 3 channels need, and it writes whole
// sectors at any alignment.
#include "base/integers.h"
#include "families/copy/box.h"

enum {
    // Boxes that share cache lines of the source should run at the same time.
    BAND_BOXES = 8,
    ALL_BANKS_BYTES = 128,
};

// Neighbouring work-items mostly write to neighbouring rows, which should start in different banks.
// So the pitch is close to an odd number of vectors, or for a few long rows, shares the banks out.
static int64_t choose_pitch(int64_t least, int64_t target_stride, int64_t rows, int64_t vector)
{
    const int64_t skew = ((target_stride + vector / 2) & (vector - 1)) - vector / 2;
    const int64_t banks = ALL_BANKS_BYTES / VECTOR_BYTES * vector;
    const int64_t whole = (least - skew + vector - 1) & -vector;
    if (rows >= 8 || least < 8 * banks) return (whole | vector) + skew;
    return round_up(whole, banks) + divide_up(banks / vector, rows) * vector + skew;
}

// A stride in local memory equals the target's, modulo a vector. Returns the room that is needed.
static int64_t place_box(box *shape)
{
    const int64_t vector = shape->sector / 2;
    int64_t span = shape->row_length;
    for (int axis = 0; axis < shape->row_axes; axis++)
        shape->all.axis[axis].stride[THIRD] = shape->all.axis[axis].stride[TARGET];

    for (int i = 0; i < shape->all.rank; i++) {
        const int index = shape->problem->order[SOURCE][i];
        if (index < shape->row_axes || shape->extent[index] == 1) continue;

        layout_axis *axis = &shape->all.axis[index];
        axis->stride[THIRD] =
            choose_pitch(span, axis->stride[TARGET], shape->extent[index], vector);
        span += (shape->extent[index] - 1) * axis->stride[THIRD];
    }
    return span + vector;
}

// The source's inner axes go to the work-items, the first that does not fit is cut, and the rest go
// to the loads. All run forwards, so a flip happens on the way into local memory.
static void fill_reads(packed_parameters *p, axis_store *store, const box *shape)
{
    const int pack = shape->sizes.pack;
    const int64_t group = shape->sizes.group;
    int64_t run = 1, runs = 1;
    bool items_are_full = false;
    p->items = p->loads = EMPTY_WALK;
    p->shared_axis = UNCUT;
    p->first_place = 0;

    for (int i = 0; i < shape->all.rank; i++) {
        const int index = shape->problem->order[SOURCE][i];
        layout_axis axis = shape->all.axis[index];
        axis.length = shape->extent[index];
        if (axis.length == 1) continue;

        if (axis.stride[SOURCE] < 0) {
            p->offset[SOURCE] += (axis.length - 1) * axis.stride[SOURCE];
            p->first_place += (axis.length - 1) * axis.stride[THIRD];
            axis.stride[SOURCE] = -axis.stride[SOURCE];
            axis.stride[THIRD] = -axis.stride[THIRD];
        }
        if (items_are_full) {
            extend_walk(store, &p->loads, axis);
            continue;
        }
        const bool continues = runs == 1 && axis.stride[SOURCE] == run;
        const int64_t room = continues ? group * pack / run : group / (divide_up(run, pack) * runs);
        const int64_t piece = even_piece(axis.length, room, word_grain(&axis, pack));
        *(continues ? &run : &runs) *= piece;
        items_are_full = piece < axis.length;
        if (items_are_full) p->shared_axis = cut_into_pieces(&axis, piece, 0);
        axis.length = piece;
        if (piece > 1) extend_walk(store, &p->items, axis);
    }
    p->run_length = (int32_t)run;
    p->run_packs = make_divisor(divide_up(run, pack));
    p->busy_items = (int32_t)(p->run_packs.value * runs);
}

static void fill_rows(packed_parameters *p, axis_store *store, const box *shape)
{
    p->rows = EMPTY_WALK;
    for (int index = shape->row_axes; index < shape->all.rank; index++) {
        layout_axis axis = shape->all.axis[index];
        axis.length = shape->extent[index];
        if (axis.length > 1) extend_walk(store, &p->rows, axis);
    }
    p->row_length = (int32_t)shape->row_length;
    p->row_vectors = make_divisor(shape->row_length / shape->sector * 2);
}

static int64_t fill_boxes(packed_parameters *p, axis_store *store, const box *shape)
{
    const int *cut_axes = shape->cut_axis;
    p->boxes = EMPTY_WALK;
    int64_t inner_boxes = 1;
    for (int axis = 0; axis < shape->all.rank; axis++) {
        if (axis == cut_axes[SOURCE]) inner_boxes = p->boxes.count;
        if (!is_whole(shape, axis) && axis != cut_axes[TARGET] && axis != cut_axes[SOURCE])
            extend_walk(store, &p->boxes, shape->all.axis[axis]);
    }
    p->inner_boxes = make_divisor(inner_boxes);

    // A short last band would repeat boxes, which matters unless there are many bands.
    const int64_t source_pieces = p->cuts[SOURCE].pieces.value;
    int64_t band = smaller(source_pieces, BAND_BOXES);
    while (source_pieces < 64 * band && source_pieces % band)
        band++;
    p->band = make_divisor(band);
    p->bands = make_divisor(divide_up(source_pieces, band));
    return p->band.value * p->cuts[TARGET].pieces.value * p->bands.value * p->boxes.count;
}

// Every axis is stored at most once, but those that make the box's rows twice.
static bool axes_fit(const box *shape)
{
    int stored = shape->all.rank;
    for (int axis = shape->row_axes; axis < shape->all.rank; axis++)
        stored += shape->extent[axis] > 1;
    return stored <= MAX_AXES;
}

static bool fit_box(launch_plan *plan, box *shape)
{
    packed_parameters *p = PARAMETERS(packed_parameters, plan);
    shape_box(p, shape);
    if (!axes_fit(shape) || place_box(shape) > BOX_ROOM(shape->sizes.volume)) return false;

    axis_store store = {p->axes, 0};
    p->offset[TARGET] = shape->all.offset[TARGET];
    p->offset[SOURCE] = shape->all.offset[SOURCE];
    fill_reads(p, &store, shape);
    fill_rows(p, &store, shape);
    plan->groups = fill_boxes(p, &store, shape);
    return p->rows.count <= MAX_BOX_ROWS &&
           p->shared_axis.pieces.value * p->loads.count <= MAX_BOX_LOADS;
}

static bool plan_boxes(launch_plan *plan, const copy_problem *problem, int kernel)
{
    box shape = {.problem = problem,
                 .all = problem->all,
                 .sector = SECTOR_BYTES / problem->width[TARGET],
                 .sizes = size_kernel(problem->program, kernel, problem->traits)};
    if (!shape.sizes.pack) return false;

    plan->kernel = kernel;
    const int volume = shape.sizes.volume;
    for (shape.capacity = volume; shape.capacity >= volume / 4;
         shape.capacity -= shape.capacity / 4) {
        if (fit_box(plan, &shape))
            return PARAMETERS(packed_parameters, plan)->run_length >= shape.sizes.pack;
    }
    return false;
}

bool plan_packed(launch_plan *plan, const copy_problem *problem)
{
    return plan_boxes(plan, problem, COPY_PACKED_PACKS) || plan_boxes(plan, problem, COPY_PACKED);
}
