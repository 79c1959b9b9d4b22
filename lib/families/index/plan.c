#include "families/index/plan.h"

#include "base/integers.h"
#include "view/array.h"

#include <string.h>

enum {
    // A CPU's work-items share a run that is longer than this.
    PIECE_BYTES = 1 << 18,
    // A shorter run has too many partial cache lines to gain by streaming stores.
    MIN_STREAMED_BYTES = 4 * LINE_BYTES,

    // A strip's part of the source fits the second-level cache, unless it would be too narrow.
    STRIP_BYTES = 1 << 19,
    MIN_STRIP_COLUMNS = 32,
    // With fewer indices than one in so many rows, a strip would read little of the source twice.
    MAX_ROWS_SKIPPED = 8,
};

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b) {
        const int64_t remainder = a % b;
        a = b;
        b = remainder;
    }
    return a;
}

key_space find_key_space(const ndcl_array *array, axis_set keyed)
{
    int64_t origin = array->offset, step = 0, reach = 0, slices = 1;
    for (int axis = 0; axis < array->rank; axis++) {
        if (!has_axis(keyed, axis) || array->shape[axis] < 2) continue;
        const int64_t last = (array->shape[axis] - 1) * array->strides[axis];
        origin += smaller(last, 0);
        reach += magnitude(last);
        step = common_divisor(step, magnitude(array->strides[axis]));
        slices *= array->shape[axis];
    }
    const int64_t span = step ? reach / step + 1 : 1;
    return (key_space){origin, step, span, span == slices,
                       span <= NARROW_LIMIT ? NDCL_U32 : NDCL_U64};
}

int widest_kernel(signature id, int first, int last, int64_t bits, const device_traits *traits)
{
    for (int kernel = last; kernel > first && traits->shape == SHAPE_GPU; kernel--) {
        const int pack = size_kernel(id, kernel, traits).pack;
        if (pack && bits % pack == 0) return kernel;
    }
    return first;
}

int64_t pack_bits(const layout *all)
{
    const layout_axis *run = &all->axis[0];
    if (run->stride[TARGET] != 1 || run->stride[SOURCE] != 1) return 1;
    return run->length | all->offset[TARGET] | all->offset[SOURCE] | stride_bits(all, 1, TARGET) |
           stride_bits(all, 1, SOURCE);
}

void count_in_packs(layout *all, int pack)
{
    all->count /= pack;
    all->axis[0].length /= pack;
    for (int column = TARGET; column <= SOURCE; column++) {
        all->offset[column] /= pack;
        for (int axis = 1; axis < all->rank; axis++)
            all->axis[axis].stride[column] /= pack;
    }
}

int64_t count_groups(const launch_plan *plan, int64_t accesses, const device_traits *traits)
{
    const kernel_sizes sizes = size_kernel(plan->program, plan->kernel, traits);
    return divide_up(accesses, (int64_t)sizes.group * sizes.depth);
}

static index_rule make_rule(const lookup_problem *problem)
{
    const index_range *range = &problem->range;
    const int width = (int)element_width(problem->indices);
    const bool counts_from_end = range->is_signed && problem->strays != STRAYS_ARE_CLIPPED;
    return (index_rule){*range, range->is_signed ? UINT64_C(1) << (8 * width - 1) : 0,
                        counts_from_end ? range->length : 0, width, problem->strays};
}

static void lay_out_lookup(layout *all, const lookup_problem *problem)
{
    gather_axes(all,
                (const ndcl_array *[COLUMNS]){problem->target, problem->frame, problem->indices},
                every_axis(problem->frame->rank));
    face_forwards(all, TARGET);
    canonicalise(all, TARGET);
}

// Returns null if there is nothing to do.
static lookup_parameters *begin_lookup(launch_plan *plan, signature id, const layout *all,
                                       const lookup_problem *problem, const device_traits *traits)
{
    const layout indexed = {1, .axis = {{problem->range.length, {[SOURCE] = problem->stride}}}};
    begin_plan(plan, id, needs_wide_sum(all, &indexed) || problem->range.length > NARROW_LIMIT,
               traits);
    if (all->count == 0) return NULL;

    lookup_parameters *p = PARAMETERS(lookup_parameters, plan);
    p->rule = make_rule(problem);
    p->stride = problem->stride;
    p->run_length = p->piece_length = 1;
    p->pieces = make_divisor(1);
    return p;
}

static void finish_lookup(launch_plan *plan, const layout *all, const device_traits *traits)
{
    lookup_parameters *p = PARAMETERS(lookup_parameters, plan);
    memcpy(p->offset, all->offset, sizeof p->offset);
    p->all = walk_layout(&(axis_store){p->axes, 0}, all);
    if (traits->shape == SHAPE_GPU) {
        plan->groups = count_groups(plan, all->count, traits);
        return;
    }
    const int64_t step_bytes = p->rule.width + p->piece_length * plan->program.width;
    p->share = share_jobs(plan, all->count, step_bytes, traits);
    plan->groups *= p->pieces.value;
}

// Takes the first axis out of the walk, so that each step is a run along it.
static void step_by_runs(lookup_parameters *p, layout *all, int width, const device_traits *traits)
{
    const layout_axis run = all->axis[0];
    p->streaming =
        all->count * width > traits->cache_bytes / 2 && run.length * width >= MIN_STREAMED_BYTES;
    p->run_length = run.length;
    memcpy(p->run_stride, run.stride, sizeof p->run_stride);

    all->count /= run.length;
    memmove(all->axis, all->axis + 1, (size_t)--all->rank * sizeof run);
    canonicalise(all, TARGET);

    // share_jobs gives at most a work-item for each step, and the grid must stay small.
    const int64_t most = larger(1, INT64_C(4) * traits->compute_units / all->count);
    p->piece_length = divide_up(run.length, clamp(run.length * width / PIECE_BYTES, 1, most));
    p->pieces = make_divisor(divide_up(run.length, p->piece_length));
}

static void plan_part(launch_plan *plan, layout all, const lookup_problem *problem,
                      const device_traits *traits)
{
    const signature id = index_signature(INDEX_TAKE, problem->frame->type);
    lookup_parameters *p = begin_lookup(plan, id, &all, problem, traits);
    if (!p) return;

    const bool has_runs = all.axis[0].stride[INDEX_COLUMN] == 0;
    const int64_t bits = has_runs ? pack_bits(&all) | p->stride : 1;
    plan->kernel = widest_kernel(id, TAKE_ELEMENTS, TAKE_VECTORS, bits, traits);
    plan->strategy = plan->kernel == TAKE_ELEMENTS ? "elements" : "packs";
    if (traits->shape == SHAPE_CPU && has_runs) {
        plan->strategy = "runs";
        step_by_runs(p, &all, id.width, traits);
    }

    const int pack = size_kernel(id, plan->kernel, traits).pack;
    count_in_packs(&all, pack);
    p->stride /= pack;
    finish_lookup(plan, &all, traits);
}

// Where each column has its own indices, a row of the target reads from all over the source. A
// strip of columns keeps its part of the source in the cache. Returns its width, or zero for none.
static int64_t strip_width(const layout *all, const lookup_problem *problem)
{
    const layout_axis *columns = &all->axis[0], *rows = &all->axis[1];
    if (all->count == 0 || all->rank < 2 || all->rank == MAX_AXES) return 0;
    if (!columns->stride[INDEX_COLUMN] || !columns->stride[SOURCE] || rows->stride[SOURCE])
        return 0;

    const int64_t fitting = STRIP_BYTES / element_width(problem->frame) / problem->range.length;
    const int64_t width = power_of_two_below(larger(fitting, MIN_STRIP_COLUMNS));
    const bool rereads = rows->length * MAX_ROWS_SKIPPED >= problem->range.length;
    return rereads && columns->length >= 2 * width ? width : 0;
}

// The whole strips, each from top to bottom, and the columns that are left over.
static void cut_strips(layout *all, layout *rest, int64_t width)
{
    layout_axis strips = all->axis[0];
    *rest = *all;
    rest->axis[0].length %= width;
    rest->count = all->count / strips.length * rest->axis[0].length;

    strips.length /= width;
    for (int column = 0; column < COLUMNS; column++) {
        strips.stride[column] *= width;
        rest->offset[column] += strips.length * strips.stride[column];
    }
    memmove(all->axis + 3, all->axis + 2, (size_t)(all->rank++ - 2) * sizeof strips);
    all->axis[0].length = width;
    all->axis[2] = strips;
    all->count -= rest->count;
}

void plan_take(take_plan *plan, const lookup_problem *problem, const device_traits *traits)
{
    layout all, rest;
    lay_out_lookup(&all, problem);
    const int64_t width = strip_width(&all, problem);
    if (width) cut_strips(&all, &rest, width);
    plan_part(&plan->main, all, problem, traits);
    plan->rest.groups = 0;
    if (!width) return;
    plan->main.strategy = "strips";
    plan_part(&plan->rest, rest, problem, traits);
}

void plan_keys(launch_plan *plan, const lookup_problem *problem, const device_traits *traits)
{
    layout all;
    lay_out_lookup(&all, problem);
    lookup_parameters *p = begin_lookup(plan, KEYS_SIGNATURE, &all, problem, traits);
    if (!p) return;
    p->key_width = (int32_t)element_width(problem->target);
    plan->program.wide |= traits->shape == SHAPE_GPU && p->key_width == sizeof(uint64_t);
    plan->kernel = MAKE_KEYS;
    plan->strategy = "keys";
    finish_lookup(plan, &all, traits);
}
