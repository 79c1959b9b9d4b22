#include "bench/jobs/reference.h"

#include <math.h>
#include <string.h>

typedef struct {
    ndcl_shape shape;
    int64_t stride[NDCL_MAX_RANK];
    int64_t first;
} layout;

static layout flipped(layout view, axis_set axes)
{
    for (int axis = 0; axis < view.shape.rank; axis++) {
        if (!(axes & AXIS(axis))) continue;
        view.first += (view.shape.length[axis] - 1) * view.stride[axis];
        view.stride[axis] = -view.stride[axis];
    }
    return view;
}

static void append_axis(layout *to, const layout *from, int axis)
{
    to->stride[to->shape.rank] = from->stride[axis];
    to->shape.length[to->shape.rank++] = from->shape.length[axis];
}

static layout only_axes(layout view, axis_set axes)
{
    layout part = {.first = view.first};
    for (int axis = 0; axis < view.shape.rank; axis++)
        if (axes & AXIS(axis)) append_axis(&part, &view, axis);
    return part;
}

// Where the element with this row-major index lies.
static int64_t place_of(const layout *view, int64_t index)
{
    int64_t place = view->first;
    for (int64_t axis = view->shape.rank - 1; axis >= 0; axis--) {
        place += index % view->shape.length[axis] * view->stride[axis];
        index /= view->shape.length[axis];
    }
    return place;
}

static layout stored_layout(const workload *work)
{
    layout stored = {.shape = work->shape};
    int64_t stride = 1;
    for (int64_t axis = work->shape.rank - 1; axis >= 0; axis--) {
        stored.stride[axis] = stride;
        stride *= work->shape.length[axis];
    }
    return stored;
}

static layout source_layout(const workload *work)
{
    const layout stored = flipped(stored_layout(work), work->flips);
    layout view = {.first = stored.first};
    for (int axis = 0; axis < work->shape.rank; axis++)
        append_axis(&view, &stored, stored_axis(work, axis));
    return view;
}

// A quarter turn flips the second of its axes and then exchanges the two.
static layout turned_layout(const workload *work)
{
    const ndcl_axes plane = list_axes(work->axes);
    const int from = plane.axis[0], to = plane.axis[1];
    const layout source = flipped(source_layout(work), AXIS(to));
    layout view = {.first = source.first};
    for (int axis = 0; axis < work->shape.rank; axis++)
        append_axis(&view, &source, axis == from || axis == to ? from + to - axis : axis);
    return view;
}

ndcl_shape shape_of_source(const workload *work)
{
    return source_layout(work).shape;
}

ndcl_shape shape_as_stored(const workload *work)
{
    return work->shape;
}

ndcl_shape shape_turned(const workload *work)
{
    return turned_layout(work).shape;
}

ndcl_shape shape_reduced(const workload *work)
{
    return only_axes(source_layout(work), ~work->axes).shape;
}

static bool is_moved(const workload *work, layout view, const char *stored, int64_t index,
                     const void *element)
{
    const size_t width = ndcl_type_size(work->type);
    view = flipped(view, work->destination_flips);
    return memcmp(element, stored + (size_t)place_of(&view, index) * width, width) == 0;
}

bool is_copied(const workload *work, const void *stored, int64_t index, const void *element)
{
    return is_moved(work, source_layout(work), stored, index, element);
}

bool is_turned(const workload *work, const void *stored, int64_t index, const void *element)
{
    return is_moved(work, turned_layout(work), stored, index, element);
}

bool is_reversed(const workload *work, const void *stored, int64_t index, const void *element)
{
    axis_set axes = 0;
    for (int axis = 0; axis < work->shape.rank; axis++)
        if (work->axes & AXIS(axis)) axes |= AXIS(stored_axis(work, axis));
    return is_moved(work, flipped(stored_layout(work), axes), stored, index, element);
}

bool is_added(const workload *work, const void *stored, int64_t index, const void *element)
{
    const layout source = source_layout(work);
    const float *values = stored;
    return *(const float *)element ==
           values[count_elements(work->shape) + index] + values[place_of(&source, index)];
}

// The destination began as a copy of the source's memory.
bool is_accumulated(const workload *work, const void *stored, int64_t index, const void *element)
{
    const layout source = source_layout(work);
    const float *values = stored;
    const double sum = values[index] + work->job->weight * values[place_of(&source, index)];
    return fabs(*(const float *)element - sum) <= 1e-6;
}

// The elements that are reduced to element `index` of the result.
static layout reduced_part(const workload *work, int64_t index)
{
    const layout source = source_layout(work);
    const layout kept = flipped(only_axes(source, ~work->axes), work->destination_flips);
    layout part = only_axes(source, work->axes);
    part.first = place_of(&kept, index);
    return part;
}

// The elements along the scanned axis, up to and including element `index`.
static layout scanned_part(const workload *work, int64_t index)
{
    const layout source = source_layout(work);
    const int axis = list_axes(work->axes).axis[0];
    const int64_t step = count_elements(only_axes(source, ~(AXIS(axis + 1) - 1)).shape);
    const int64_t earlier = index / step % source.shape.length[axis];
    layout part = only_axes(source, work->axes);
    part.first = place_of(&source, index - earlier * step);
    part.shape.length[0] = earlier + 1;
    return part;
}

typedef struct {
    double sum, sum_of_squares;
} moments;

static void add_value(moments *total, double value)
{
    total->sum += value;
    total->sum_of_squares += value * value;
}

// Four totals at once, since one would wait for each addition.
static void add_run(moments totals[4], const float *first, int64_t length, int64_t stride)
{
    moments a = totals[0], b = totals[1], c = totals[2], d = totals[3];
    for (; length >= 4; length -= 4, first += 4 * stride) {
        add_value(&a, first[0]);
        add_value(&b, first[stride]);
        add_value(&c, first[2 * stride]);
        add_value(&d, first[3 * stride]);
    }
    for (int64_t i = 0; i < length; i++)
        add_value(&a, first[i * stride]);
    memcpy(totals, (moments[]){a, b, c, d}, 4 * sizeof a);
}

// Takes the last axis out of the part, with those that continue it. Returns their length.
static int64_t take_run(layout *part, int64_t stride)
{
    int64_t length = 1;
    while (part->shape.rank > 0 && part->stride[part->shape.rank - 1] == length * stride)
        length *= part->shape.length[--part->shape.rank];
    return length;
}

static moments moments_of(const float *stored, layout part)
{
    const int64_t stride = part.stride[part.shape.rank - 1], length = take_run(&part, stride);
    const int64_t run_stride = part.shape.rank ? part.stride[part.shape.rank - 1] : 0;
    const int64_t runs = take_run(&part, run_stride);

    moments totals[4] = {0};
    for (int64_t i = 0; i < count_elements(part.shape); i++) {
        const float *first = stored + place_of(&part, i);
        for (int64_t run = 0; run < runs; run++)
            add_run(totals, first + run * run_stride, length, stride);
    }
    return (moments){totals[0].sum + totals[1].sum + totals[2].sum + totals[3].sum,
                     totals[0].sum_of_squares + totals[1].sum_of_squares +
                         totals[2].sum_of_squares + totals[3].sum_of_squares};
}

// The data is centred on zero, so rounding errors grow only as its norm does. That leaves a bound
// tight enough to show a few lost elements among 2^28.
static bool is_sum(const void *element, moments total)
{
    return fabs(*(const float *)element - total.sum) <= 5e-5 * sqrt(total.sum_of_squares);
}

bool is_summed(const workload *work, const void *stored, int64_t index, const void *element)
{
    return is_sum(element, moments_of(stored, reduced_part(work, index)));
}

bool is_dot_product(const workload *work, const void *stored, int64_t index, const void *element)
{
    layout part = reduced_part(work, index);
    const int64_t stride = part.stride[part.shape.rank - 1], length = take_run(&part, stride);
    moments total = {0};
    for (int64_t run = 0; run < count_elements(part.shape); run++) {
        const float *x = (const float *)stored + place_of(&part, run);
        const float *y = x + count_elements(work->shape);
        for (int64_t i = 0; i < length; i++)
            add_value(&total, (double)x[i * stride] * y[i * stride]);
    }
    return is_sum(element, total);
}

bool is_mean(const workload *work, const void *stored, int64_t index, const void *element)
{
    const float sum = *(const float *)element * (float)elements_per_result(work);
    return is_summed(work, stored, index, &sum);
}

bool is_weighted_mean(const workload *work, const void *stored, int64_t index, const void *element)
{
    const layout part = reduced_part(work, index), weights = reduced_part(work, 0);
    const float *values = stored;
    moments total = {0};
    for (int64_t i = 0; i < count_elements(part.shape); i++) {
        const double deviation = (double)values[place_of(&part, i)] - *(const float *)element;
        add_value(&total, values[place_of(&weights, i)] * deviation);
    }
    return is_sum(&(float){0}, total);
}

bool is_variance(const workload *work, const void *stored, int64_t index, const void *element)
{
    const moments total = moments_of(stored, reduced_part(work, index));
    const double count = (double)elements_per_result(work), mean = total.sum / count;
    const double variance = total.sum_of_squares / count - mean * mean;
    return fabs(*(const float *)element - variance) <= 1e-5 * variance;
}

bool is_argmax(const workload *work, const void *stored, int64_t index, const void *element)
{
    const layout part = reduced_part(work, index);
    const float *values = stored;
    int64_t best = 0;
    for (int64_t i = 1; i < count_elements(part.shape); i++)
        if (values[place_of(&part, i)] > values[place_of(&part, best)]) best = i;
    return *(const int64_t *)element == best;
}

bool is_first_match(const workload *work, const void *stored, int64_t index, const void *element)
{
    const layout part = reduced_part(work, index);
    const float *values = stored;
    for (int64_t i = 0; i < count_elements(part.shape); i++)
        if (values[place_of(&part, i)] > work->threshold) return *(const int64_t *)element == i;
    return *(const int64_t *)element == -1;
}

bool is_running_sum(const workload *work, const void *stored, int64_t index, const void *element)
{
    return is_sum(element, moments_of(stored, scanned_part(work, index)));
}
