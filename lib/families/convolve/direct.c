// Summing each output of a convolution by its definition.
#include "base/integers.h"
#include "families/convolve/problem.h"

#include <string.h>

// A CPU's vectors, and a GPU's waves, need rows of about this many outputs.
enum { SHORT_ROW = 16 };

static double count_taps(const convolution *job, int input)
{
    double taps = 1;
    for (int axis = 0; axis < job->target.view.rank; axis++)
        taps *= has_axis(job->axes, axis) ? (double)job->input[input].view.shape[axis] : 1;
    return taps;
}

// Convolution commutes, so the filter is the input with fewer taps.
static int choose_filter(const convolution *job)
{
    return count_taps(job, 1) <= count_taps(job, 0);
}

double cost_directly(const convolution *job)
{
    return (double)element_count(&job->target.view) * count_taps(job, choose_filter(job));
}

// The views in the order of the columns. Where one is broadcast, its stride is zero.
typedef struct {
    ndcl_array of[COLUMNS];
} column_views;

static column_views line_up(const convolution *job, int filter)
{
    column_views views = {{job->target.view, job->input[!filter].view, job->input[filter].view}};
    for (int column = SOURCE; column <= FILTER; column++) {
        ndcl_array *view = &views.of[column];
        for (int axis = 0; axis < view->rank; axis++) {
            if (has_axis(job->axes, axis) || view->shape[axis] > 1) continue;
            view->shape[axis] = job->target.view.shape[axis];
            view->strides[axis] = 0;
        }
    }
    return views;
}

// The target's innermost axis. On a CPU, that must be long, and its outputs must share their taps.
static int choose_row(const column_views *views, axis_set convolved, const device_traits *traits)
{
    const ndcl_array *target = &views->of[TARGET];
    int innermost = -1, longest = -1;
    for (int axis = 0; axis < target->rank; axis++) {
        const bool shares_taps = has_axis(convolved, axis) || !views->of[FILTER].strides[axis];
        if (target->shape[axis] == 1 || (traits->shape == SHAPE_CPU && !shares_taps)) continue;
        if (innermost < 0 ||
            magnitude(target->strides[axis]) < magnitude(target->strides[innermost]))
            innermost = axis;
        if (longest < 0 || target->shape[axis] > target->shape[longest]) longest = axis;
    }
    if (innermost < 0) return target->rank > 0 ? target->rank - 1 : -1;
    return traits->shape == SHAPE_CPU && target->shape[innermost] < SHORT_ROW ? longest : innermost;
}

static sliding_axis describe_axis(const convolution *job, const column_views *views, int axis)
{
    if (axis < 0) return (sliding_axis){make_divisor(1), .taps = 1, .signal_length = 1};
    const bool slides = has_axis(job->axes, axis);
    const ndcl_array *filter = &views->of[FILTER];
    return (sliding_axis){
        .jobs = make_divisor(views->of[TARGET].shape[axis]),
        .taps = slides ? filter->shape[axis] : 1,
        .tap_stride = slides ? filter->strides[axis] : 0,
        .signal_length = views->of[SOURCE].shape[axis],
        .start = job->start[axis],
        .stride = {views->of[TARGET].strides[axis], views->of[SOURCE].strides[axis],
                   slides ? 0 : filter->strides[axis]},
    };
}

// A work-item forms offsets a little past each view, where its outputs meet no element.
static bool has_wide_offsets(const column_views *views)
{
    for (int column = 0; column < COLUMNS; column++) {
        const extent reach = extent_of(&views->of[column]);
        if (larger(reach.last - reach.first, element_count(&views->of[column])) > NARROW_LIMIT / 4)
            return true;
    }
    return false;
}

static void plan_convolution(launch_plan *plan, const convolution *job, int filter,
                             const device_traits *traits)
{
    const column_views views = line_up(job, filter);
    const ndcl_array *target = &views.of[TARGET];
    begin_plan(plan, convolve_signature(target->type), has_wide_offsets(&views), traits);
    convolve_parameters *p = PARAMETERS(convolve_parameters, plan);
    const int row = choose_row(&views, job->axes, traits);
    const axis_set first = row < 0 ? 0 : only_axis(row);
    axis_set outer = job->axes & ~first;
    p->sliding[0] = describe_axis(job, &views, row);
    for (int n = 1; n < SLIDING_AXES; n++, outer &= outer - 1)
        p->sliding[n] = describe_axis(job, &views, outer ? __builtin_ctz(outer) : -1);

    layout batch;
    gather_axes(&batch, (const ndcl_array *[]){target, &views.of[SOURCE], &views.of[FILTER]},
                every_axis(target->rank) & ~job->axes & ~first);
    canonicalise(&batch, TARGET);
    p->batch = walk_layout(&(axis_store){p->axes, 0}, &batch);
    memcpy(p->offset, batch.offset, sizeof p->offset);
    p->conjugates[0] = job->conjugates[!filter];
    p->conjugates[1] = job->conjugates[filter];

    const kernel_sizes sizes = size_kernel(plan->program, CONVOLVE_DIRECTLY, traits);
    const int64_t run = p->sliding[0].stride[FILTER] ? 1 : larger(sizes.depth, sizes.volume);
    p->row_length = p->sliding[0].jobs.value;
    p->sliding[0].jobs = make_divisor(divide_up(p->row_length, run));
    p->jobs = element_count(target) / p->row_length * p->sliding[0].jobs.value;
    plan->strategy = "direct";
    if (traits->shape == SHAPE_GPU)
        plan->groups = divide_up(p->jobs, sizes.group);
    else
        p->share =
            share_jobs(plan, p->jobs, (int64_t)(cost_directly(job) / (double)p->jobs), traits);
}

ndcl_status convolve_directly(op_call *call, const convolution *job)
{
    const int filter = choose_filter(job);
    launch_plan plan;
    plan_convolution(&plan, job, filter, traits_of(call->stream));
    return add_step(
        call, &plan,
        (buffer_list){{job->target.memory, job->input[!filter].memory, job->input[filter].memory}});
}
