#include "families/scan/plan.h"

#include "base/integers.h"
#include "families/reduce/operators.h"
#include "families/scan/problem.h"
#include "view/array.h"

#include <string.h>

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
