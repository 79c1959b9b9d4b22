#include "families/mask/family.h"

#include "base/integers.h"
#include "families/copy/family.h"
#include "program/files.h"

#include <stdio.h>

static kernel_sizes size_on_gpu(int width, int kernel, const device_traits *traits)
{
    const int per_vector = VECTOR_BYTES / width, group = small_group(traits);
    switch (kernel) {
    case MASK_MARK:
    case MASK_ADD_COUNTS:
        return (kernel_sizes){(int)larger(per_vector, 8), traits->group_size,
                              .depth = (int)clamp(16 / width, 1, 4)};
    case MASK_LIST:
        return (kernel_sizes){1, .group = group};
    case MASK_MOVE_ELEMENTS:
        return (kernel_sizes){1, group, .depth = 4};
    case MASK_MOVE_PACKS:
        return per_vector > 1 ? (kernel_sizes){per_vector, group, .depth = 2} : NO_KERNEL;
    default:
        return (kernel_sizes){per_vector, group, .depth = width == 1 ? 2 : 4};
    }
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if ((kernel >= MASK_MOVE_ELEMENTS) != (id.operation == MASK_MOVES)) return NO_KERNEL;
    if (traits->shape == SHAPE_CPU) return (kernel_sizes){.pack = 1};
    return size_on_gpu(id.width, kernel, traits);
}

static const family_files files = {
    .buffers = 4,
    .parameter_bytes = sizeof(move_parameters),
    .parameters = "mask/parameters.h",
    .write_types = write_move_types,
    .write_settings = define_pack_bytes,
    .on[SHAPE_GPU] =
        {
            "common/vector_gpu.cl mask/marks.cl mask/scalar.cl",
            {
                [MASK_MARK] = {"mask_mark", "mask/nonzero.cl mask/mark_gpu.cl",
                               sizeof(mark_parameters)},
                [MASK_ADD_COUNTS] = {"mask_add_counts", NULL, sizeof(mark_parameters)},
                [MASK_LIST] = {"mask_list", "mask/list_gpu.cl", sizeof(list_parameters)},
                [MASK_MOVE_ELEMENTS] = {"mask_move_elements", .files = "mask/move_gpu.cl"},
                [MASK_MOVE_PACKS] = {"mask_move_packs", .files = "mask/move_gpu.cl"},
                [MASK_TAKE_RUN] = {"mask_take_run", .files = "mask/run_gpu.cl"},
                [MASK_PUT_RUN] = {.name = "mask_put_run"},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl mask/marks.cl mask/scalar.cl",
            {
                [MASK_MARK] = {"mask_mark", "mask/nonzero.cl mask/mark_cpu.cl",
                               sizeof(mark_parameters)},
                [MASK_ADD_COUNTS] = {"mask_add_counts", NULL, sizeof(mark_parameters)},
                [MASK_LIST] = {"mask_list", NULL, sizeof(list_parameters)},
                [MASK_MOVE_ELEMENTS] = {"mask_move", .files = "mask/move_cpu.cl"},
            },
        },
};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        add_row("mask", "take_mask", type, mask_signature(MASK_MOVES, type));
        add_row("mask", "put_mask", type, mask_signature(MASK_MOVES, type));
        add_row("mask", "nonzero", type, mask_signature(MASK_MARKS, type));
        add_row("mask", "argwhere", type, mask_signature(MASK_MARKS, type));
    }
}

static signature_name spell(signature id)
{
    signature_name name;
    snprintf(name.text, sizeof name.text, "mask.%s.w%d",
             id.operation == MASK_MARKS ? "marks" : "moves", id.width);
    return name;
}

static void list_needs(signature id, signature_list *needed)
{
    need(needed, (signature){&copy_family, .width = id.width});
    if (id.operation == MASK_MARKS) {
        need_copies(needed, NDCL_I64); // For the transfers of indices.
    } else {
        need(needed, mask_signature(MASK_MARKS, NDCL_BOOL));
        need_copies(needed, NDCL_BOOL);
    }
}

const program_family mask_family = {
    .name = "mask",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .size_kernel = size,
    FROM_FILES(&files),
};
