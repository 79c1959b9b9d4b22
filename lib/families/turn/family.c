#include "families/turn/family.h"

#include "base/integers.h"
#include "families/reverse/family.h"
#include "program/files.h"

// The volume is the most blocks, or else packs, in a tile.
static kernel_sizes size_on_gpu(signature id, int kernel, const device_traits *traits)
{
    static const int block_sides[] = {[1] = 8, [2] = 4, [4] = 4, [8] = 2, [16] = 0};
    const int group = traits->group_size;
    if (kernel == TURN_BLOCKS) return (kernel_sizes){block_sides[id.width], group, .volume = group};
    if (kernel == TURN_SWEEP) {
        const int side = id.width <= 4 && group >= 256 ? 64 : 32;
        return (kernel_sizes){1, group, .side = {side, side}};
    }
    if (kernel == TURN_ELEMENTS) {
        const int depth = (int)smaller(VECTOR_BYTES / id.width, 4);
        return (kernel_sizes){1, group, depth, .volume = depth * group};
    }
    // Narrow elements are gathered one by one, so a longer pack would gain little, and suit fewer
    // sides.
    if (id.width < 4) return (kernel_sizes){4 / id.width, group, 2, .volume = 2 * group};
    return id.width < VECTOR_BYTES
               ? (kernel_sizes){VECTOR_BYTES / id.width, group, 1, .volume = group}
               : NO_KERNEL;
}

// A turn has two stages, each a tile with one more cache line in every row.
static kernel_sizes size_on_cpu(int width, const device_traits *traits)
{
    const int64_t bytes = smaller(traits->local_bytes, 160 << 10);
    int side = 256;
    while (INT64_C(2) * side * (side * width + LINE_BYTES) > bytes)
        side /= 2;
    return (kernel_sizes){.pack = 1, .side = {side, side}};
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (traits->shape == SHAPE_GPU) return size_on_gpu(id, kernel, traits);
    return kernel == TURN_ELEMENTS ? size_on_cpu(id.width, traits) : NO_KERNEL;
}

static const family_files files = {
    .buffers = 1,
    .parameters = "turn/parameters.h",
    .parameter_bytes = sizeof(turn_parameters),
    .write_types = write_move_types,
    .write_settings = define_pack_bytes,
    .on[SHAPE_GPU] =
        {
            "turn/turn.cl turn/tile_gpu.cl",
            {
                [TURN_ELEMENTS] = {"turn_elements", "turn/orbit_gpu.cl", sizeof(orbit_parameters)},
                [TURN_PACKS] = {"turn_packs", "turn/orbit_gpu.cl", sizeof(orbit_parameters)},
                [TURN_SWEEP] = {"turn_sweep", "turn/sweep_gpu.cl", sizeof(orbit_parameters)},
                [TURN_BLOCKS] = {"turn_blocks", .files = "turn/blocks_gpu.cl"},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl common/run_cpu.cl common/square_cpu.cl turn/turn.cl",
            {[TURN_ELEMENTS] = {"turn_tiles", .files = "turn/turn_cpu.cl"}},
        },
};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++)
        add_row("turn", "turn", type, turn_signature(type));
}

const program_family turn_family = {
    .name = "turn",
    .list_rows = list_rows,
    .spell = spell_by_width,
    .list_needed = list_in_place_needs,
    .size_kernel = size,
    FROM_FILES(&files),
};
