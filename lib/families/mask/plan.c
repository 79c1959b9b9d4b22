#include "families/mask/plan.h"

#include "base/integers.h"
#include "view/array.h"

#include <string.h>

static int64_t count_words(int64_t length)
{
    return length / WORD_MARKS + 1;
}

static int64_t count_chunks(int64_t length)
{
    return length / CHUNK_MARKS + 1;
}

int64_t bytes_of_words(int64_t length)
{
    return round_up(count_words(length) * 2 * (int64_t)sizeof(uint32_t), VECTOR_BYTES);
}

int64_t bytes_of_starts(int64_t length)
{
    return (count_chunks(length) + 1) * (int64_t)sizeof(int64_t);
}

// All but the signs of floats.
static uint64_t significant_bits(int type)
{
    if (!is_inexact(type)) return UINT64_MAX;
    const int part_bits = 8 * describe_type(real_part_type(type))->width;
    uint64_t signs = 0;
    for (int bit = part_bits - 1; bit < 64; bit += part_bits)
        signs |= UINT64_C(1) << bit;
    return ~signs;
}

static void begin_marks_plan(launch_plan *plan, int kernel, const ndcl_array *source,
                             const device_traits *traits)
{
    const bool wide = element_count(source) > NARROW_LIMIT;
    begin_plan(plan, mask_signature(MASK_MARKS, source->type), wide, traits);
    plan->kernel = kernel;
}

void plan_marks(plan_pair *plan, const ndcl_array *source, const device_traits *traits)
{
    const int64_t length = element_count(source), chunks = count_chunks(length);
    begin_marks_plan(&plan->first, MASK_MARK, source, traits);
    mark_parameters *p = PARAMETERS(mark_parameters, &plan->first);
    *p = (mark_parameters){.offset = source->offset,
                           .length = length,
                           .words = count_words(length),
                           .chunks = chunks,
                           .significant = significant_bits(source->type)};
    plan->first.strategy = "marks";
    plan->first.groups = chunks;
    if (traits->shape == SHAPE_CPU)
        p->share = share_jobs(&plan->first, chunks, CHUNK_MARKS * element_width(source), traits);

    plan->second = plan->first;
    plan->second.kernel = MASK_ADD_COUNTS;
    plan->second.groups = chunks > 1;
}

void plan_list(launch_plan *plan, const ndcl_array *result, const ndcl_array *source,
               const device_traits *traits)
{
    begin_marks_plan(plan, MASK_LIST, source, traits);
    if (element_count(result) == 0) return;

    list_parameters *p = PARAMETERS(list_parameters, plan);
    p->words = count_words(element_count(source));
    p->step = source->rank > 1 ? result->strides[0] : 1;
    p->axis_step = result->strides[1];
    p->team = make_divisor(p->step);
    p->rank = source->rank;
    for (int64_t axis = source->rank - 1, span = 1; axis >= 0; span *= source->shape[axis--])
        p->axes[axis] = (listed_axis){make_divisor(span), make_divisor(source->shape[axis])};

    plan->strategy = "list";
    if (traits->shape == SHAPE_CPU)
        p->share = share_jobs(plan, p->words, WORD_MARKS, traits);
    else
        plan->groups = divide_up(p->words, size_kernel(plan->program, MASK_LIST, traits).group);
}

static void add_outer_axis(layout *all, layout_axis next)
{
    if (next.length == 1) return;
    all->count *= next.length;
    bool continues = all->rank > 0;
    for (int column = 0; continues && column < COLUMNS; column++) {
        const layout_axis *inner = &all->axis[all->rank - 1];
        continues = next.stride[column] == inner->stride[column] * inner->length;
    }
    if (continues)
        all->axis[all->rank - 1].length *= next.length;
    else
        all->axis[all->rank++] = next;
}

// The axes keep their row-major order, in which the marks and the packed array are contiguous.
static void lay_out_masked(layout *all, const move_request *request)
{
    const ndcl_array *covered = request->covered, *packed = request->packed;
    const bool is_scalar = packed->kind == NDCL_KIND_SCALAR;
    *all = (layout){
        .count = 1,
        .offset = {[PACKED] = is_scalar ? 0 : packed->offset, [COVERED] = covered->offset}};
    int64_t marks = 1;
    for (int axis = covered->rank - 1; axis >= 0; axis--) {
        layout_axis next = {covered->shape[axis], {[COVERED] = covered->strides[axis]}};
        const bool is_before = axis < request->axis;
        if (!is_before && axis < request->axis + request->mask_rank) {
            next.stride[MARK] = marks;
            marks *= next.length;
        } else if (!is_scalar) {
            next.stride[PACKED] = packed->strides[is_before ? axis : axis + 1 - request->mask_rank];
        }
        add_outer_axis(all, next);
    }
    if (all->rank == 0) all->axis[all->rank++] = (layout_axis){.length = 1};
}

static bool is_aligned(const layout *all, int column, int64_t further_bits, int pack)
{
    return ((all->offset[column] | stride_bits(all, 1, column) | further_bits) & (pack - 1)) == 0;
}

// Whether whole vectors share a mark, and are aligned in both arrays.
static bool moves_packs(const layout *all, const move_parameters *p, int pack)
{
    const layout_axis *inner = &all->axis[0];
    return pack > 1 && inner->stride[MARK] == 0 && inner->stride[COVERED] == 1 &&
           is_aligned(all, COVERED, inner->length, pack) &&
           (p->is_scalar || (inner->stride[PACKED] == 1 && is_aligned(all, PACKED, p->step, pack)));
}

static bool moves_a_run(const layout *all, const move_parameters *p, int pack)
{
    return all->rank == 1 && all->axis[0].stride[MARK] == 1 && all->axis[0].stride[COVERED] == 1 &&
           (!p->puts || is_aligned(all, COVERED, 0, pack));
}

static void plan_gpu_move(plan_pair *plan, layout *all, const device_traits *traits)
{
    launch_plan *rest = &plan->second;
    move_parameters *p = PARAMETERS(move_parameters, rest);
    const kernel_sizes run = size_kernel(rest->program, MASK_TAKE_RUN, traits);
    if (moves_packs(all, p, run.pack)) {
        rest->strategy = "packs";
        rest->kernel = MASK_MOVE_PACKS;
        all->axis[0].length /= run.pack;
        all->axis[0].stride[COVERED] *= run.pack;
        all->axis[0].stride[PACKED] *= run.pack;
    }
    p->all = walk_layout(&(axis_store){p->axes, 0}, all);

    if (moves_a_run(all, p, run.pack)) {
        const int64_t tile = (int64_t)run.group * run.depth * run.pack;
        plan->first = *rest;
        plan->first.strategy = "run";
        plan->first.kernel = p->puts ? MASK_PUT_RUN : MASK_TAKE_RUN;
        plan->first.groups = p->all.count / tile;
        p->first = plan->first.groups * tile;
    }
    const kernel_sizes sizes = size_kernel(rest->program, rest->kernel, traits);
    rest->groups = divide_up(p->all.count - p->first, (int64_t)sizes.group * sizes.depth);
}

// To test each short row's mark would cost a mispredicted branch, so such rows become blocks.
static void plan_cpu_move(launch_plan *plan, const layout *all, const device_traits *traits)
{
    enum { MAX_BLOCK = 16 };
    move_parameters *p = PARAMETERS(move_parameters, plan);
    p->all = walk_layout(&(axis_store){p->axes, 0}, all);
    const layout_axis *inner = &all->axis[0];
    if (all->rank > 1 && inner->length <= MAX_BLOCK && inner[0].stride[MARK] == 0 &&
        inner[1].stride[MARK] == 1) {
        plan->strategy = "blocks";
        p->block = p->axes[0];
        p->all = (walk){1, all->rank - 1, all->count / inner->length};
    }
    const int64_t step_bytes = all->count / p->all.count * plan->program.width;
    p->share = share_jobs(plan, p->all.count, step_bytes, traits);
}

static void describe_packed(move_parameters *p, const move_request *request)
{
    const ndcl_array *packed = request->packed;
    p->is_scalar = packed->kind == NDCL_KIND_SCALAR;
    if (!p->is_scalar) {
        p->step = packed->shape[request->axis] > 1 ? packed->strides[request->axis] : 0;
        return;
    }
    const size_t width = (size_t)element_width(packed);
    for (size_t at = 0; at < sizeof p->repeated; at += width)
        memcpy((char *)p->repeated + at, &packed->payload, width);
}

static bool is_far_reaching(const ndcl_array *packed)
{
    if (packed->kind == NDCL_KIND_SCALAR || element_count(packed) == 0) return false;
    const extent reach = extent_of(packed);
    return reach.last - reach.first > NARROW_LIMIT;
}

void plan_masked_move(plan_pair *plan, const move_request *request, const device_traits *traits)
{
    layout all;
    lay_out_masked(&all, request);
    begin_plan(&plan->first, mask_signature(MASK_MOVES, request->covered->type),
               needs_wide_indices(&all) || is_far_reaching(request->packed), traits);
    plan->first.kernel = MASK_MOVE_ELEMENTS;
    plan->second = plan->first;
    if (all.count == 0 || element_count(request->packed) == 0) return;

    move_parameters *p = PARAMETERS(move_parameters, &plan->second);
    memcpy(p->offset, all.offset, sizeof p->offset);
    p->puts = request->puts;
    describe_packed(p, request);
    // The order of the axes then matters only to the covered array.
    if (request->puts && (p->is_scalar || request->packed->shape[request->axis] == 1))
        canonicalise(&all, COVERED);
    plan->second.strategy = "elements";
    if (traits->shape == SHAPE_GPU)
        plan_gpu_move(plan, &all, traits);
    else
        plan_cpu_move(&plan->second, &all, traits);
}

bool move_would_transpose(const ndcl_array *view)
{
    layout all;
    int order[MAX_AXES];
    gather_axes(&all, (const ndcl_array *[COLUMNS]){[SOURCE] = view}, every_axis(view->rank));
    order_axes(&all, SOURCE, order);
    // A short last axis is a few runs that are each read in order.
    return all.rank > 1 && order[0] != 0 && all.axis[0].stride[SOURCE] != 0 &&
           all.axis[0].length > MAX_CHANNELS;
}
