// A long line's index has a digit for each sweep, the first sweep's being the highest. Each sweep
// transforms along its digit. The first also reverses the digits' order, as the result needs them.
#include "families/fft/plan.h"

#include "base/integers.h"
#include "base/status.h"
#include "families/fft/factors.h"
#include "view/array.h"

#include <string.h>

static void gather_lines(layout *lines, const ndcl_array *to, const ndcl_array *from, int axis)
{
    gather_axes(lines, (const ndcl_array *[COLUMNS]){to, from},
                every_axis(from->rank) & ~only_axis(axis));
}

// The axis whose lines lie closest, if they lie closer than the points of one. Otherwise -1.
static int find_crossing(const layout *lines, int column, int64_t point_stride)
{
    int order[MAX_AXES];
    if (!lines->rank) return -1;
    order_axes(lines, column, order);
    const layout_axis *closest = &lines->axis[order[0]];
    const int64_t stride = magnitude(closest->stride[column]);
    return closest->length > 1 && stride && stride < magnitude(point_stride) ? order[0] : -1;
}

sweep_list plan_sweeps(const line_transform *job, const ndcl_array *target,
                       const ndcl_array *source, const device_traits *traits)
{
    layout lines;
    gather_lines(&lines, target, source, job->axis);
    const int across = (find_crossing(&lines, TARGET, target->strides[job->axis]) >= 0) +
                       (find_crossing(&lines, SOURCE, source->strides[job->axis]) >= 0);
    return split_line(job->type, job->length, lines.count, (crossing)across, traits);
}

// What a digit is worth in the index, before the order is reversed and after.
static int64_t worth_before(const sweep_list *sweeps, int digit)
{
    int64_t worth = 1;
    for (int lower = digit + 1; lower < sweeps->count; lower++)
        worth *= sweeps->length[lower];
    return worth;
}

static int64_t worth_after(const sweep_list *sweeps, int digit)
{
    int64_t worth = 1;
    for (int lower = 0; lower < digit; lower++)
        worth *= sweeps->length[lower];
    return worth;
}

static layout_axis describe_digit(const sweep_list *sweeps, int sweep, int digit, int64_t to_stride,
                                  int64_t from_stride)
{
    const int64_t before = worth_before(sweeps, digit), after = worth_after(sweeps, digit);
    const int64_t index_step = sweep == sweeps->count - 1 ? after : digit > sweep ? before : 0;
    return (layout_axis){sweeps->length[digit],
                         {after * to_stride, (sweep ? after : before) * from_stride, index_step}};
}

// Tiles follow the side whose lines lie close. If both sides' do, but along different axes, the
// source's comes second, so that the cache serves the rest of its sectors.
static void order_lines(layout *lines, fft_parameters *p)
{
    const bool leads_source = find_crossing(lines, TARGET, p->target.stride) < 0 &&
                              find_crossing(lines, SOURCE, p->source.stride) >= 0;
    canonicalise(lines, leads_source ? SOURCE : TARGET);
    const int closest = find_crossing(lines, SOURCE, p->source.stride);
    p->target.is_across = find_crossing(lines, TARGET, p->target.stride) >= 0;
    p->source.is_across = closest == 0;
    if (closest < 2) return;
    const layout_axis second = lines->axis[closest];
    memmove(&lines->axis[2], &lines->axis[1], (size_t)(closest - 1) * sizeof second);
    lines->axis[1] = second;
}

// Between sweeps, no point lies outside the window.
static void describe_ends(fft_parameters *p, const line_transform *job, const sweep_list *sweeps,
                          int sweep, const ndcl_array *to, const ndcl_array *from)
{
    const int axis = job->axis;
    const layout_axis points =
        describe_digit(sweeps, sweep, sweep, to->strides[axis], from->strides[axis]);
    const fft_end between = {.index_step = 1, .end = job->length + points.length};
    p->source = p->target = between;
    p->source.stride = points.stride[SOURCE];
    p->target.stride = points.stride[TARGET];
    p->source.is_real = !is_among(from->type, COMPLEXES);
    p->target.is_real = !is_among(to->type, COMPLEXES);
    if (sweep == 0) {
        p->source.index_step = worth_before(sweeps, 0);
        p->source.end = smaller(from->shape[axis], job->length);
        p->source.conjugates = job->conjugates[SOURCE];
        p->source.is_weighed = job->is_weighed[SOURCE];
        p->mirrored_length = job->mirrored_length;
        p->index_stride = from->strides[axis];
    }
    if (sweep < sweeps->count - 1) {
        p->period = points.length * worth_before(sweeps, sweep);
        return;
    }
    p->target.index_step = worth_after(sweeps, sweep);
    p->target.first = job->first_kept;
    p->target.end = job->first_kept + to->shape[axis];
    p->target.conjugates = job->conjugates[TARGET];
    p->target.is_weighed = job->is_weighed[TARGET];
}

static uint64_t bits_of_real(int type, double value)
{
    const union {
        double wide;
        uint64_t bits;
    } as_double = {value};
    const union {
        float narrow;
        uint32_t bits;
    } as_float = {(float)value};
    return type == NDCL_F64 ? as_double.bits : as_float.bits;
}

// A program for one length serves the sweeps that it has a kernel of the right kind for.
static fft_tile choose_kernel(launch_plan *plan, const line_transform *job,
                              const device_traits *traits)
{
    const fft_parameters *p = PARAMETERS(fft_parameters, plan);
    const crossing across = (crossing)(p->source.is_across + p->target.is_across);
    const fft_tile tile = choose_tile(job->type, p->length, across, traits);
    plan->kernel = tile.kernel;
    for (int kernel = FFT_FIXED; job->fixed_length && kernel < FFT_FIXED + MOST_FIXED_SWEEPS;
         kernel++) {
        const fixed_sweep fixed =
            describe_fixed_sweep(fft_signature(job->type, job->fixed_length), kernel, traits);
        if (fixed.length != p->length || fixed.tile.kernel != tile.kernel) continue;
        plan->kernel = kernel;
        plan->program.length = job->fixed_length;
        return traits->shape == SHAPE_GPU && tile.kernel == FFT_MIXED ? fixed.tile : tile;
    }
    return tile;
}

static void deal_tiles(launch_plan *plan, const line_transform *job, const device_traits *traits)
{
    static const char *const strategies[] = {[FFT_MIXED] = "mixed radices",
                                             [FFT_POWER] = "power of two",
                                             [FFT_LONG_POWER] = "long power of two"};
    fft_parameters *p = PARAMETERS(fft_parameters, plan);
    const fft_tile tile = choose_kernel(plan, job, traits);
    plan->strategy = strategies[tile.kernel];
    if (tile.kernel == FFT_MIXED) p->radices = choose_radices(p->length, traits->shape);
    p->pitch = tile.pitch;
    p->tile_lines = make_divisor(tile.lines);
    p->ways = make_divisor(larger(tile.ways, 1));
    plan->groups = divide_up(p->lines.count, tile.lines);
    if (traits->shape == SHAPE_GPU) return;

    // A point takes about as long as moving this many bytes.
    enum { POINT_COST = 64 };
    p->share = share_jobs(plan, plan->groups, (int64_t)tile.lines * p->length * POINT_COST, traits);
}

ndcl_status plan_sweep(launch_plan *plan, const line_transform *job, const sweep_list *sweeps,
                       int sweep, const ndcl_array *to, const ndcl_array *from,
                       const device_traits *traits)
{
    const int64_t to_stride = to->strides[job->axis], from_stride = from->strides[job->axis];
    layout lines;
    gather_lines(&lines, to, from, job->axis);
    // A kernel forms the offsets of up to twice a line's points, even if the view has fewer.
    const layout whole = {1, 2 * job->length,
                          .axis = {{2 * job->length, {to_stride, from_stride, 1}}}};
    const bool is_wide = lines.count > NARROW_LIMIT / job->length || needs_wide_sum(&lines, &whole);
    begin_plan(plan, fft_signature(job->type, 0), is_wide, traits);

    if (lines.rank) canonicalise(&lines, TARGET);
    if (lines.rank + sweeps->count - 1 > MAX_AXES)
        return FAIL(NDCL_ERROR_UNSUPPORTED,
                    "too many of the other axes are not contiguous, for so long a line");
    for (int digit = 0; digit < sweeps->count; digit++) {
        if (digit == sweep) continue;
        lines.axis[lines.rank++] = describe_digit(sweeps, sweep, digit, to_stride, from_stride);
        lines.count *= sweeps->length[digit];
    }

    fft_parameters *p = PARAMETERS(fft_parameters, plan);
    const bool is_last = sweep == sweeps->count - 1;
    describe_ends(p, job, sweeps, sweep, to, from);
    order_lines(&lines, p);
    p->length = sweeps->length[sweep];
    p->scale = bits_of_real(job->type, is_last ? job->scale : 1);
    p->lines = walk_layout(&(axis_store){p->axes, 0}, &lines);
    memcpy(p->offset, lines.offset, sizeof p->offset);
    p->offset[TARGET] -= p->target.first * to_stride;
    p->streaming = element_count(to) * element_width(to) > traits->cache_bytes / 2;
    deal_tiles(plan, job, traits);
    return NDCL_OK;
}

void plan_chirp(launch_plan *plan, int type, int64_t length, int64_t padded,
                const device_traits *traits)
{
    begin_plan(plan, fft_signature(type, 0), 2 * padded > NARROW_LIMIT, traits);
    chirp_parameters *p = PARAMETERS(chirp_parameters, plan);
    *p = (chirp_parameters){length, padded, .share = 1};
    plan->strategy = "chirp";
    plan->kernel = FFT_CHIRP;
    if (traits->shape == SHAPE_CPU)
        p->share = share_jobs(plan, padded, LINE_BYTES, traits);
    else
        plan->groups = divide_up(padded, size_general_fft(type, FFT_CHIRP, traits).group);
}
