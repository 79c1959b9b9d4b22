#include "families/index/plan_scatter.h"

#include "base/integers.h"
#include "view/array.h"

#include <string.h>

enum {
    // A table that is not hashed has at most this many slots for each position.
    MAX_SLOTS_EACH = 4,

    // Each pass of a GPU's reduction leaves two totals for a chunk of this many positions.
    MIN_CHUNK = 32,
    MAX_CHUNK = 256,
    ITEMS_PER_UNIT = 2048,

    // A CPU's thread gets a copy of the target if it has this many positions for each key.
    MIN_POSITIONS_PER_PARTIAL = 8,
    // Less than this is not worth waking another thread for.
    MIN_THREAD_BYTES = 1 << 16,
};

static void lay_out_part(layout *part, const ndcl_array *const views[COLUMNS], axis_set axes,
                         int64_t offset[2])
{
    gather_axes(part, views, axes);
    memcpy(part->offset, offset, 2 * sizeof *offset);
    face_forwards(part, TARGET);
    canonicalise(part, TARGET);
    memcpy(offset, part->offset, 2 * sizeof *offset);
}

void lay_out_scatter(scatter_problem *problem, const ndcl_array *frame, axis_set positions,
                     const ndcl_array *values)
{
    const int64_t step = problem->keys.step;
    axis_set inner = 0;
    for (int axis = 0; axis < frame->rank; axis++) {
        if (!step || magnitude(frame->strides[axis]) < step) inner |= only_axis(axis);
    }
    const ndcl_array *const views[COLUMNS] = {frame, values};
    int64_t offset[2] = {problem->keys.origin, values->offset};
    lay_out_part(&problem->outer, views, ~positions & ~inner, offset);
    lay_out_part(&problem->inner, views, ~positions & inner, offset);

    // Positions keep their row-major order, which the third column holds them to.
    layout *order = &problem->positions;
    gather_axes(order, (const ndcl_array *[COLUMNS]){[SOURCE] = values}, positions);
    int64_t stride = 1;
    for (int axis = 0; axis < order->rank; stride *= order->axis[axis++].length)
        order->axis[axis].stride[THIRD] = stride;
    canonicalise(order, THIRD);
}

// Gives the axes the strides of a dense array, and returns the stride that would follow them.
static int64_t make_dense(layout *part, int column, int64_t stride)
{
    part->offset[column] = 0;
    for (int axis = 0; axis < part->rank; stride *= part->axis[axis++].length)
        part->axis[axis].stride[column] = stride;
    return stride;
}

void read_partials(scatter_problem *problem, int64_t count)
{
    problem->positions = (layout){1, count, .axis = {{.length = count}}};
    const int64_t inner = make_dense(&problem->inner, SOURCE, 1);
    make_dense(&problem->outer, SOURCE, make_dense(&problem->positions, SOURCE, inner));
}

static int64_t reach_of(const layout *part, int column)
{
    int64_t reach = 0;
    for (int axis = 0; axis < part->rank; axis++)
        reach += (part->axis[axis].length - 1) * magnitude(part->axis[axis].stride[column]);
    return reach;
}

// Whether a GPU needs 64-bit indices, where each of `chunks` has work-items for a slice.
static bool is_wide(const scatter_problem *problem, int64_t chunks)
{
    int64_t reach[2] = {(problem->keys.span - 1) * problem->keys.step, 0};
    for (int column = TARGET; column <= SOURCE; column++)
        reach[column] += reach_of(&problem->inner, column) + reach_of(&problem->outer, column) +
                         reach_of(&problem->positions, column);
    const int64_t count = larger(chunks, problem->positions.count) * slice_size(problem);
    return problem->keys.type == NDCL_U64 ||
           larger(count, larger(reach[TARGET], reach[SOURCE])) > NARROW_LIMIT;
}

// For the axes that a pack does not lie along.
static void stride_in_packs(layout *part, int pack)
{
    for (int axis = 0; axis < part->rank; axis++) {
        part->axis[axis].stride[TARGET] /= pack;
        part->axis[axis].stride[SOURCE] /= pack;
    }
}

static int64_t outer_bits(const layout *part)
{
    return part->count > 1 ? stride_bits(part, 0, TARGET) | stride_bits(part, 0, SOURCE) : 0;
}

static int choose_kernel(const scatter_problem *problem)
{
    const int64_t bits = pack_bits(&problem->inner) | problem->keys.step |
                         outer_bits(&problem->outer) | outer_bits(&problem->positions);
    if (problem->program.operation == INDEX_PUT)
        return widest_kernel(problem->program, PUT_ELEMENTS, PUT_VECTORS, bits, problem->traits);
    return widest_kernel(problem->program, FOLD_ELEMENTS, FOLD_PACKS, bits, problem->traits);
}

static scatter_parameters *begin_scatter(launch_plan *plan, scatter_problem problem, int64_t chunks)
{
    begin_plan(plan, problem.program, is_wide(&problem, chunks), problem.traits);
    plan->kernel = choose_kernel(&problem);
    const int pack = size_kernel(problem.program, plan->kernel, problem.traits).pack;
    plan->strategy = pack > 1 ? "packs" : "elements";
    count_in_packs(&problem.inner, pack);
    stride_in_packs(&problem.outer, pack);
    stride_in_packs(&problem.positions, pack);

    scatter_parameters *p = PARAMETERS(scatter_parameters, plan);
    axis_store store = {p->axes, 0};
    p->inner = walk_layout(&store, &problem.inner);
    p->positions = walk_layout(&store, &problem.positions);
    p->outer = walk_layout(&store, &problem.outer);
    memcpy(p->offset, problem.inner.offset, sizeof p->offset);
    p->step = problem.keys.step / pack;
    p->keys.key_width = describe_type(problem.keys.type)->width;
    p->inner_count = make_divisor(p->inner.count);
    p->chunks = make_divisor(chunks);
    p->items = chunks * slice_size(&problem);
    return p;
}

void plan_clear(launch_plan *plan, int64_t first, int64_t end, const device_traits *traits)
{
    begin_plan(plan, KEYS_SIGNATURE, false, traits);
    *PARAMETERS(clear_parameters, plan) = (clear_parameters){.first = first, .end = end};
    plan->kernel = CLEAR_LEDGER;
    plan->strategy = "clear";
    plan->groups = end > LEDGER_CLAIMS ? count_groups(plan, end - first, traits) : 1;
}

claim_parameters choose_table(const key_space *keys, int64_t first, int64_t count)
{
    claim_parameters table = {first, count, keys->span, describe_type(keys->type)->width, 0};
    if (keys->span > MAX_SLOTS_EACH * count) {
        table.slots = power_of_two_above(2 * count);
        table.hash_shift = 64 - __builtin_ctzll((uint64_t)table.slots);
    }
    return table;
}

void plan_claim(launch_plan *plan, claim_parameters table, const device_traits *traits)
{
    begin_plan(plan, KEYS_SIGNATURE, table.key_width == sizeof(uint64_t), traits);
    *PARAMETERS(claim_parameters, plan) = table;
    plan->kernel = CLAIM_SLOTS;
    plan->strategy = table.hash_shift ? "hashed" : "direct";
    plan->groups = count_groups(plan, table.count, traits);
}

void plan_gpu_put(launch_plan *plan, const scatter_problem *problem, claim_parameters table)
{
    scatter_parameters *p = begin_scatter(plan, *problem, table.slots);
    p->keys = table;
    plan->groups = count_groups(plan, p->items, problem->traits);
}

int64_t plan_gpu_fold(launch_plan *plan, const scatter_problem *problem, int order_width)
{
    const device_traits *traits = problem->traits;
    const kernel_sizes sizes = size_kernel(problem->program, choose_kernel(problem), traits);
    const int64_t count = problem->positions.count, packs = slice_size(problem) / sizes.pack;
    const int64_t fair = count * packs / ((int64_t)traits->compute_units * ITEMS_PER_UNIT);
    const int64_t length = power_of_two_below(clamp(fair, MIN_CHUNK, MAX_CHUNK));
    const int64_t chunks = divide_up(count, length);

    scatter_parameters *p = begin_scatter(plan, *problem, chunks);
    p->chunk_length = length;
    p->order_width = order_width;
    plan->groups = divide_up(p->items, sizes.group);
    return chunks > 1 ? 2 * chunks : 0;
}

// Each thread reduces a chunk of the positions into a dense copy of the target, so that it makes no
// difference how many keys collide.
static int64_t plan_copies(launch_plan *plan, scatter_problem problem, int64_t threads)
{
    const int64_t span = problem.keys.span, count = problem.positions.count;
    problem.keys.step = make_dense(&problem.inner, TARGET, 1);
    make_dense(&problem.outer, TARGET, problem.keys.step * span * threads);

    scatter_parameters *p = begin_scatter(plan, problem, threads);
    p->chunk_length = divide_up(count, threads);
    p->partial_count = span * problem.keys.step;
    p->owned_keys = span;
    p->owners = p->share = 1;
    plan->groups = threads * problem.outer.count;
    plan->strategy = "copies";
    return threads * span;
}

int64_t plan_cpu_scatter(launch_plan *plan, const scatter_problem *problem, bool merges)
{
    const int64_t count = problem->positions.count, span = problem->keys.span;
    const int64_t outer = problem->outer.count;
    const int64_t bytes = count * problem->inner.count * input_width(problem->program);
    const int64_t threads =
        clamp(bytes / MIN_THREAD_BYTES, 1, divide_up(problem->traits->compute_units, outer));
    if (problem->program.operation != INDEX_PUT && !merges && threads > 1 &&
        problem->keys.is_dense && span * threads <= count / MIN_POSITIONS_PER_PARTIAL)
        return plan_copies(plan, *problem, threads);

    scatter_parameters *p = begin_scatter(plan, *problem, 1);
    if (merges) p->period = make_divisor(span);
    p->chunk_length = count;
    p->owned_keys = divide_up(span, threads);
    p->owners = divide_up(span, p->owned_keys);
    p->share = share_jobs(plan, outer, bytes, problem->traits);
    plan->groups *= p->owners;
    plan->strategy = p->owners > 1 ? "owners" : "in order";
    return 0;
}
