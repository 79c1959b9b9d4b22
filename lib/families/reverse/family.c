#include "families/reverse/family.h"

#include "base/integers.h"
#include "cl/common/parameters.h"
#include "families/reverse/tuning.h"
#include "program/files.h"

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU)
        return kernel == REVERSE_ELEMENTS ? (kernel_sizes){.pack = 1} : NO_KERNEL;
    const int per_vector = VECTOR_BYTES / id.width;
    const int group = tuned(&reverse_tuning, REVERSE_GROUP, id.width, traits);
    if (kernel == REVERSE_ELEMENTS)
        return (kernel_sizes){1, group, .depth = (int)smaller(per_vector, 8)};
    if (kernel == REVERSE_PACKS) {
        const int depth = tuned(&reverse_tuning, REVERSE_DEPTH, id.width, traits);
        return per_vector > 1 ? (kernel_sizes){per_vector, group, .depth = depth} : NO_KERNEL;
    }
    // Wider elements are as fast one at a time.
    return id.width < 8 ? (kernel_sizes){.pack = per_vector, .group = group} : NO_KERNEL;
}

static const family_files files = {
    .buffers = 1,
    .parameter_bytes = sizeof(flat_parameters),
    .write_types = write_move_types,
    .write_settings = define_pack_bytes,
    .on[SHAPE_GPU] =
        {
            "common/vector_gpu.cl",
            {
                [REVERSE_ELEMENTS] = {"reverse_elements", .files = "reverse/reverse_gpu.cl"},
                [REVERSE_ROWS] = {"reverse_ragged_rows", .files = "reverse/rows_gpu.cl"},
                [REVERSE_PACKS] = {"reverse_packs", .files = "reverse/reverse_gpu.cl"},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl common/run_cpu.cl",
            {[REVERSE_ELEMENTS] = {"reverse_rows", .files = "reverse/reverse_cpu.cl"}},
        },
};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++)
        add_row("reverse", "reverse", type, reverse_signature(type));
}

void list_in_place_needs(signature id, signature_list *needed)
{
    need(needed, (signature){&copy_family, .width = id.width});
}

const program_family reverse_family = {
    .name = "reverse",
    .list_rows = list_rows,
    .spell = spell_by_width,
    .list_needed = list_in_place_needs,
    .size_kernel = size,
    .tuning = &reverse_tuning,
    FROM_FILES(&files),
};
