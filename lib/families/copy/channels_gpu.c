// The copy of aligned images whose few channels are interleaved, in either array or both.
#include "base/integers.h"
#include "families/copy/problem.h"

static bool is_interleaved(const layout_axis *channels, const layout_axis *pixels, int side)
{
    return magnitude(channels->stride[side]) == 1 &&
           magnitude(pixels->stride[side]) == channels->length;
}

// The target's innermost axis is one of the two.
static bool find_image(const copy_problem *problem, int *channels, int *pixels)
{
    const layout_axis *axis = problem->all.axis;
    if (problem->all.rank < 2 || axis[0].stride[TARGET] != 1) return false;
    const bool has_planes = axis[0].length > MAX_CHANNELS;
    *channels = has_planes ? problem->order[SOURCE][0] : 0;
    *pixels = has_planes ? 0 : 1;
    const layout_axis *few = &axis[*channels], *row = &axis[*pixels];
    if (few->length > MAX_CHANNELS) return false;
    if (has_planes) return is_interleaved(few, row, SOURCE);
    return is_interleaved(few, row, TARGET) &&
           (is_interleaved(few, row, SOURCE) || magnitude(row->stride[SOURCE]) == 1);
}

bool plan_channels(launch_plan *plan, const copy_problem *problem)
{
    const kernel_sizes sizes = size_kernel(problem->program, COPY_CHANNELS, problem->traits);
    int channel_axis, pixel_axis;
    if (!sizes.pack || !find_image(problem, &channel_axis, &pixel_axis)) return false;

    channel_parameters *p = PARAMETERS(channel_parameters, plan);
    layout all = problem->all;
    const layout_axis channels = all.axis[channel_axis], pixels = all.axis[pixel_axis];
    int64_t bits = pixels.length;
    for (int side = TARGET; side <= SOURCE; side++) {
        const bool interleaves = is_interleaved(&channels, &pixels, side);
        p->is_interleaved[side] = interleaves;
        p->apart[side] = interleaves ? sizes.pack : channels.stride[side];
        // The vectors begin at their lowest element.
        p->offset[side] =
            all.offset[side] + (sizes.pack - 1) * smaller(pixels.stride[side], 0) +
            (interleaves ? (channels.length - 1) * smaller(channels.stride[side], 0) : 0);
        all.axis[pixel_axis].stride[side] *= sizes.pack;
        bits |= p->offset[side] | p->apart[side];
    }
    p->mirrors = pixels.stride[SOURCE] < 0;
    p->reverses_channels = p->is_interleaved[SOURCE] && channels.stride[SOURCE] < 0;
    p->channels = make_divisor(channels.length);
    if (bits % sizes.pack) return false;

    all.axis[pixel_axis].length /= sizes.pack;
    axis_store store = {p->axes, 0};
    p->all = EMPTY_WALK;
    for (int axis = 0; axis < all.rank; axis++) {
        if (axis != channel_axis) extend_walk(&store, &p->all, all.axis[axis]);
    }
    plan->kernel = COPY_CHANNELS;
    plan->groups = divide_up(p->all.count, sizes.group);
    return strides_align(p->axes, p->all, TARGET, sizes.pack) &&
           strides_align(p->axes, p->all, SOURCE, sizes.pack);
}
