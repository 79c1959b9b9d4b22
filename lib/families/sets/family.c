#include "families/sets/family.h"

#include "families/copy/family.h"
#include "families/mask/family.h"
#include "families/sort/sort.h"
#include "program/files.h"

#include <stdio.h>

static const char *const names[SETS_OPERATIONS] = {"unique", "searchsorted", "isin"};

// Local memory for the top of a tree. More would gain little, and shrink the cache that holds the
// next level.
enum { NEAR_BYTES = 8 << 10 };

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if ((kernel < SETS_MAKE_TREE) != (id.operation == SETS_UNIQUE)) return NO_KERNEL;
    if (traits->shape == SHAPE_CPU) return (kernel_sizes){.pack = 1, .group = 1, .depth = 128};
    if (kernel != SETS_SEARCH) return (kernel_sizes){1, small_group(traits), .depth = 4};
    return (kernel_sizes){1, traits->group_size, .depth = id.width < 16 ? 4 : 2,
                          .volume = NEAR_BYTES / (NODE_KEYS * id.width)};
}

static void write_types(FILE *out, signature id)
{
    define_number(out, "WIDTH", id.width);
    define_number(out, "TESTS_MEMBER", id.operation == SETS_ISIN);
}

static const family_files files = {
    .buffers = 6,
    .parameter_bytes = sizeof(unique_parameters),
    .parameters = "sort/order.h mask/parameters.h sets/parameters.h",
    .write_types = write_types,
    .on[SHAPE_GPU] =
        {
            "sort/keys.cl sets/nan.cl sets/each_gpu.cl",
            {
                [SETS_FIND_HEADS] = {"sets_find_heads", .files = "mask/marks.cl sets/unique.cl"},
                [SETS_COLLECT] = {.name = "sets_collect"},
                [SETS_INVERT] = {.name = "sets_invert"},
                [SETS_MAKE_TREE] = {"sets_make_tree", "sets/tree.cl", sizeof(search_parameters)},
                [SETS_SEARCH] = {"sets_search", "sets/search.cl sets/search_gpu.cl",
                                 sizeof(search_parameters)},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl sort/keys.cl sets/nan.cl sets/each_cpu.cl",
            {
                [SETS_FIND_HEADS] = {"sets_find_heads", .files = "mask/marks.cl sets/unique.cl"},
                [SETS_COLLECT] = {.name = "sets_collect"},
                [SETS_INVERT] = {.name = "sets_invert"},
                [SETS_MAKE_TREE] = {"sets_make_tree", "sets/tree.cl", sizeof(search_parameters)},
                [SETS_SEARCH] = {"sets_search", "sets/search.cl sets/search_cpu.cl",
                                 sizeof(search_parameters)},
            },
        },
};

static void list_rows(void)
{
    for (sets_operation operation = 0; operation < SETS_OPERATIONS; operation++) {
        for (int type = FIRST_TYPE; type <= LAST_TYPE; type++)
            add_row("sets", names[operation], type, sets_signature(operation, type));
    }
}

static signature_name spell(signature id)
{
    signature_name name;
    snprintf(name.text, sizeof name.text, "sets.%s.w%d", names[id.operation], id.width);
    return name;
}

static void list_needs(signature id, signature_list *needed)
{
    need(needed, (signature){&copy_family, .width = id.width});
    need_copies(needed, id.operation == SETS_ISIN ? NDCL_BOOL : NDCL_I64);
    if (id.operation != SETS_SEARCHSORTED) need_sort(needed, id.width, false);
    if (id.operation == SETS_UNIQUE) {
        need_sort(needed, id.width, true);
        need(needed, mask_signature(MASK_MARKS, NDCL_BOOL));
    }
}

const program_family sets_family = {
    .name = "sets",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .size_kernel = size,
    FROM_FILES(&files),
};
