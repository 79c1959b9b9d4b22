#include "families/scan/plan.h"

#include "base/integers.h"
#include "families/reduce/operators.h"
#include "families/scan/problem.h"
#include "view/array.h"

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

static void lay_out_scan(scan_problem *problem, const ndcl_array *result, const ndcl_array *source,
                         int axis)
{
    layout *lines = &problem->lines;
    gather_axes(lines, (const ndcl_array *[COLUMNS]){result, source}, ~only_axis(axis));
    face_forwards(lines, TARGET);
    canonicalise(lines, TARGET);

    problem->along = (layout_axis){
        source->shape[axis], {[TARGET] = result->strides[axis], [SOURCE] = source->strides[axis]}};
    const int64_t stride = source->shape[axis] > 1 ? magnitude(result->strides[axis]) : INT64_MAX;
    problem->inner_count = 0;
    for (int i = 0; i < lines->rank && lines->count > 1; i++)
        problem->inner_count += lines->axis[i].stride[TARGET] < stride;
}

void plan_scan(scan_plan *plan, scan_request request, const ndcl_array *result,
               const ndcl_array *source, const device_traits *traits)
{
    layout all;
    lay_out_move(&all, result, source);
    scan_problem problem = {.program = scan_signature(request.reduction, source->type),
                            .result_width = (int)element_width(result),
                            .traits = traits};
    begin_plan(&plan->scan, problem.program, needs_wide_indices(&all), traits);
    plan->totals.groups = 0;
    plan->total_bytes = 0;
    if (all.count == 0) return;

    scan_parameters *p = PARAMETERS(scan_parameters, &plan->scan);
    lay_out_scan(&problem, result, source, request.axis);
    memcpy(p->offset, problem.lines.offset, sizeof p->offset);
    p->exclusive = request.exclusive;
    (traits->shape == SHAPE_GPU ? plan_gpu_scan : plan_cpu_scan)(&plan->scan, &problem);
    if (p->side[ALONG].pieces.value <= 1) return;

    plan->totals = plan->scan;
    PARAMETERS(scan_parameters, &plan->totals)->pass = TO_TOTALS;
    p->pass = FROM_TOTALS;
    plan->total_bytes = p->jobs * p->tile_lines * state_bytes((int)request.reduction, source->type);
}

bool scan_would_transpose(const ndcl_array *result, const ndcl_array *source)
{
    layout all;
    int order[MAX_AXES];
    lay_out_move(&all, result, source);
    order_axes(&all, SOURCE, order);
    return order[0] != 0 && all.axis[0].stride[SOURCE] != 0;
}
