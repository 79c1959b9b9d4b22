// Planning the map whose work-items take packs of contiguous outputs, as cl/map/flat_gpu.cl says.
#include "base/integers.h"
#include "families/map/problem.h"

static int64_t jump_of(const map_problem *problem, int axis, int n)
{
    const map_axis *inner = &problem->axis[axis - 1];
    return problem->axis[axis].stride[n] - inner->length * inner->stride[n];
}

typedef struct {
    flat_header head;
    uint32_t gathered; // A bit for each array that takes a load for each element.
} flat_survey;

// Returns whether all outputs are contiguous and aligned.
static bool survey(flat_survey *found, const map_problem *problem, const ndcl_kernel *kernel,
                   int pack)
{
    const int rank = problem->axis[1].length > 1 ? problem->rank : 1;
    if (rank >= kernel->most_axes) return false;
    *found = (flat_survey){.head = {.count = problem->elements, .rank = rank}};
    for (int n = 0; n < problem->count; n++) {
        const parameter *declared = &problem->parameters[n];
        int64_t spans = 0, jumps = 0, span = 1;
        for (int axis = 1; axis < rank; axis++) {
            span *= problem->axis[axis - 1].length;
            jumps |= jump_of(problem, axis, n);
            if (jump_of(problem, axis, n)) spans |= span;
        }
        if (!is_plain(declared)) continue;

        const int64_t step = problem->axis[0].stride[n];
        const bool in_packs = step == 1 && (problem->offset[n] | jumps | spans) % pack == 0;
        const bool repeats = step == 0 && spans % pack == 0;
        if (is_written(declared) && (!in_packs || jumps)) return false;
        found->head.in_packs |= (uint32_t)in_packs << n;
        found->head.repeats |= (uint32_t)repeats << n;
        found->gathered |= (uint32_t)(!in_packs && !repeats) << n;
    }
    return true;
}

static void turn_strides_into_jumps(map_problem *problem, int rank)
{
    int64_t span = problem->elements;
    for (int axis = rank - 1; axis > 0; axis--) {
        for (int n = 0; n < problem->count; n++)
            problem->axis[axis].stride[n] = jump_of(problem, axis, n);
        span /= problem->axis[axis].length;
        problem->axis[axis].length = span;
    }
    problem->rank = rank;
}

// Steps of the outermost axis between a patch's rows. They keep packs aligned, and whole cache
// lines too if the axis is long enough. A work-group's rows should be contiguous.
static int64_t space_rows(int64_t length, int64_t span, kernel_sizes sizes)
{
    const int64_t filling = divide_up((int64_t)sizes.group * sizes.pack, span);
    int64_t steps = round_up(filling, steps_to_align(span, sizes.pack));
    for (int64_t grain = 2LL * sizes.pack; grain <= 8LL * sizes.pack; grain *= 2) {
        const int64_t wider = round_up(filling, steps_to_align(span, grain));
        if (4 * wider * sizes.depth <= length) steps = wider;
    }
    return smaller(steps, length);
}

static bool plan_with(launch_plan *plan, map_problem *problem, bool may_gather)
{
    const kernel_sizes sizes = size_kernel(plan->program, MAP_FLAT, problem->traits);
    flat_survey found;
    if (!survey(&found, problem, plan->program.kernel, sizes.pack) ||
        (found.gathered && !may_gather))
        return false;

    flat_header *head = PARAMETERS(flat_header, plan);
    *head = found.head;
    const map_axis *outermost = &problem->axis[head->rank - 1];
    const int64_t span = head->count / outermost->length;
    const int64_t steps = space_rows(outermost->length, span, sizes);
    const int64_t row_jobs = divide_up(span * steps, sizes.pack);
    const int64_t band = row_jobs * sizes.pack * sizes.depth;
    head->row_jobs = make_divisor(row_jobs);
    head->whole_bands = head->count / band;
    const int64_t last_jobs = smaller(divide_up(head->count % band, sizes.pack), row_jobs);

    int64_t *word = (int64_t *)(head + 1);
    for (int n = 0; n < problem->count; n++) {
        if (problem->parameters[n].is_mapped) *word++ = steps * outermost->stride[n];
    }
    turn_strides_into_jumps(problem, (int)head->rank);
    write_axes_at(word, problem);
    plan->kernel = MAP_FLAT;
    plan->groups = divide_up(head->whole_bands * row_jobs + last_jobs, sizes.group);
    return true;
}

bool plan_flat_packs(launch_plan *plan, map_problem *problem)
{
    return plan_with(plan, problem, false);
}

bool plan_flat(launch_plan *plan, map_problem *problem)
{
    return plan_with(plan, problem, true);
}
