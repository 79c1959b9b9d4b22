// The sizes of the CPU-shaped kernels.
#include "source/kernels.h"

#include "base/integers.h"
#include "base/operators.h"
#include "base/types.h"
#include "cl/parameters.h"

// A copy's two stages, and the boxes being fetched, stay in the second-level cache.
enum { MAX_STAGE_BYTES = 80 << 10 };

// So does the one stage of a copy by strips.
enum { STRIP_STAGE_BYTES = 256 << 10 };

// The totals of a reduction's lanes stay in the first-level cache.
enum { LANE_BYTES = 16384 };

// So does a scan's tile, with two carries for each line.
enum { SCAN_TILE_BYTES = 4096 };

static const kernel_sizes absent = {0};

// A turn has two stages, each a tile with one more line in every row.
static kernel_sizes size_turn(int width, const device_traits *traits)
{
    const int64_t bytes = smaller(traits->local_bytes, 160 << 10);
    int side = 256;
    while (INT64_C(2) * side * (side * width + LINE_BYTES) > bytes)
        side /= 2;
    return (kernel_sizes){.pack = 1, .side = {side, side}};
}

// The five lists of 16-byte places take as much local memory as a third stage.
static kernel_sizes size_stage(signature id, const device_traits *traits)
{
    const int bytes = (int)smaller(traits->local_bytes / 1024 * 320, MAX_STAGE_BYTES);
    const int width = id.width ? id.width : describe_type(id.target)->width;
    const int places = bytes / (5 * 16);
    return (kernel_sizes){.pack = 1, .side = {places, places}, .volume = bytes / width};
}

// The other half of local memory is for the lines that are carried from box to box.
static kernel_sizes size_strips(int width, const device_traits *traits)
{
    const int bytes = (int)smaller(traits->local_bytes / 2, STRIP_STAGE_BYTES);
    return (kernel_sizes){.pack = 1, .volume = bytes / width};
}

static int count_lanes(signature id)
{
    return (int)power_of_two_below(LANE_BYTES / larger(state_bytes(id.operation, id.type), 4));
}

// A block of every operand stays in the first-level cache. Along a row it is only `pack` elements,
// so that reading, computing and writing overlap.
static kernel_sizes size_map(signature id)
{
    enum { BLOCK_BYTES = 16384, RUN_BYTES = 1024 };
    const map_widths widths = measure_map(id);
    const int volume = (int)power_of_two_below(BLOCK_BYTES / widths.total);
    return (kernel_sizes){.pack = (int)smaller(RUN_BYTES / widths.widest, volume),
                          .volume = volume};
}

kernel_sizes size_cpu_kernel(signature id, int kernel, const device_traits *traits)
{
    switch ((program_family)id.family) {
    case FAMILY_COPY:
    case FAMILY_CAST:
        if (kernel == COPY_STAGED) return size_stage(id, traits);
        if (kernel == COPY_STRIPS && id.width) return size_strips(id.width, traits);
        return kernel == COPY_ROWS ? (kernel_sizes){.pack = 1} : absent;
    case FAMILY_REVERSE:
        return kernel == REVERSE_ELEMENTS ? (kernel_sizes){.pack = 1} : absent;
    case FAMILY_TURN:
        return kernel == TURN_ELEMENTS ? size_turn(id.width, traits) : absent;
    case FAMILY_REDUCE:
    case FAMILY_MAP_REDUCE:
    case FAMILY_SEARCH:
        if (kernel != REDUCE_ALONG && kernel != REDUCE_MERGE) return absent;
        return (kernel_sizes){.pack = 1, .depth = 8, .volume = count_lanes(id)};
    case FAMILY_SCAN:
        if (kernel != SCAN_TILED) return absent;
        return (kernel_sizes){.pack = 1,
                              .volume = SCAN_TILE_BYTES / state_bytes(id.operation, id.type)};
    case FAMILY_MAP:
        return kernel == MAP_ROWS ? size_map(id) : absent;
    default:
        return absent;
    }
}
