// The sizes of the GPU-shaped kernels.
#include "source/kernels.h"

#include "base/integers.h"
#include "base/operators.h"
#include "base/types.h"
#include "source/definition.h"

typedef struct {
    int pack, read_side, write_side;
} tile;

// What suits each element width. A tile or box takes at most 24 KiB of the 32 KiB of local memory
// that OpenCL promises.
static const struct {
    tile elements, packs;
    int box_pack, box_depth;
} by_width[] = {
    [1] = {.elements = {1, 64, 64}, .packs = {8, 128, 128}, .box_pack = 4, .box_depth = 8},
    [2] = {.elements = {1, 64, 64}, .packs = {4, 64, 128}, .box_pack = 2, .box_depth = 8},
    [4] = {.elements = {1, 64, 64}, .packs = {4, 64, 64}, .box_depth = 8},
    [8] = {.elements = {1, 32, 64}, .packs = {2, 32, 64}, .box_depth = 8},
    [16] = {.elements = {1, 32, 32}, .box_depth = 4},
};

enum { BOX_BYTES_PER_LANE = 64 };

static const kernel_sizes absent = {0};

static kernel_sizes size_tile(tile size)
{
    return (kernel_sizes){.pack = size.pack,
                          .side = {[SOURCE] = size.read_side, [TARGET] = size.write_side}};
}

static kernel_sizes size_box(int pack, int width, const device_traits *traits)
{
    const int volume = BOX_BYTES_PER_LANE * traits->group_size / width;
    return (kernel_sizes){
        .pack = pack, .depth = pack > 1 ? 4 : by_width[width].box_depth, .volume = volume};
}

static kernel_sizes size_copy(signature id, int kernel, const device_traits *traits)
{
    const int width = input_width(id);
    const bool moves = id.family == FAMILY_COPY;
    switch (kernel) {
    case COPY_ROWS:
        return moves ? (kernel_sizes){.pack = VECTOR_BYTES / width} : absent;
    case COPY_TILED:
        return size_tile(by_width[width].elements);
    case COPY_TILED_PACKS:
        return moves ? size_tile(by_width[width].packs) : absent;
    case COPY_PACKED:
        return size_box(1, moves ? width : describe_type(id.target)->width, traits);
    case COPY_PACKED_PACKS:
        return moves ? size_box(by_width[width].box_pack, width, traits) : absent;
    case COPY_PLANES:
        return moves && width < 4 ? (kernel_sizes){.pack = VECTOR_BYTES / width} : absent;
    case COPY_GENERAL:
        return (kernel_sizes){.pack = 1, .depth = width < 4 ? 8 : 4};
    default:
        return absent;
    }
}

static kernel_sizes size_reverse(signature id, int kernel)
{
    const int per_vector = VECTOR_BYTES / id.width;
    if (kernel == REVERSE_ELEMENTS)
        return (kernel_sizes){.pack = 1, .depth = (int)smaller(per_vector, 8)};
    // Wider elements are as fast one at a time.
    if (kernel == REVERSE_ROWS && id.width < 4) return (kernel_sizes){.pack = per_vector};
    if (kernel == REVERSE_PACKS && per_vector > 1)
        return (kernel_sizes){.pack = per_vector, .depth = 1};
    return absent;
}

// A turn's volume counts blocks of pack x pack elements. A work-item holds three sets of its own.
static kernel_sizes size_turn(signature id, int kernel, const device_traits *traits)
{
    static const int packs[] = {[1] = 8, [2] = 4, [4] = 4, [8] = 2, [16] = 0};
    const int pack = kernel == TURN_PACKS ? packs[id.width] : 1;
    const int depth = kernel == TURN_PACKS ? 1 : 4;
    if (kernel > TURN_PACKS) return absent;
    return (kernel_sizes){.pack = pack, .depth = depth, .volume = depth * traits->group_size};
}

static kernel_sizes size_reduce(signature id, int kernel)
{
    const int per_vector = VECTOR_BYTES / input_width(id);
    const int outputs = (int)clamp(per_vector, 2, 4);
    switch (kernel) {
    case REDUCE_ALONG:
        return (kernel_sizes){.pack = 1, .depth = 2 * outputs, .outputs = 1};
    case REDUCE_ALONG_PACKS:
        if (per_vector == 1) return absent;
        return (kernel_sizes){.pack = per_vector, .depth = per_vector > 4 ? 2 : 4, .outputs = 1};
    case REDUCE_ACROSS:
        return (kernel_sizes){.pack = 1, .depth = 4, .outputs = outputs};
    case REDUCE_ACROSS_PACKS:
        if (per_vector == 1) return absent;
        return (kernel_sizes){.pack = outputs, .depth = 4, .outputs = outputs};
    case REDUCE_SHORT:
        return (kernel_sizes){.pack = 1, .depth = 16, .outputs = outputs};
    case REDUCE_MERGE:
        return (kernel_sizes){.pack = 1, .depth = 16, .outputs = 1};
    default:
        return absent;
    }
}

// The loads of many inputs need no depth to keep memory busy, and take many registers.
static kernel_sizes size_map_reduce(signature id, int kernel)
{
    kernel_sizes sizes = size_reduce(id, kernel);
    const input_widths widths = measure_inputs(id);
    const int64_t pairs = power_of_two_above(divide_up(widths.total, INT64_C(2) * widths.widest));
    if (kernel != REDUCE_MERGE) sizes.depth = (int)larger(sizes.depth / pairs, 1);
    return sizes;
}

enum {
    SCAN_LANE_ELEMENTS = 16, // A lane's share of a tile,
    SCAN_LANE_BYTES = 64,    // unless their states would take more local memory than this.
    SCAN_STRIP_BYTES = 128,  // The narrowest strip of columns.
    SCAN_SCALAR_LOADS = 8,   // Each needs a register for its place in the tile as well.
};

static kernel_sizes size_scan(signature id, int kernel)
{
    const int bytes = state_bytes(id.operation, id.type);
    const int elements = (int)smaller(SCAN_LANE_ELEMENTS, SCAN_LANE_BYTES / bytes);
    const int pack = (int)smaller(VECTOR_BYTES / bytes, 4);
    const int strip = SCAN_STRIP_BYTES / describe_type(result_type(id.operation, id.type))->width;
    switch (kernel) {
    case SCAN_TILED:
        return (kernel_sizes){
            .pack = 1, .depth = (int)smaller(elements, SCAN_SCALAR_LOADS), .side[TARGET] = strip};
    case SCAN_TILED_PACKS:
        if (pack == 1) return absent;
        return (kernel_sizes){.pack = pack, .depth = elements / pack, .side[TARGET] = strip};
    case SCAN_LINES:
        return (kernel_sizes){.pack = 1, .depth = elements / 2};
    default:
        return absent;
    }
}

// A work-item takes `depth` packs. Lanes of a tile lie in a rectangle, `side` of them each way.
static kernel_sizes size_map(signature id, int kernel, const device_traits *traits)
{
    enum { REGISTER_BYTES = 384 };
    if (kernel == MAP_LINE) return (kernel_sizes){.pack = 1, .depth = 1};
    const map_widths widths = measure_map(id);
    int pack = VECTOR_BYTES / widths.widest;
    if (kernel == MAP_ROWS) return (kernel_sizes){.pack = pack, .depth = 1};
    if (kernel != MAP_TILES) return absent;

    while (pack > 4 || (pack > 1 && pack * pack * widths.total > REGISTER_BYTES))
        pack /= 2;
    const int across = traits->group_size > 64 ? 16 : 8;
    return (kernel_sizes){
        .pack = pack, .depth = pack, .side = {across, traits->group_size / across}};
}

static kernel_sizes size_for_family(signature id, int kernel, const device_traits *traits)
{
    switch ((program_family)id.family) {
    case FAMILY_COPY:
    case FAMILY_CAST:
        return size_copy(id, kernel, traits);
    case FAMILY_REVERSE:
        return size_reverse(id, kernel);
    case FAMILY_TURN:
        return size_turn(id, kernel, traits);
    case FAMILY_REDUCE:
        return size_reduce(id, kernel);
    case FAMILY_SCAN:
        return size_scan(id, kernel);
    case FAMILY_MAP:
        return size_map(id, kernel, traits);
    case FAMILY_MAP_REDUCE:
    case FAMILY_SEARCH:
        return size_map_reduce(id, kernel);
    default:
        return absent;
    }
}

// A small group frees its place sooner and waits for fewer at a barrier. A large one spreads the
// cost of setting up a tile.
static int preferred_group(signature id, int kernel)
{
    if (id.family == FAMILY_REDUCE || (id.kernel && reduces(id.kernel)))
        return kernel == REDUCE_MERGE ? 256 : 128; // A merge has few groups.
    if (id.family == FAMILY_SCAN || id.family == FAMILY_REVERSE) return 128;
    if (id.family == FAMILY_MAP && kernel != MAP_TILES) return 128;
    return id.family == FAMILY_COPY && (kernel == COPY_ROWS || kernel == COPY_PLANES) ? 128 : 256;
}

kernel_sizes size_gpu_kernel(signature id, int kernel, const device_traits *traits)
{
    device_traits limited = *traits;
    limited.group_size = (int)smaller(traits->group_size, preferred_group(id, kernel));
    kernel_sizes sizes = size_for_family(id, kernel, &limited);
    sizes.group = limited.group_size;
    return sizes;
}
