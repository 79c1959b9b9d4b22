#include "families/reverse/plan.h"

#include "base/integers.h"
#include "families/reverse/tuning.h"
#include "view/array.h"

bool is_mirror_image(const ndcl_array *array, const ndcl_array *mirror)
{
    int64_t offset = array->offset;
    for (int axis = 0; axis < array->rank; axis++) {
        if (array->shape[axis] == 1 || mirror->strides[axis] == array->strides[axis]) continue;
        if (mirror->strides[axis] != -array->strides[axis]) return false;
        offset += (array->shape[axis] - 1) * array->strides[axis];
    }
    return offset == mirror->offset;
}

static bool is_flipped(const layout_axis *axis)
{
    return axis->stride[SOURCE] < 0;
}

// Makes the first axis count packs, if every row is whole aligned ones.
static bool gather_packs(layout *all, int pack)
{
    layout_axis *row = &all->axis[0];
    const int64_t bits = all->offset[TARGET] | row->length | stride_bits(all, 1, TARGET);
    if (!pack || row->stride[TARGET] != 1 || bits % pack) return false;

    if (is_flipped(row)) all->offset[SOURCE] -= pack - 1;
    *row = (layout_axis){row->length / pack, {pack, pack * row->stride[SOURCE]}};
    return true;
}

// Halves the outermost flipped axis. Its middle slab stays only if something in that moves.
static void keep_half(layout *all, bool packs)
{
    int outermost = 0, flipped = 0;
    for (int axis = 0; axis < all->rank; axis++) {
        if (!is_flipped(&all->axis[axis])) continue;
        outermost = axis;
        flipped++;
    }
    const bool middle_moves = flipped > 1 || (packs && outermost == 0);
    int64_t *length = &all->axis[outermost].length;
    *length = flipped ? (*length + middle_moves) / 2 : 0;
}

// Serves rows long enough that most of their vectors are whole.
static bool plan_ragged_rows(launch_plan *plan, layout *all, const device_traits *traits)
{
    const kernel_sizes sizes = size_kernel(plan->program, REVERSE_ROWS, traits);
    const layout_axis row = all->axis[0];
    if (!sizes.pack || row.stride[TARGET] != 1 || row.length < 16LL * sizes.pack) return false;

    // A ragged end takes a work-item for each element, of which it may have a vector's worth and a
    // word's.
    const int64_t vectors = divide_up(row.length, sizes.pack);
    const int64_t items = clamp(power_of_two_above(vectors), 2LL * sizes.pack, sizes.group);
    all->axis[0] = (layout_axis){divide_up(vectors, items), {0}};

    flat_parameters *p = begin_flat(plan, REVERSE_ROWS, all);
    p->row_length = row.length;
    p->row_step = row.stride[SOURCE];
    p->row_grain = items;
    p->all = walk_layout(&(axis_store){p->axes, 0}, all);
    plan->strategy = "ragged rows";
    plan->groups = divide_up(p->all.count * items, sizes.group);
    return true;
}

void plan_reverse(launch_plan *plan, const ndcl_array *array, const ndcl_array *mirror,
                  const device_traits *traits)
{
    layout all;
    lay_out_move(&all, array, mirror);
    begin_plan(plan, reverse_signature(array->type), needs_wide_indices(&all), traits);
    if (all.count == 0) return;

    const bool packs = gather_packs(&all, size_kernel(plan->program, REVERSE_PACKS, traits).pack);
    keep_half(&all, packs);
    if (!packs && plan_ragged_rows(plan, &all, traits)) return;

    flat_parameters *p = begin_flat(plan, packs ? REVERSE_PACKS : REVERSE_ELEMENTS, &all);
    p->row_step = all.axis[0].stride[SOURCE];
    p->all = walk_layout(&(axis_store){p->axes, 0}, &all);
    if (p->all.count == 0) return;

    if (traits->shape == SHAPE_CPU) {
        plan->strategy = "rows";
        const int width = plan->program.width;
        const int64_t items = tuned(&reverse_tuning, REVERSE_THREAD_ITEMS, width, traits);
        p->share = share_among(plan, p->all.count, width, items * traits->compute_units);
    } else {
        const kernel_sizes sizes = size_kernel(plan->program, plan->kernel, traits);
        plan->strategy = packs ? "vectors" : "elements";
        plan->groups = divide_up(p->all.count, (int64_t)sizes.depth * sizes.group);
    }
}
