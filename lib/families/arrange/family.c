#include "families/arrange/family.h"

#include "families/index/gather.h"
#include "families/scan/family.h"
#include "program/files.h"

enum {
    // With its padding, a tile of 64 by 64 words fits, and so do 128 by 128 bytes.
    GPU_TILE_BYTES = 17 << 10,
    // A CPU's tile and its source stay in the second-level cache.
    CPU_TILE_BYTES = 160 << 10,
};

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (kernel != id.operation) return NO_KERNEL;
    if (traits->shape == SHAPE_CPU)
        return (kernel_sizes){.pack = 1, .group = 1, .volume = CPU_TILE_BYTES / id.width};
    if (kernel == ARRANGE_ORIENT)
        return (kernel_sizes){.pack = 1,
                              .group = small_group(traits),
                              .depth = id.width > 4 ? 4 : 16,
                              .volume = GPU_TILE_BYTES / id.width};
    return (kernel_sizes){
        .pack = VECTOR_BYTES / id.width, .group = small_group(traits), .depth = 2};
}

#define GPU_ROWS(file) "common/vector_gpu.cl arrange/row.cl arrange/" file " arrange/rows_gpu.cl"
#define CPU_ROWS(file) "arrange/row.cl arrange/" file " arrange/rows_cpu.cl"

static const family_files files = {
    .buffers = 2,
    .parameters = "arrange/parameters.h",
    .write_types = write_move_types,
    .on[SHAPE_GPU] =
        {
            "",
            {
                [ARRANGE_PAD] = {"arrange_pad", GPU_ROWS("pad.cl"), sizeof(pad_parameters)},
                [ARRANGE_TRIANGLE] = {"arrange_triangle", GPU_ROWS("triangle.cl"),
                                      sizeof(triangle_parameters)},
                [ARRANGE_ORIENT] = {"arrange_orient", "arrange/orient.cl arrange/orient_gpu.cl",
                                    sizeof(orient_parameters)},
                [ARRANGE_REPEAT] = {"arrange_repeat", "arrange/repeat.cl",
                                    sizeof(repeat_parameters)},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl common/run_cpu.cl arrange/short_cpu.cl",
            {
                [ARRANGE_PAD] = {"arrange_pad", CPU_ROWS("pad.cl"), sizeof(pad_parameters)},
                [ARRANGE_TRIANGLE] = {"arrange_triangle", CPU_ROWS("triangle.cl"),
                                      sizeof(triangle_parameters)},
                [ARRANGE_ORIENT] = {"arrange_orient",
                                    "common/square_cpu.cl arrange/orient.cl arrange/orient_cpu.cl",
                                    sizeof(orient_parameters)},
                [ARRANGE_REPEAT] = {"arrange_repeat", "arrange/repeat.cl",
                                    sizeof(repeat_parameters)},
            },
        },
};

// Only one kernel takes the turns and the flips.
static kernel_list list_with_choices(signature id, const device_traits *traits)
{
    kernel_list list = list_kernels_in_files(id, traits);
    if (id.operation == ARRANGE_ORIENT) list.kernel[ARRANGE_ORIENT].buffers = BATCH_COLUMNS;
    return list;
}

static const char *const words[] = {[ARRANGE_PAD] = "pad",
                                    [ARRANGE_TRIANGLE] = "triangle",
                                    [ARRANGE_ORIENT] = "orient",
                                    [ARRANGE_REPEAT] = "repeat"};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        add_row("arrange", "stack", type, copy_signature(type, type));
        add_row("arrange", "tile", type, copy_signature(type, type));
        add_row("arrange", "pad", type, arrange_signature(ARRANGE_PAD, type));
        add_row("arrange", "tril", type, arrange_signature(ARRANGE_TRIANGLE, type));
        add_row("arrange", "triu", type, arrange_signature(ARRANGE_TRIANGLE, type));
        add_row("arrange", "orient_each", type, arrange_signature(ARRANGE_ORIENT, type));
        add_row("arrange", "repeat", type, arrange_signature(ARRANGE_REPEAT, type));
    }
}

static signature_name spell(signature id)
{
    signature_name name;
    snprintf(name.text, sizeof name.text, "arrange.%s.w%d", words[id.operation], id.width);
    return name;
}

static void list_needs(signature id, signature_list *needed)
{
    need(needed, (signature){&copy_family, .width = id.width});
    if (id.operation != ARRANGE_REPEAT) return;

    static const int by_width[] = {
        [1] = NDCL_U8, [2] = NDCL_U16, [4] = NDCL_U32, [8] = NDCL_U64, [16] = NDCL_C128};
    need_gather(needed, by_width[id.width]);
    need_copies(needed, NDCL_I64);
    need(needed, reduce_signature(NDCL_MAX, NDCL_U64));
    need(needed, scan_signature(NDCL_SUM, NDCL_I64));
}

const program_family arrange_family = {
    .name = "arrange",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .size_kernel = size,
    .files = &files,
    .list_kernels = list_with_choices,
    .assemble = assemble_from_files,
};
