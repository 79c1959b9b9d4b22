// The sizes of the copy's kernels.
#include "base/integers.h"
#include "families/copy/family.h"
#include "families/copy/tuning.h"

static kernel_sizes size_tile(int pack, int first_side, int width, const device_traits *traits)
{
    return (kernel_sizes){.pack = pack,
                          .side = {[SOURCE] = tuned(&copy_tuning, first_side, width, traits),
                                   [TARGET] = tuned(&copy_tuning, first_side + 1, width, traits)}};
}

// A work-item has 32 bytes in flight.
static kernel_sizes size_ragged_tile(int width)
{
    return (kernel_sizes){
        .pack = 4 / width, .depth = 2 * width, .side = {[SOURCE] = 128 / width, [TARGET] = 128}};
}

static kernel_sizes size_box(int pack, int width, const device_traits *traits)
{
    const int volume =
        tuned(&copy_tuning, COPY_BOX_BYTES, width, traits) * traits->group_size / width;
    return (kernel_sizes){.pack = pack, .depth = pack > 1 || width > 8 ? 4 : 8, .volume = volume};
}

static kernel_sizes size_on_gpu(signature id, int kernel, const device_traits *traits)
{
    const int width = input_width(id);
    const bool moves = id.width;
    switch (kernel) {
    case COPY_ROWS:
        return moves ? (kernel_sizes){.pack = VECTOR_BYTES / width} : NO_KERNEL;
    case COPY_TILED:
        return size_tile(1, COPY_ODD_TILE_READS, width, traits);
    case COPY_TILED_PACKS:
        return moves ? size_tile(tile_pack(width), COPY_TILE_READS, width, traits) : NO_KERNEL;
    case COPY_PACKED:
        return size_box(1, moves ? width : describe_type(id.target)->width, traits);
    case COPY_PACKED_PACKS:
        return moves && width < 4 ? size_box(4 / width, width, traits) : NO_KERNEL;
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

// The five lists of 16-byte places take as much local memory as a third stage.
static kernel_sizes size_stage(signature id, const device_traits *traits)
{
    const int width = id.width ? id.width : describe_type(id.target)->width;
    const int most = tuned(&copy_tuning, COPY_STAGE_KIB, width, traits) << 10;
    const int bytes = (int)smaller(traits->local_bytes / 1024 * 320, most);
    const int places = bytes / (5 * 16);
    return (kernel_sizes){.pack = 1, .side = {places, places}, .volume = bytes / width};
}

// The other half of local memory is for the cache lines that are carried from box to box.
static kernel_sizes size_strips(int width, const device_traits *traits)
{
    const int most = tuned(&copy_tuning, COPY_STRIP_KIB, width, traits) << 10;
    const int bytes = (int)smaller(traits->local_bytes / 2, most);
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
    sizes.group = kernel == COPY_ROWS || kernel == COPY_CHANNELS
                      ? tuned(&copy_tuning, COPY_ROW_GROUP, input_width(id), traits)
                      : traits->group_size;
    return sizes;
}
