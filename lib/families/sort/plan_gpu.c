// The strategies for a sort on a GPU.
#include "base/integers.h"
#include "families/sort/plan.h"
#include "families/sort/tuning.h"

#include <string.h>

enum {
    // A work-item of the scan adds at least this many counts.
    MIN_SCAN_ROWS = 8,
    MIN_STRIP = 4,
};

static int64_t tile_volume(signature program, int kernel, const device_traits *traits)
{
    const kernel_sizes sizes = size_kernel(program, kernel, traits);
    return (int64_t)sizes.group * sizes.depth;
}

int64_t longest_whole_line_on_gpu(signature program, const device_traits *traits)
{
    return tile_volume(program, SORT_LINES, traits);
}

// The axis whose lines share a tile: the innermost, unless it would leave most of a tile empty.
static layout_axis take_neighbours(layout *lines, int64_t wanted)
{
    int chosen = 0;
    for (int axis = 1; axis < lines->rank && 2 * lines->axis[chosen].length < wanted; axis++) {
        if (lines->axis[axis].length > lines->axis[chosen].length) chosen = axis;
    }
    const layout_axis taken = lines->axis[chosen];
    lines->count /= taken.length;
    lines->rank--;
    memmove(&lines->axis[chosen], &lines->axis[chosen + 1],
            (size_t)(lines->rank - chosen) * sizeof taken);
    return taken;
}

static bool is_dense(const sort_parameters *p, int column)
{
    return p->stride[column] == 1 && p->tiling.slots == p->length &&
           (p->tiling.lines == 1 || p->tiling.stride[column] == p->length);
}

// `other` is a second column that is visited at the same time, or the first again.
static traversal plan_traversal(const sort_parameters *p, int column, int other)
{
    const sort_tiling *tiling = &p->tiling;
    const int64_t between = magnitude(tiling->stride[column]);
    const bool across = tiling->lines > 1 && between && between < magnitude(p->stride[column]);
    const int32_t inner = across ? tiling->lines : tiling->slots;
    return (traversal){across, is_dense(p, column) && is_dense(p, other), inner,
                       (uint32_t)divide_up(INT64_C(1) << 31, inner)};
}

static void plan_tiles(sort_plan *plan, layout *lines, const device_traits *traits)
{
    sort_parameters *p = PARAMETERS(sort_parameters, &plan->common);
    sort_tiling *tiling = &p->tiling;
    const kernel_sizes sizes = size_kernel(plan->common.program, SORT_LINES, traits);
    const int64_t slots =
        p->length < sizes.depth ? power_of_two_above(p->length) : round_up(p->length, sizes.depth);
    const int64_t fitting = (int64_t)sizes.group * sizes.depth / slots;
    const layout_axis neighbours = take_neighbours(lines, fitting);

    tiling->neighbours = neighbours.length;
    memcpy(tiling->stride, neighbours.stride, sizeof tiling->stride);
    tiling->lines = (int32_t)smaller(fitting, neighbours.length);
    tiling->slots = (int32_t)slots;
    tiling->tiles = make_divisor(divide_up(neighbours.length, tiling->lines));
    const int written = p->index_width ? INDICES : TARGET;
    tiling->reading = plan_traversal(p, SOURCE, SOURCE);
    tiling->writing = plan_traversal(p, written, p->keeps_keys ? TARGET : written);

    plan->common.strategy = tiling->reading.across ? "tiles of columns" : "tiles of rows";
    plan->launches[0] =
        (sort_launch){.kernel = SORT_LINES, .groups = tiling->tiles.value * lines->count};
}

static void plan_radix(sort_plan *plan, const layout *lines, int bits, const device_traits *traits)
{
    sort_parameters *p = PARAMETERS(sort_parameters, &plan->common);
    sort_splitting *splitting = &p->splitting;
    const int64_t radix = traits->group_size;
    const int64_t tile = tile_volume(plan->common.program, SORT_SCATTER, traits);
    const int64_t per_unit =
        tuned(&sort_tuning, SORT_UNIT_CHUNKS, plan->common.program.width, traits);
    const int64_t wanted = divide_up(per_unit * traits->compute_units, lines->count);
    splitting->chunk_length = round_up(divide_up(p->length, wanted), tile);
    const int64_t chunks = divide_up(p->length, splitting->chunk_length);
    splitting->chunks = make_divisor(chunks);
    splitting->strips =
        make_divisor(power_of_two_below(clamp(chunks / MIN_SCAN_ROWS, 1, radix / MIN_STRIP)));
    splitting->table_length = (chunks + 1) * radix + round_up(chunks + 1, SECTOR_BYTES / 4);

    const int64_t digits = divide_up(bits, __builtin_ctzll((uint64_t)radix));
    plan->passes = splitting->passes = (int)(splitting->in_place ? round_up(digits, 2) : digits);
    plan->table_bytes =
        lines->count * splitting->table_length * (plan->common.program.wide ? 8 : 4);

    plan->common.strategy = "radix";
    plan->launch_count = 3;
    plan->launches[0] = (sort_launch){.kernel = SORT_COUNT, .groups = lines->count * chunks};
    plan->launches[1] =
        (sort_launch){.kernel = SORT_SCAN, .groups = lines->count * splitting->strips.value};
    plan->launches[2] = (sort_launch){.kernel = SORT_SCATTER, .groups = lines->count * chunks};
}

void plan_gpu_sort(sort_plan *plan, layout *lines, int bits, const device_traits *traits)
{
    if (plan->spare_bytes)
        plan_radix(plan, lines, bits, traits);
    else
        plan_tiles(plan, lines, traits);
}
