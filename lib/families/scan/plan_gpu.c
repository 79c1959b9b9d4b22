// The strategies for a scan on a GPU.
#include "base/integers.h"
#include "families/scan/problem.h"
#include "families/scan/tuning.h"

enum {
    // A work-item that has a line to itself adds all its elements in a row.
    MAX_OWN_LINE = 32,
    MIN_SEGMENT = 4,
    // With fewer bundles than this for each compute unit, it pays to read the source twice.
    MIN_BUNDLES_PER_UNIT = 2,
    // A carry takes one addition for each tile, so longer chunks would lose accuracy.
    CHUNK_TILES = 256,
};

typedef struct {
    const char *name;
    int64_t size[SIDES];
    int64_t per_round;
    int round_side; // The side along which rounds follow each other.
    bool dense;     // The tile is one run in both arrays, so a round may end anywhere in it.
} tile_shape;

// Whether the sides up to `last` are one run in both arrays.
static bool is_dense(const scan_parameters *p, int last)
{
    int64_t run = 1;
    for (const scan_side *side = p->side; side <= &p->side[last]; run *= side++->length) {
        if (side->length > 1 && (side->stride[TARGET] != run || side->stride[SOURCE] != run))
            return false;
    }
    return true;
}

// As many pieces of `size` elements as fit in `room`, ending with a sector where that is possible.
static int64_t fit(int64_t size, int64_t room, const scan_problem *problem)
{
    const int64_t most = room / size, bytes = size * problem->result_width;
    const int64_t unit = SECTOR_BYTES / smaller(bytes & -bytes, SECTOR_BYTES);
    return most < unit ? most : most / unit * unit;
}

static tile_shape shape_tile(const scan_parameters *p, const scan_problem *problem,
                             kernel_sizes sizes)
{
    const int64_t group = sizes.group;
    const int64_t per_round = group * sizes.pack, volume = per_round * sizes.depth;
    const int64_t columns = p->side[INNER].length, length = p->side[ALONG].length;
    const int64_t strip = clamp(power_of_two_below(larger(volume / length, 1)),
                                smaller(sizes.side[TARGET], group), group);
    const int64_t width = columns < smaller(2 * strip, group) ? columns : strip;
    const bool whole_rows = width == columns;

    // One layer of lines fills half of the tile, or there is no other.
    if (2 * width * length > volume || p->side[OUTER].length == 1) {
        const char *name = columns == 1 ? "rows" : whole_rows ? "few columns" : "columns";
        if (whole_rows && is_dense(p, ALONG))
            return (tile_shape){
                name, {width, fit(width, volume, problem), 1}, per_round, ALONG, true};
        const int64_t rows = fit(width, per_round, problem);
        return (tile_shape){name, {width, rows * sizes.depth, 1}, width * rows, ALONG, false};
    }

    if (whole_rows && is_dense(p, OUTER)) {
        const int64_t layers = fit(width * length, volume, problem);
        return (tile_shape){"short lines", {width, length, layers}, per_round, OUTER, true};
    }
    const int64_t rows = smaller(length, fit(width, per_round, problem));
    const int64_t layers = fit(width * rows, per_round, problem);
    // A line that goes on into another tile needs a work-item to hold its carry.
    const int64_t most = rows < length ? group / width : INT64_MAX;
    return (tile_shape){"scattered lines",
                        {width, rows, smaller(layers * sizes.depth, most)},
                        width * rows * layers,
                        OUTER,
                        false};
}

// Whether each pack is contiguous and aligned in both arrays, and is inside a tile or outside it.
static bool moves_packs(const scan_parameters *p, const tile_shape *tile, int pack)
{
    const int last = tile->dense ? tile->round_side : p->side[INNER].length > 1 ? INNER : ALONG;
    int64_t run = 1, tile_run = 1,
            multiples = p->offset[TARGET] | p->offset[SOURCE] | tile->per_round;
    for (int side = 0; side < SIDES; side++) {
        if (side <= last) {
            run *= p->side[side].length;
            tile_run *= tile->size[side];
        } else if (p->side[side].length > 1) {
            multiples |= p->side[side].stride[TARGET] | p->side[side].stride[SOURCE];
        }
    }
    return is_dense(p, last) && (multiples | run | tile_run) % pack == 0 &&
           strides_align(p->axes, p->rest, TARGET, pack) &&
           strides_align(p->axes, p->rest, SOURCE, pack);
}

static int choose_kernel(const scan_parameters *p, const scan_problem *problem)
{
    const kernel_sizes sizes = size_kernel(problem->program, SCAN_TILED_PACKS, problem->traits);
    if (!sizes.pack) return SCAN_TILED;
    const tile_shape tile = shape_tile(p, problem, sizes);
    return moves_packs(p, &tile, sizes.pack) ? SCAN_TILED_PACKS : SCAN_TILED;
}

static void set_rounds(scan_parameters *p, const tile_shape *tile)
{
    const int64_t layer = tile->size[INNER] * (tile->round_side == OUTER ? tile->size[ALONG] : 1);
    p->per_round = (int32_t)tile->per_round;
    for (int column = TARGET; column <= SOURCE; column++) {
        const int64_t stride = p->side[tile->round_side].stride[column];
        p->round_stride[column] = tile->dense ? tile->per_round : tile->per_round / layer * stride;
    }
}

static void set_segments(scan_parameters *p, int64_t group)
{
    const int64_t rows = smaller(p->side[ALONG].tile.value, p->side[ALONG].length);
    const int64_t most = clamp(group / p->tile_lines, 1, divide_up(rows, MIN_SEGMENT));
    p->segment_length = (int32_t)divide_up(rows, most);
    p->segments = make_divisor(divide_up(rows, p->segment_length));
    p->layers = (int32_t)(group / (p->side[INNER].tile.value * p->segments.value));
}

static void plan_tiles(launch_plan *plan, const scan_problem *problem)
{
    scan_parameters *p = PARAMETERS(scan_parameters, plan);
    const device_traits *traits = problem->traits;
    plan->kernel = choose_kernel(p, problem);
    const kernel_sizes sizes = size_kernel(problem->program, plan->kernel, traits);
    const tile_shape tile = shape_tile(p, problem, sizes);
    const int64_t bundles = cut_tiles(p, tile.size[INNER], tile.size[ALONG], tile.size[OUTER]);
    set_rounds(p, &tile);
    set_segments(p, sizes.group);

    const int64_t units = traits->compute_units;
    const bool too_few = bundles < units * MIN_BUNDLES_PER_UNIT;
    const int64_t needed = p->side[ALONG].length / (tile.size[ALONG] * CHUNK_TILES);
    const int per_unit =
        tuned(&scan_tuning, SCAN_UNIT_CHUNKS, input_width(problem->program), traits);
    const int64_t chunks = too_few ? larger(units * per_unit / bundles, needed) : 1;
    p->jobs = bundles * cut_lines(p, chunks);
    plan->groups = p->jobs;
    plan->strategy = tile.name;
}

// Short lines need no tile if a wave's work-items are neighbours in memory, and gain nothing from
// one that they would leave nearly empty.
static bool suits_an_item_each(const scan_parameters *p, const scan_problem *problem, int group)
{
    const int64_t length = p->side[ALONG].length, columns = p->side[INNER].length;
    const int enough =
        tuned(&scan_tuning, SCAN_OWN_COLUMNS, input_width(problem->program), problem->traits);
    return length <= MAX_OWN_LINE &&
           (columns >= enough || columns * length * p->side[OUTER].length < group);
}

void plan_gpu_scan(launch_plan *plan, const scan_problem *problem)
{
    scan_parameters *p = PARAMETERS(scan_parameters, plan);
    choose_sides(p, problem, true, true);
    const int group = size_kernel(problem->program, SCAN_LINES, problem->traits).group;
    if (!suits_an_item_each(p, problem, group)) {
        plan_tiles(plan, problem);
        return;
    }
    choose_sides(p, problem, false, false);
    plan->strategy = "a lane each";
    plan->kernel = SCAN_LINES;
    plan->groups = divide_up(p->rest.count, group);
}
