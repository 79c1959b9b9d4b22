#include "families/turn/family.h"

#include "base/integers.h"
#include "families/reverse/family.h"
#include "program/files.h"

// A turn's volume counts blocks of pack x pack elements. A work-item holds three sets of its own.
static kernel_sizes size_on_gpu(signature id, int kernel, const device_traits *traits)
{
    static const int packs[] = {[1] = 8, [2] = 4, [4] = 4, [8] = 2, [16] = 0};
    const int pack = kernel == TURN_PACKS ? packs[id.width] : 1;
    const int depth = kernel == TURN_PACKS ? 1 : 4;
    return (kernel_sizes){pack, traits->group_size, depth, .volume = depth * traits->group_size};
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
            "turn/turn.cl turn/held_gpu.cl",
            {
                [TURN_ELEMENTS] = {"turn_elements", .files = "turn/turn_gpu.cl"},
                [TURN_PACKS] = {"turn_packs", .files = "turn/turn_gpu.cl"},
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
