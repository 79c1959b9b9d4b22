// The sizes of the copy's kernels.
#include "base/integers.h"
#include "families/copy/family.h"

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

enum { BOX_BYTES_PER_ITEM = 64 };

static kernel_sizes size_tile(tile size)
{
    return (kernel_sizes){.pack = size.pack,
                          .side = {[SOURCE] = size.read_side, [TARGET] = size.write_side}};
}

// A work-item has 32 bytes in flight.
static kernel_sizes size_ragged_tile(int width)
{
    kernel_sizes sizes = size_tile((tile){4 / width, 128 / width, 128});
    sizes.depth = 2 * width;
    return sizes;
}

static kernel_sizes size_box(int pack, int width, const device_traits *traits)
{
    const int volume = BOX_BYTES_PER_ITEM * traits->group_size / width;
    return (kernel_sizes){
        .pack = pack, .depth = pack > 1 ? 4 : by_width[width].box_depth, .volume = volume};
}

static kernel_sizes size_on_gpu(signature id, int kernel, const device_traits *traits)
{
    const int width = input_width(id);
    const bool moves = id.width;
    switch (kernel) {
    case COPY_ROWS:
        return moves ? (kernel_sizes){.pack = VECTOR_BYTES / width} : NO_KERNEL;
    case COPY_TILED:
        return size_tile(by_width[width].elements);
    case COPY_TILED_PACKS:
        return moves ? size_tile(by_width[width].packs) : NO_KERNEL;
    case COPY_PACKED:
        return size_box(1, moves ? width : describe_type(id.target)->width, traits);
    case COPY_PACKED_PACKS:
        return moves ? size_box(by_width[width].box_pack, width, traits) : NO_KERNEL;
    case COPY_CHANNELS:
        return moves && width < 4 ? (kernel_sizes){.pack = VECTOR_BYTES / width} : NO_KERNEL;
    case COPY_RAGGED:
        return moves && width < 4 ? size_ragged_tile(width) : NO_KERNEL;
    case COPY_GENERAL:
        return (kernel_sizes){.pack = 1, .depth = width < 4 ? 8 : 4};
    default:
        return NO_KERNEL;
    }
}

// A copy's two stages, and the boxes being fetched, stay in the second-level cache.
enum { MAX_STAGE_BYTES = 80 << 10 };

// So does the one stage of a copy by strips.
enum { STRIP_STAGE_BYTES = 256 << 10 };

// The five lists of 16-byte places take as much local memory as a third stage.
static kernel_sizes size_stage(signature id, const device_traits *traits)
{
    const int bytes = (int)smaller(traits->local_bytes / 1024 * 320, MAX_STAGE_BYTES);
    const int width = id.width ? id.width : describe_type(id.target)->width;
    const int places = bytes / (5 * 16);
    return (kernel_sizes){.pack = 1, .side = {places, places}, .volume = bytes / width};
}

// The other half of local memory is for the cache lines that are carried from box to box.
static kernel_sizes size_strips(int width, const device_traits *traits)
{
    const int bytes = (int)smaller(traits->local_bytes / 2, STRIP_STAGE_BYTES);
    return (kernel_sizes){.pack = 1, .volume = bytes / width};
}

kernel_sizes size_copy(signature id, int kernel, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU) {
        if (kernel == COPY_STAGED) return size_stage(id, traits);
        if (kernel == COPY_STRIPS) return id.width ? size_strips(id.width, traits) : NO_KERNEL;
        return (kernel_sizes){.pack = 1};
    }
    kernel_sizes sizes = size_on_gpu(id, kernel, traits);
    sizes.group =
        kernel == COPY_ROWS || kernel == COPY_CHANNELS ? small_group(traits) : traits->group_size;
    return sizes;
}
