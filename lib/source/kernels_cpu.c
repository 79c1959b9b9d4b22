// The sizes of the CPU-shaped kernels.
#include "source/kernels.h"

#include "base/integers.h"
#include "base/operators.h"
#include "cl/parameters.h"

// A tile's sides, for each element width.
static const struct {
    int read, write;
} sides[] = {
    [1] = {1024, 256}, [2] = {1024, 128}, [4] = {1024, 64}, [8] = {512, 64}, [16] = {256, 64},
};

// The totals of a reduction's lanes stay in the first-level cache.
enum { LANE_BYTES = 8192 };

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

kernel_sizes size_cpu_kernel(signature id, int kernel, const device_traits *traits)
{
    const int width = input_width(id);
    switch ((program_family)id.family) {
    case FAMILY_COPY:
    case FAMILY_CAST:
        if (kernel != COPY_ROWS && kernel != COPY_TILED) return absent;
        return (kernel_sizes){
            .pack = 1, .side = {[SOURCE] = sides[width].read, [TARGET] = sides[width].write}};
    case FAMILY_REVERSE:
        return kernel == REVERSE_ELEMENTS ? (kernel_sizes){.pack = 1} : absent;
    case FAMILY_TURN:
        return kernel == TURN_ELEMENTS ? size_turn(width, traits) : absent;
    case FAMILY_REDUCE:
        if (kernel != REDUCE_ALONG && kernel != REDUCE_MERGE) return absent;
        return (kernel_sizes){
            .pack = 1, .depth = 8, .volume = LANE_BYTES / state_bytes(id.operation, id.type)};
    case FAMILY_SCAN:
        if (kernel != SCAN_TILED) return absent;
        return (kernel_sizes){
            .pack = 1, .depth = 8, .volume = SCAN_TILE_BYTES / state_bytes(id.operation, id.type)};
    }
    return absent;
}
