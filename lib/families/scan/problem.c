#include "families/scan/problem.h"

#include "base/integers.h"

#include <string.h>

// With fewer tiles than this in a chunk, the second launch costs more than it gains.
enum { MIN_CHUNK_TILES = 2 };

static const layout_axis no_axis = {.length = 1};

static void set_side(scan_side *side, layout_axis axis)
{
    side->length = axis.length;
    memcpy(side->stride, axis.stride, sizeof axis.stride);
}

void choose_sides(scan_parameters *p, const scan_problem *problem, bool inner, bool outer)
{
    set_side(&p->side[INNER], no_axis);
    set_side(&p->side[ALONG], problem->along);
    set_side(&p->side[OUTER], no_axis);

    axis_store store = {p->axes, 0};
    p->rest = EMPTY_WALK;
    for (int axis = 0; axis < problem->lines.rank; axis++) {
        const layout_axis next = problem->lines.axis[axis];
        if (inner && axis == 0 && problem->inner_count > 0)
            set_side(&p->side[INNER], next);
        else if (outer && axis == problem->inner_count)
            set_side(&p->side[OUTER], next);
        else
            extend_walk(&store, &p->rest, next);
    }
    if (p->rest.rank == 0) extend_walk(&store, &p->rest, no_axis);
}

static void cut_side(scan_side *side, int64_t piece_length)
{
    side->piece_length = piece_length;
    side->pieces = make_divisor(divide_up(side->length, piece_length));
}

int64_t cut_tiles(scan_parameters *p, int64_t inner, int64_t along, int64_t outer)
{
    p->side[INNER].tile = make_divisor(inner);
    p->side[ALONG].tile = make_divisor(along);
    p->side[OUTER].tile = make_divisor(outer);
    p->tile_lines = inner * outer;
    cut_side(&p->side[INNER], inner);
    cut_side(&p->side[OUTER], outer);
    return p->side[INNER].pieces.value * p->side[OUTER].pieces.value * p->rest.count;
}

int64_t cut_lines(scan_parameters *p, int64_t wanted)
{
    scan_side *along = &p->side[ALONG];
    const int64_t tiles = divide_up(along->length, along->tile.value);
    const int64_t chunks = clamp(tiles / MIN_CHUNK_TILES, 1, wanted);
    cut_side(along, chunks > 1 ? divide_up(tiles, chunks) * along->tile.value : along->length);
    return along->pieces.value;
}
