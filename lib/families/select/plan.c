#include "families/select/plan.h"

#include "base/integers.h"

#include <string.h>

enum {
    // A GPU's group holds so few longer lines side by side that it wastes most of each sector.
    MAX_STRIDED_LINE = 2048,
    // A sort costs about as much as this many searches of held lines, or of long ones.
    MAX_HELD_SEARCHES = 3,
    MAX_LONG_SEARCHES = 10,
    // With fewer lines than this for each compute unit, long ones are cut into chunks.
    MIN_LINES_PER_UNIT = 3,
    CHUNKS_PER_UNIT = 8,
    // A shorter line does not repay the launches of the passes.
    MIN_CUT_LINE = 1 << 16,
    MIN_CHUNK = 1 << 13,
    MAX_CHUNK = 1 << 30,
    // There is room to set aside one element in this many. No bin of normal floats holds more.
    ROOM_SHARE = 8,
    // The shortcut for few picks must leave at most one element in this many,
    MIN_SHORTCUT_GAIN = 8,
    MIN_SHORTCUT_LINE = 1024, // and a shorter line is done in the time of its launches.
};

line_set lay_out_lines(signature program, const ndcl_array *const views[COLUMNS], axis_set axes,
                       bool any_order, const device_traits *traits)
{
    line_set set = {.program = program, .traits = traits};
    layout along;
    gather_axes(&set.lines, views, ~axes);
    gather_axes(&along, views, axes);
    if (any_order) face_forwards(&along, SOURCE);
    memcpy(set.lines.offset, along.offset, sizeof along.offset);
    face_forwards(&set.lines, SOURCE);
    canonicalise(&set.lines, SOURCE);
    canonicalise(&along, SOURCE);

    set.along = along.axis[0];
    set.along.length = along.count;
    set.is_regular = along.rank == 1 || along.count == 0;
    set.program.wide =
        needs_wide_sum(&set.lines, &along) || set.lines.count * along.count > NARROW_LIMIT;
    return set;
}

static kernel_sizes sizes_of(const line_set *set, int kernel)
{
    return size_kernel(set->program, kernel, set->traits);
}

static bool holds_a_line(const line_set *set, int kernel)
{
    return set->along.length <= sizes_of(set, kernel).volume;
}

bool needs_packing(const line_set *set)
{
    if (!set->is_regular) return true;
    return set->along.stride[SOURCE] != 1 &&
           (set->along.length > MAX_STRIDED_LINE || !holds_a_line(set, SELECT_HELD));
}

bool picks_in_order(const line_set *set)
{
    return holds_a_line(set, SELECT_TINY);
}

bool has_few_picks(const line_set *set, int64_t k)
{
    const int64_t length = set->along.length;
    return length >= MIN_SHORTCUT_LINE && k <= length / SEGMENT / MIN_SHORTCUT_GAIN;
}

void cut_into_segments(line_set *set)
{
    layout_axis segments = set->along;
    segments.length /= SEGMENT;
    segments.stride[SOURCE] *= SEGMENT;
    set->lines.rank -= set->lines.count == 1;
    set->lines.axis[set->lines.rank++] = segments;
    set->lines.count *= segments.length;
    set->along.length = SEGMENT;
    canonicalise(&set->lines, TARGET);
}

bool is_better_sorted(const line_set *set, int64_t quantiles)
{
    if (set->program.operation == COMPLEX_MEDIAN) return true;
    if (holds_a_line(set, SELECT_TINY)) return false;
    return quantiles > (holds_a_line(set, SELECT_HELD) ? MAX_HELD_SEARCHES : MAX_LONG_SEARCHES);
}

static select_parameters *begin(launch_plan *plan, const char *strategy, int kernel,
                                const line_set *set, const select_parameters *wanted)
{
    begin_plan(plan, set->program, set->program.wide, set->traits);
    plan->strategy = strategy;
    plan->kernel = kernel;

    select_parameters *p = PARAMETERS(select_parameters, plan);
    *p = *wanted;
    memcpy(p->offset, set->lines.offset, sizeof p->offset);
    memcpy(p->step, set->along.stride, sizeof p->step);
    p->length = set->along.length;
    p->lines = walk_layout(&(axis_store){p->axes, 0}, &set->lines);
    p->parts = make_divisor(1);
    return p;
}

// A GPU's group takes `per_group` jobs, each of which reads about `elements`.
static void deal(launch_plan *plan, const line_set *set, int64_t jobs, int64_t per_group,
                 int64_t elements)
{
    select_parameters *p = PARAMETERS(select_parameters, plan);
    p->jobs = jobs;
    if (set->traits->shape == SHAPE_GPU)
        plan->groups = divide_up(jobs, per_group);
    else
        p->share = share_jobs(plan, jobs, elements * input_width(set->program), set->traits);
}

void plan_jobs(launch_plan *plan, int kernel, const line_set *set, int64_t parts,
               const select_parameters *wanted)
{
    select_parameters *p = begin(plan, "a work-item each", kernel, set, wanted);
    p->parts = make_divisor(parts);
    deal(plan, set, set->lines.count * parts, sizes_of(set, kernel).group,
         parts > 1 ? 1 : smaller(p->length, SEGMENT));
}

static void plan_held(select_plan *whole, const line_set *set, const select_parameters *wanted)
{
    launch_plan *plan = &whole->launch;
    select_parameters *p = begin(plan, "held", SELECT_HELD, set, wanted);
    if (set->traits->shape == SHAPE_CPU) {
        deal(plan, set, divide_up(set->lines.count, HELD_LANES), 1, HELD_LANES * p->length);
        return;
    }
    // To hold the keys while it writes a quantile would cost the kernel too many registers.
    whole->quantiles = 1;
    p->team = (int32_t)divide_up(p->length, SEGMENT);
    p->teams = (int32_t)(sizes_of(set, SELECT_HELD).group / p->team);
    // Neighbours in different teams do not collide as they add, so only rows keep teams together.
    p->is_across = p->step[SOURCE] != 1;
    p->parts = make_divisor(p->is_across ? p->teams : p->team);
    deal(plan, set, set->lines.count, p->teams, p->length);
}

static int64_t count_chunks(const line_set *set)
{
    const int64_t length = set->along.length, lines = set->lines.count;
    const int64_t units = set->traits->compute_units;
    const bool too_few = lines < units * MIN_LINES_PER_UNIT && length >= MIN_CUT_LINE;
    const int64_t wanted = smaller(units * CHUNKS_PER_UNIT / lines, length / MIN_CHUNK);
    return larger(too_few ? wanted : 1, divide_up(length, MAX_CHUNK));
}

static void plan_passes(select_plan *plan, const line_set *set, const select_parameters *wanted)
{
    const int64_t lines = set->lines.count, width = set->program.width, chunks = count_chunks(set);
    select_parameters *p = chunks > 1
                               ? begin(&plan->launch, "chunks", SELECT_COUNT, set, wanted)
                               : begin(&plan->launch, "a group each", SELECT_LINES, set, wanted);
    p->chunk_length = round_up(divide_up(p->length, chunks), SEGMENT);
    p->parts = make_divisor(divide_up(p->length, p->chunk_length));
    p->room = p->chunk_length / ROOM_SHARE;
    deal(&plan->launch, set, lines * p->parts.value, 1, p->chunk_length);
    plan->quantiles = 1;
    plan->candidate_bytes = (chunks > 1 ? p->jobs : plan->launch.groups) * p->room * width;
    if (chunks == 1) return;

    plan->merge = plan->launch;
    plan->merge.kernel = SELECT_MERGE;
    deal(&plan->merge, set, lines, 1, BINS);
    plan->passes = (int)divide_up(8 * width, DIGIT_BITS);
    plan->record_bytes = lines * (int64_t)sizeof(line_record);
    plan->chunk_bytes = p->jobs * (int64_t)sizeof(chunk_record);
}

void plan_selection(select_plan *plan, const line_set *set, const select_parameters *wanted)
{
    *plan = (select_plan){.quantiles = MAX_QUANTILES};
    if (holds_a_line(set, SELECT_TINIEST))
        plan_jobs(&plan->launch, SELECT_TINIEST, set, 1, wanted);
    else if (holds_a_line(set, SELECT_TINY))
        plan_jobs(&plan->launch, SELECT_TINY, set, 1, wanted);
    else if (holds_a_line(set, SELECT_HELD))
        plan_held(plan, set, wanted);
    else
        plan_passes(plan, set, wanted);
}

void plan_sorted(select_plan *plan, const line_set *set, const select_parameters *wanted)
{
    *plan = (select_plan){.quantiles = MAX_QUANTILES};
    plan_jobs(&plan->launch, SELECT_SORTED, set, 1, wanted);
}
