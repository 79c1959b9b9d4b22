#include "families/sort/family.h"

#include "base/integers.h"
#include "families/copy/family.h"
#include "program/files.h"

enum {
    MAX_DEPTH = 16,
    ITEM_BYTES = 128, // Of the elements and indices that a work-item holds in registers.
    FOLLOW_DEPTH = 4,
};

// As many as fit in registers, and in the local memory that `other_bytes` for each work-item leave.
static int fit_depth(int bytes, int other_bytes, const device_traits *traits)
{
    const int64_t room = traits->local_bytes / traits->group_size - other_bytes;
    return (int)power_of_two_below(clamp(room / bytes, 1, MAX_DEPTH));
}

static int depth_on_gpu(signature id, int kernel, const device_traits *traits)
{
    const int index_bytes = id.wide ? 8 : 4;
    const int entry_bytes = id.width > 4                           ? id.width + 2
                            : id.width < 4 || has_compact_keys(id) ? 4
                                                                   : 8;
    const int staged_bytes = id.width + (gives_indices(id) ? index_bytes : 0);
    const int count_bytes = 4 * traits->group_size / TEAM;
    switch (kernel) {
    case SORT_LINES: // With its padding and its cut.
        return fit_depth(entry_bytes, entry_bytes + 5, traits);
    case SORT_COUNT:
        return (int)smaller(MAX_DEPTH, ITEM_BYTES / 2 / id.width);
    case SORT_SCATTER:
        return fit_depth(staged_bytes, count_bytes + index_bytes + 5, traits);
    case SORT_FOLLOW:
        return FOLLOW_DEPTH;
    default:
        return MAX_DEPTH;
    }
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (kernel == SORT_FOLLOW && !gives_indices(id)) return NO_KERNEL;
    if (traits->shape == SHAPE_CPU) return (kernel_sizes){.pack = 1};
    return (kernel_sizes){
        .pack = 1, .group = traits->group_size, .depth = depth_on_gpu(id, kernel, traits)};
}

static void write_types(FILE *out, signature id)
{
    define_number(out, "WIDTH", id.width);
    define_number(out, "INDEXED", gives_indices(id));
}

#define SORTING(name, files)                                                                       \
    {                                                                                              \
        name, files, sizeof(sort_parameters)                                                       \
    }

static const family_files files = {
    .buffers = 7,
    .parameters = "sort/order.h sort/parameters.h",
    .write_types = write_types,
    .on[SHAPE_GPU] =
        {
            "sort/keys.cl sort/compact.cl sort/places.cl",
            {
                [SORT_LINES] = SORTING("sort_tiles",
                                       "sort/entries_gpu.cl sort/merge_gpu.cl sort/tiles_gpu.cl"),
                [SORT_COUNT] = SORTING("sort_count", "sort/passes_gpu.cl sort/count_gpu.cl"),
                [SORT_SCAN] = SORTING("sort_scan", "sort/scan_gpu.cl"),
                [SORT_SCATTER] = SORTING("sort_scatter", "sort/rank_gpu.cl sort/scatter_gpu.cl"),
                [SORT_FOLLOW] = {"sort_follow", "sort/follow.cl sort/follow_gpu.cl",
                                 sizeof(follow_parameters)},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl sort/keys.cl sort/compact.cl sort/places.cl sort/spans_cpu.cl "
            "sort/runs_cpu.cl",
            {
                [SORT_LINES] = SORTING("sort_lines", "sort/lines_cpu.cl"),
                [SORT_COUNT] = SORTING("sort_count", "sort/split_cpu.cl"),
                [SORT_SCAN] = SORTING("sort_scan", NULL),
                [SORT_SCATTER] = SORTING("sort_scatter", NULL),
                [SORT_FOLLOW] = {"sort_follow", "sort/follow.cl sort/follow_cpu.cl",
                                 sizeof(follow_parameters)},
                [SORT_SAMPLE] = SORTING("sort_sample", NULL),
                [SORT_BUCKETS] = SORTING("sort_buckets", "sort/buckets_cpu.cl"),
                [SORT_LANES] = SORTING("sort_lanes", "sort/network_cpu.cl sort/lanes_cpu.cl"),
            },
        },
};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        const int width = describe_type(type)->width;
        add_row("sort", "sort", type, sort_signature(width, false));
        add_row("sort", "argsort", type, sort_signature(width, true));
        add_row("sort", "sort_by_key", type, sort_signature(width, true));
    }
}

static signature_name spell(signature id)
{
    signature_name name;
    snprintf(name.text, sizeof name.text, "%s.w%d", gives_indices(id) ? "argsort" : "sort",
             id.width);
    return name;
}

void need_sort(signature_list *needed, int width, bool with_indices)
{
    need(needed, sort_signature(width, with_indices));
    need(needed, (signature){&copy_family, .width = (uint8_t)width});
    if (!with_indices) return;
    need_copies(needed, NDCL_I32);
    need_copies(needed, NDCL_I64);
}

static void list_needs(signature id, signature_list *needed)
{
    need_sort(needed, id.width, gives_indices(id));
}

const program_family sort_family = {
    .name = "sort",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .size_kernel = size,
    FROM_FILES(&files),
};
