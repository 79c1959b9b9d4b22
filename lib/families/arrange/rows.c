#include "families/arrange/rows.h"

#include "base/integers.h"
#include "view/array.h"

#include <string.h>

_Static_assert(PAD_CONSTANT == (int)NDCL_PAD_CONSTANT && PAD_EDGE == (int)NDCL_PAD_EDGE &&
                   PAD_REFLECT == (int)NDCL_PAD_REFLECT && PAD_WRAP == (int)NDCL_PAD_WRAP &&
                   PAD_SYMMETRIC == (int)NDCL_PAD_SYMMETRIC,
               "kernels take the mode as it is");

enum {
    CPU_PIECE_BYTES = 64 << 10,
    // An inner axis this long is a good row by itself.
    MAX_PIXEL_BYTES = 256,
};

// `all` is the target's layout, whose first axis is the row.
static void lay_out_rows(launch_plan *plan, row_grid *rows, const layout *all,
                         const device_traits *traits)
{
    const layout_axis row = all->axis[0];
    const int64_t width = plan->program.width;
    *rows = (row_grid){{all->offset[TARGET], all->offset[SOURCE]},
                       {row.stride[TARGET], row.stride[SOURCE]},
                       row.length,
                       .rank = all->rank - 1};
    plan->kernel = plan->program.operation;
    plan->strategy = "rows";

    if (traits->shape == SHAPE_CPU) {
        rows->piece = smaller(row.length, CPU_PIECE_BYTES / width);
        rows->pieces = make_divisor(divide_up(row.length, rows->piece));
        rows->jobs = all->count / row.length * rows->pieces.value;
        rows->share = share_jobs(plan, rows->jobs, rows->piece * width, traits);
        rows->streaming = all->count * width > traits->cache_bytes / 2;
        return;
    }
    // A row that starts inside a vector may touch one more.
    const kernel_sizes sizes = size_kernel(plan->program, plan->kernel, traits);
    const int64_t skew = (all->offset[TARGET] | stride_bits(all, 1, TARGET)) & (sizes.pack - 1);
    const int64_t most_skew = skew ? sizes.pack - (skew & -skew) : 0;
    rows->pieces = make_divisor(divide_up(row.length + most_skew, sizes.pack));
    rows->jobs = all->count / row.length * rows->pieces.value;
    plan->groups = divide_up(rows->jobs, (int64_t)sizes.depth * sizes.group);
}

// A layout of the target, with the margins of each of its axes.
typedef struct {
    layout all;
    int64_t before[MAX_AXES], source_length[MAX_AXES];
} padded_layout;

static bool is_padded(const padded_layout *padded, int axis)
{
    return padded->source_length[axis] != padded->all.axis[axis].length;
}

static bool continues(const layout_axis *inner, const layout_axis *outer)
{
    return outer->stride[TARGET] == inner->stride[TARGET] * inner->length &&
           outer->stride[SOURCE] == inner->stride[SOURCE] * inner->length;
}

// Every mode is the same backwards, so an axis can be flipped to run forwards in the target.
static void add_padded_axis(padded_layout *padded, layout_axis axis, int64_t before,
                            int64_t source_length)
{
    layout *all = &padded->all;
    if (axis.stride[TARGET] < 0) {
        all->offset[TARGET] += (axis.length - 1) * axis.stride[TARGET];
        all->offset[SOURCE] += (source_length - 1) * axis.stride[SOURCE];
        axis = (layout_axis){axis.length, {-axis.stride[TARGET], -axis.stride[SOURCE]}};
        before = axis.length - source_length - before;
    }
    const int last = all->rank - 1;
    if (last >= 0 && !is_padded(padded, last) && source_length == axis.length &&
        continues(&all->axis[last], &axis)) {
        padded->source_length[last] = all->axis[last].length *= axis.length;
        return;
    }
    padded->before[all->rank] = before;
    padded->source_length[all->rank] = source_length;
    all->axis[all->rank++] = axis;
}

static void lay_out_pad(padded_layout *padded, const pad_request *request, const ndcl_array *target,
                        const ndcl_array *source)
{
    layout given = {.rank = target->rank};
    for (int axis = 0; axis < target->rank; axis++)
        given.axis[axis] =
            (layout_axis){target->shape[axis], {target->strides[axis], source->strides[axis]}};
    int order[MAX_AXES];
    order_axes(&given, TARGET, order);

    padded->all =
        (layout){.count = element_count(target), .offset = {target->offset, source->offset}};
    for (int i = 0; i < target->rank; i++) {
        const int axis = order[i];
        if (target->shape[axis] > 1 || source->shape[axis] == 0)
            add_padded_axis(padded, given.axis[axis], request->before[axis], source->shape[axis]);
    }
    if (padded->all.rank == 0) add_padded_axis(padded, (layout_axis){1, {1, 1}}, 0, 1);
}

// Only the source's own lengths bound its offsets.
static bool pad_needs_wide(const padded_layout *padded)
{
    layout target = padded->all, source = padded->all;
    for (int axis = 0; axis < target.rank; axis++) {
        target.axis[axis].stride[SOURCE] = 0;
        source.axis[axis].length = larger(padded->source_length[axis], 1);
    }
    return needs_wide_indices(&target) || needs_wide_indices(&source);
}

void plan_pad(launch_plan *plan, const pad_request *request, const ndcl_array *target,
              const ndcl_array *source, const device_traits *traits)
{
    padded_layout padded;
    lay_out_pad(&padded, request, target, source);
    begin_plan(plan, arrange_signature(ARRANGE_PAD, target->type), pad_needs_wide(&padded), traits);
    if (!padded.all.count) return;

    const layout_axis *axes = padded.all.axis;
    const bool has_pixels = padded.all.rank > 1 && !is_padded(&padded, 0) &&
                            continues(&axes[0], &axes[1]) &&
                            axes[0].length * element_width(target) < MAX_PIXEL_BYTES;
    const int row = has_pixels;
    pad_parameters *p = PARAMETERS(pad_parameters, plan);
    *p = (pad_parameters){.channels = make_divisor(has_pixels ? axes[0].length : 1),
                          .before = padded.before[row],
                          .source_length = padded.source_length[row],
                          .mode = request->mode};
    memcpy(p->value, request->value, sizeof p->value);

    layout rows = padded.all;
    rows.axis[0].length = axes[row].length * p->channels.value;
    rows.rank = 1;
    for (int axis = row + 1; axis < padded.all.rank; axis++) {
        p->axes[rows.rank - 1] =
            (padded_axis){make_divisor(axes[axis].length),
                          {axes[axis].stride[TARGET], axes[axis].stride[SOURCE]},
                          padded.before[axis],
                          padded.source_length[axis]};
        rows.axis[rows.rank++] = axes[axis];
    }
    lay_out_rows(plan, &p->rows, &rows, traits);
}

void plan_triangle(launch_plan *plan, triangle_request request, const ndcl_array *target,
                   const ndcl_array *source, const device_traits *traits)
{
    const int down = target->rank - 2, across = target->rank - 1, sign = request.is_upper ? -1 : 1;
    ndcl_array heights = {
        .offset = sign * clamp(request.offset, -target->shape[down], target->shape[across])};
    heights.strides[down] = sign;
    heights.strides[across] = -sign;

    layout all;
    gather_axes(&all, (const ndcl_array *[COLUMNS]){target, source, &heights},
                every_axis(target->rank));
    face_forwards(&all, TARGET);
    canonicalise(&all, TARGET);
    const bool is_tall = target->shape[down] + target->shape[across] > NARROW_LIMIT;
    begin_plan(plan, arrange_signature(ARRANGE_TRIANGLE, target->type),
               needs_wide_indices(&all) || is_tall, traits);
    if (!all.count) return;

    triangle_parameters *p = PARAMETERS(triangle_parameters, plan);
    *p = (triangle_parameters){.first_height = all.offset[HEIGHT],
                               .slope = (int32_t)all.axis[0].stride[HEIGHT],
                               .is_in_place = request.is_in_place};
    axis_store store = {p->axes, 0};
    walk rows = EMPTY_WALK;
    for (int axis = 1; axis < all.rank; axis++)
        extend_walk(&store, &rows, all.axis[axis]);
    lay_out_rows(plan, &p->rows, &all, traits);
}
