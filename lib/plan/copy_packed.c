// The copy that gathers a box of axes through local memory. Unlike a tile, a box lets one axis
// lengthen the runs of both arrays, which short inner axes such as 3 channels need.
#include "base/integers.h"
#include "plan/copy_problem.h"

#include <string.h>

enum { BANK_BYTES = 4, BANKS = 32, SECTOR_BYTES = 32 };

typedef struct {
    layout all; // THIRD is the stride in local memory.
    int64_t extent[MAX_AXES];
    int pack;
    int lanes; // Elements that a work-group moves at once.
} box;

// The first axis in that order which the box does not cover whole, or -1.
static int end_of_run(const box *shape, const int *order, int64_t *run)
{
    *run = 1;
    for (int i = 0; i < shape->all.rank; i++) {
        *run *= shape->extent[order[i]];
        if (shape->extent[order[i]] < shape->all.axis[order[i]].length) return order[i];
    }
    return -1;
}

// Doubles the shorter of the two arrays' runs until the box is full.
static void grow_box(box *shape, const copy_problem *problem, int capacity)
{
    for (int axis = 0; axis < MAX_AXES; axis++)
        shape->extent[axis] = 1;

    for (int volume = 1; volume < capacity;) {
        int64_t target_run, source_run;
        const int target_axis = end_of_run(shape, problem->order[TARGET], &target_run);
        const int source_axis = end_of_run(shape, problem->order[SOURCE], &source_run);
        const int axis = source_run < target_run ? source_axis : target_axis;
        if (axis < 0) return;

        const int extent = (int)shape->extent[axis], others = volume / extent;
        shape->extent[axis] =
            smaller(smaller(2LL * extent, shape->all.axis[axis].length), capacity / others);
        if (shape->extent[axis] == extent) return;
        volume = others * (int)shape->extent[axis];
    }
}

// Pieces of at most `limit`, as even as multiples of `grain` can be, so that few elements repeat.
static int64_t even_piece(int64_t length, int64_t limit, int64_t grain)
{
    if (length <= limit) return length;
    grain = smaller(grain, power_of_two_below(limit));
    const int64_t pieces = divide_up(length, limit & -grain);
    return (divide_up(length, pieces) + grain - 1) & -grain;
}

// Multiples of this along an axis keep whole sectors whole, or at least packs.
static int64_t grain_of(const layout_axis *axis, int width, int pack)
{
    const int64_t strides = axis->stride[TARGET] | axis->stride[SOURCE] | SECTOR_BYTES;
    return larger(SECTOR_BYTES / width / (strides & -strides),
                  pack > 1 && strides % pack ? pack : 1);
}

// Local memory follows the source's order. Lanes that step along the target's first axis after any
// that the two share should land in different banks, so its stride gets an odd number of banks.
static void place_box(box *shape, const copy_problem *problem)
{
    int padded = 0;
    while (padded < shape->all.rank && problem->order[SOURCE][padded] == padded)
        padded++;

    const int64_t bank = larger(BANK_BYTES / problem->width[SOURCE], shape->pack);
    int64_t stride = 1;
    for (int i = 0; i < shape->all.rank; i++) {
        const int axis = problem->order[SOURCE][i];
        if (axis == padded && stride % (4 * bank) == 0) stride += bank;
        shape->all.axis[axis].stride[THIRD] = stride;
        stride *= shape->extent[axis];
    }
}

static cut_axis cut(layout_axis axis, int64_t size)
{
    cut_axis pieces = {make_divisor(divide_up(axis.length, size)), size, axis.length - size, {0}};
    memcpy(pieces.stride, axis.stride, sizeof axis.stride);
    return pieces;
}

static const cut_axis uncut = {{1, UINT64_MAX}, 0, 0, {0}};

// The inner axes go to the lanes, the first that does not fit is cut, and the rest go to the slots.
static void fill_route(box_route *route, axis_store *store, const box *shape, const int *order,
                       int side)
{
    *route = (box_route){.offset = shape->all.offset[side],
                         .lanes = EMPTY_WALK,
                         .passes = uncut,
                         .slots = EMPTY_WALK};
    bool lanes_are_full = false;
    for (int i = 0; i < shape->all.rank; i++) {
        layout_axis axis = shape->all.axis[order[i]];
        axis.length = shape->extent[order[i]];
        if (axis.length == 1) continue;

        // Both arrays are visited forwards, so a flip happens on the way out of local memory.
        if (axis.stride[SOURCE] < 0 && side == SOURCE) {
            route->offset += (axis.length - 1) * axis.stride[SOURCE];
            axis.stride[SOURCE] = -axis.stride[SOURCE];
        } else if (axis.stride[SOURCE] < 0) {
            route->place += (axis.length - 1) * axis.stride[THIRD];
            axis.stride[THIRD] = -axis.stride[THIRD];
        }
        if (lanes_are_full) {
            extend_walk(store, &route->slots, axis);
            continue;
        }

        const int64_t grain = route->lanes.count % shape->pack ? shape->pack : 1;
        const int64_t piece = even_piece(axis.length, shape->lanes / route->lanes.count, grain);
        lanes_are_full = piece < axis.length;
        if (lanes_are_full) route->passes = cut(axis, piece);
        axis.length = piece;
        if (piece > 1) extend_walk(store, &route->lanes, axis);
    }
}

// Boxes that follow each other are neighbours in the target, then in the source.
static int64_t fill_boxes(packed_parameters *p, axis_store *store, const box *shape,
                          const copy_problem *problem)
{
    int cuts = 0;
    p->cuts[0] = p->cuts[1] = uncut;
    p->boxes = EMPTY_WALK;
    axis_set placed = 0;
    for (int i = 0; i < 2 * shape->all.rank; i++) {
        const int index = problem->order[i % 2][i / 2];
        layout_axis axis = shape->all.axis[index];
        if (has_axis(placed, index) || shape->extent[index] == axis.length) continue;

        placed |= only_axis(index);
        axis.stride[THIRD] = 0;
        if (shape->extent[index] > 1)
            p->cuts[cuts++] = cut(axis, shape->extent[index]);
        else
            extend_walk(store, &p->boxes, axis);
    }
    return p->cuts[0].pieces.value * p->cuts[1].pieces.value * p->boxes.count;
}

static bool cut_aligns(const cut_axis *pieces, int column, int pack)
{
    return (pieces->size | pieces->last_start) * pieces->stride[column] % pack == 0;
}

static bool route_moves_packs(const packed_parameters *p, int side, int column, int pack)
{
    const box_route *route = &p->route[side];
    return walks_in_packs(p->axes, route->lanes, column, pack) &&
           cut_aligns(&route->passes, column, pack) &&
           strides_align(p->axes, route->slots, column, pack) &&
           cut_aligns(&p->cuts[0], column, pack) && cut_aligns(&p->cuts[1], column, pack) &&
           strides_align(p->axes, p->boxes, column, pack);
}

static bool is_feasible(const packed_parameters *p, int pack)
{
    for (int side = TARGET; side <= SOURCE; side++) {
        const box_route *route = &p->route[side];
        if (route->passes.pieces.value * route->slots.count > MAX_BOX_SLOTS) return false;
        if (pack > 1 && (route->offset % pack || !route_moves_packs(p, side, side, pack)))
            return false;
    }
    return pack == 1 || route_moves_packs(p, SOURCE, THIRD, pack);
}

static bool plan_boxes(launch_plan *plan, const copy_problem *problem, int kernel)
{
    const kernel_sizes sizes = size_kernel(problem->program, kernel, problem->traits);
    if (!sizes.pack || problem->all.count % sizes.pack) return false;

    box shape = {problem->all, {0}, sizes.pack, sizes.pack * problem->traits->group_size};
    grow_box(&shape, problem, sizes.volume);

    // Each route stores the box's axes, and the walk over boxes stores the others.
    int stored = 0;
    for (int i = 0; i < shape.all.rank; i++) {
        const layout_axis *axis = &shape.all.axis[i];
        const int64_t grain = grain_of(axis, problem->width[SOURCE], sizes.pack);
        shape.extent[i] = even_piece(axis->length, shape.extent[i], grain);
        stored += shape.extent[i] > 1 ? 2 : 1;
    }
    if (stored > MAX_AXES) return false;
    place_box(&shape, problem);

    packed_parameters *p = &plan->packed;
    axis_store store = {p->axes, 0};
    for (int side = TARGET; side <= SOURCE; side++)
        fill_route(&p->route[side], &store, &shape, problem->order[side], side);
    plan->groups = fill_boxes(p, &store, &shape, problem);
    plan->kernel = kernel;
    return is_feasible(p, sizes.pack);
}

bool plan_packed(launch_plan *plan, const copy_problem *problem)
{
    return plan_boxes(plan, problem, COPY_PACKED_PACKS) || plan_boxes(plan, problem, COPY_PACKED);
}
