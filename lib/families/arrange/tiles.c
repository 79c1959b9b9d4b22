#include "families/arrange/tiles.h"

#include "base/integers.h"
#include "view/array.h"

#include <math.h>

enum {
    WORD_BYTES = 4,
    MAX_PIXEL_BYTES = 128, // A GPU's tile takes only some channels of a longer pixel.
};

// For each of an array's IMAGE_AXES, which axis of the request it is. A missing CHANNEL is -1.
typedef struct {
    int axis[2][IMAGE_AXES];
} image_axes;

static bool varies_choices(const orient_request *request, int axis)
{
    return (request->of[TURNS] && request->of[TURNS]->strides[axis]) ||
           (request->of[FLIPS] && request->of[FLIPS]->strides[axis]);
}

static int64_t spacing(const ndcl_array *view, int axis)
{
    return view->shape[axis] > 1 && view->strides[axis] ? magnitude(view->strides[axis])
                                                        : INT64_MAX;
}

static image_axes find_image_axes(const orient_request *request)
{
    image_axes found;
    const ndcl_array *target = request->of[TARGET];
    int64_t least = smaller(spacing(target, request->from), spacing(target, request->to));
    int channel = -1;
    for (int axis = 0; axis < target->rank; axis++) {
        if (spacing(target, axis) >= least || varies_choices(request, axis)) continue;
        least = spacing(target, channel = axis);
    }
    for (int column = TARGET; column <= SOURCE; column++) {
        const bool is_usual = spacing(request->of[column], request->to) <=
                              spacing(request->of[column], request->from);
        found.axis[column][CHANNEL] = channel;
        found.axis[column][ACROSS] = is_usual ? request->to : request->from;
        found.axis[column][DOWN] = is_usual ? request->from : request->to;
    }
    return found;
}

// Makes each choice on a view of two by two, whose strides then say where the axes went.
static uint32_t list_symmetries(const orient_request *request, const image_axes *axes)
{
    const int plane[] = {request->from, request->to};
    ndcl_array model = row_major(NDCL_KIND_DEVICE, NDCL_U8, NDCL_SHAPE(2, 2));
    for (int i = 0; i < 2; i++) {
        const int64_t bit =
            plane[i] == axes->axis[SOURCE][ACROSS] ? REVERSES_ACROSS : REVERSES_DOWN;
        model.strides[i] = request->of[SOURCE]->strides[plane[i]] < 0 ? -bit : bit;
    }

    uint32_t symmetries = 0;
    for (int choice = 0; choice < 8; choice++) {
        const ndcl_array view =
            ndcl_rot90(choice < 4 ? model : ndcl_flip(model, NDCL_AXES(1)), choice, 0, 1);
        int64_t symmetry = 0;
        for (int i = 0; i < 2; i++) {
            const int64_t bit = magnitude(view.strides[i]);
            if ((view.strides[i] < 0) != (request->of[TARGET]->strides[plane[i]] < 0))
                symmetry |= bit;
            if (plane[i] == axes->axis[TARGET][ACROSS] && bit == REVERSES_DOWN)
                symmetry |= SWAPS_AXES;
        }
        symmetries |= (uint32_t)symmetry << (SYMMETRY_BITS * choice);
    }
    return symmetries;
}

// Until the image is cut, `last_start` holds each length.
static void describe_image(orient_parameters *p, const orient_request *request,
                           const image_axes *axes)
{
    for (int column = TARGET; column <= SOURCE; column++) {
        const ndcl_array *view = request->of[column];
        p->offset[column] = view->offset;
        for (int n = 0; n < IMAGE_AXES; n++) {
            const int axis = axes->axis[column][n];
            const int64_t length = axis < 0 ? 1 : view->shape[axis],
                          stride = axis < 0 ? 1 : view->strides[axis];
            const bool is_flipped = n != CHANNEL && stride < 0;
            if (is_flipped) p->offset[column] += (length - 1) * stride;
            p->image[n].stride[column] = is_flipped ? -stride : stride;
            p->image[n].last_start[column] = length;
        }
    }
}

static void describe_batch(orient_parameters *p, const orient_request *request, int channel)
{
    const ndcl_array *target = request->of[TARGET];
    for (int axis = target->rank - 1; axis >= 0; axis--) {
        if (axis == request->from || axis == request->to || axis == channel ||
            target->shape[axis] == 1)
            continue;
        batch_axis *kept = &p->axes[p->rank++];
        kept->length = make_divisor(target->shape[axis]);
        p->jobs *= target->shape[axis];
        for (int column = 0; column < BATCH_COLUMNS; column++) {
            const ndcl_array *view = request->of[column];
            kept->stride[column] =
                !view ? 0 : view->strides[axis] * (column < TURNS ? 1 : element_width(view));
        }
    }
    for (int column = TURNS; column < BATCH_COLUMNS; column++) {
        const ndcl_array *view = request->of[column];
        if (view) p->offset[column] = view->offset * element_width(view);
    }
    p->turn_width = request->of[TURNS] ? (int32_t)element_width(request->of[TURNS]) : 0;
    p->flip_width = request->of[FLIPS] ? (int32_t)element_width(request->of[FLIPS]) : 0;
}

// Whether rows can be cut into aligned packs, at every multiple of `pack` pixels.
static bool rows_have_packs(const orient_parameters *p, int64_t pack)
{
    int64_t bits = 0;
    for (int column = TARGET; column <= SOURCE; column++) {
        const int64_t channels = p->image[CHANNEL].last_start[column],
                      across = p->image[ACROSS].stride[column];
        const bool is_dense =
            across == channels && channels * (WORD_BYTES / pack) <= MAX_PIXEL_BYTES;
        if (p->image[CHANNEL].stride[column] != 1) return false;
        bits |= p->offset[column] | p->image[DOWN].stride[column];
        bits |= is_dense ? p->image[ACROSS].last_start[column] * channels : across | channels;
        for (int axis = 0; axis < p->rank; axis++)
            bits |= p->axes[axis].stride[column];
    }
    return bits % pack == 0;
}

// Sides are as even as the grain allows, so that the last tile repeats little.
static int64_t even_side(int64_t length, int64_t most, int64_t grain)
{
    if (length <= most) return length;
    return round_up(divide_up(length, divide_up(length, most / grain * grain)), grain);
}

// Rows lie an odd number of words apart in local memory, so that a column spans all banks.
static int64_t pitch_of(int64_t row_length, int64_t word)
{
    return (divide_up(row_length, word) | 1) * word;
}

static void cut_image(orient_parameters *p, int64_t volume, int64_t most_channels, int64_t word)
{
    const int64_t channels = even_side(p->image[CHANNEL].last_start[TARGET], most_channels, word);
    int64_t side = (int64_t)sqrt((double)volume / (double)channels);
    while (side * pitch_of(side * channels, word) > volume)
        side--;
    // This many pixels make whole words.
    const int64_t grain = word / smaller(channels & -channels, word);

    p->channels = make_divisor(channels);
    for (int n = 0; n < IMAGE_AXES; n++) {
        image_axis *axis = &p->image[n];
        const int64_t length = axis->last_start[TARGET];
        for (int column = TARGET; column <= SOURCE; column++) {
            axis->side[column] =
                (int32_t)(n == CHANNEL ? channels
                                       : even_side(axis->last_start[column], side, grain));
            axis->last_start[column] -= axis->side[column];
        }
        axis->tiles = make_divisor(divide_up(length, axis->side[TARGET]));
        p->jobs *= axis->tiles.value;
    }
}

static void share_tiles(orient_parameters *p, int group, int64_t word)
{
    const int channels = p->image[CHANNEL].side[TARGET];
    p->pitch = (int32_t)pitch_of((int64_t)p->image[ACROSS].side[SOURCE] * channels, word);
    for (int column = TARGET; column <= SOURCE; column++) {
        const int packs = p->image[ACROSS].side[column] * channels / (p->in_words ? (int)word : 1);
        const int rows = p->image[DOWN].side[column], at_once = (int)clamp(group / packs, 1, rows);
        p->tile[column] = (tile_side){make_divisor(packs), at_once, packs * at_once, rows / at_once,
                                      rows % at_once};
    }
}

void plan_orient(launch_plan *plan, const orient_request *request, const device_traits *traits)
{
    const ndcl_array *target = request->of[TARGET];
    layout all;
    lay_out_move(&all, target, request->of[SOURCE]);
    begin_plan(plan, arrange_signature(ARRANGE_ORIENT, target->type), needs_wide_indices(&all),
               traits);
    if (!all.count) return;

    const image_axes axes = find_image_axes(request);
    orient_parameters *p = PARAMETERS(orient_parameters, plan);
    *p = (orient_parameters){.jobs = 1, .symmetries = list_symmetries(request, &axes)};
    describe_image(p, request, &axes);
    describe_batch(p, request, axes.axis[TARGET][CHANNEL]);
    const kernel_sizes sizes = size_kernel(plan->program, ARRANGE_ORIENT, traits);
    const int64_t width = element_width(target), word = larger(WORD_BYTES / width, 1);
    const bool on_gpu = traits->shape == SHAPE_GPU;
    p->in_words = word > 1 && rows_have_packs(p, word);
    cut_image(p, sizes.volume, on_gpu ? MAX_PIXEL_BYTES / width : sizes.volume / 64, word);
    share_tiles(p, sizes.group, word);

    plan->kernel = ARRANGE_ORIENT;
    plan->strategy = p->in_words ? "words" : "elements";
    plan->groups = p->jobs;
    if (!on_gpu)
        p->jobs_per_item = (int32_t)share_jobs(plan, p->jobs, all.count / p->jobs * width, traits);
}
