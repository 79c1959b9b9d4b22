#include "families/sort/family.h"

#include "base/integers.h"
#include "families/copy/family.h"
#include "families/elementwise/maps.h"
#include "families/sort/order.h"
#include "families/sort/tuning.h"
#include "program/files.h"

enum {
    MAX_DEPTH = 16,
    ITEM_BYTES = 64, // Of the elements that a work-item of a radix pass holds in registers.
    MAX_HELD_OVER = 8,
    FOLLOW_DEPTH = 4,
};

// Local memory, for each work-item.
static int local_share(const device_traits *traits)
{
    return (int)(traits->local_bytes / traits->group_size);
}

// See cl/sort/entries_gpu.cl. A work-item also needs a slot of padding, and a word for its cut.
static int tile_depth(signature id, const device_traits *traits)
{
    const int bytes = id.width > 4 ? id.width + 2 : id.width < 4 || has_compact_keys(id) ? 4 : 8;
    const int most = tuned(&sort_tuning, SORT_TILE_DEPTH, id.width, traits);
    return (int)power_of_two_below(clamp((local_share(traits) - 5) / bytes - 1, 1, most));
}

// See scatter_memory in cl/sort/scatter_gpu.cl. Each run may begin and end with a part of a pack.
static kernel_sizes size_scatter(signature id, const device_traits *traits)
{
    const int index_bytes = id.wide ? 8 : 4, group = traits->group_size;
    const int bytes = (int)larger(id.width, gives_indices(id) ? index_bytes : 1);
    const int parts = SECTOR_BYTES / tuned(&sort_tuning, SORT_INDEX_PACK_BYTES, id.width, traits);
    const int sector = (int)smaller(SECTOR_BYTES / bytes, MAX_HELD_OVER);
    const int pack = (int)larger(gives_indices(id) ? sector / parts : sector, 2);
    const int padding = 2 * (pack - 1), tables = 2 * index_bytes + 2 * group / TEAM + 5;
    const int slots = (local_share(traits) - tables) * pack / (bytes * pack + 1);
    const int which = gives_indices(id) ? SORT_INDEX_PASS_DEPTH : SORT_PASS_DEPTH;
    const int64_t most = smaller(MAX_DEPTH, 3 * ITEM_BYTES / 2 / bytes) *
                         tuned(&sort_tuning, which, id.width, traits) / MAX_DEPTH;
    const int depth = (int)clamp(slots - padding, 1, most);
    return (kernel_sizes){pack, group, depth, .volume = group * (depth + padding)};
}

static int depth_on_gpu(signature id, int kernel, const device_traits *traits)
{
    if (kernel == SORT_LINES) return tile_depth(id, traits);
    if (kernel == SORT_COUNT) return (int)smaller(MAX_DEPTH, ITEM_BYTES / id.width);
    return kernel == SORT_FOLLOW ? FOLLOW_DEPTH : MAX_DEPTH;
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (kernel == SORT_FOLLOW && !gives_indices(id)) return NO_KERNEL;
    if (traits->shape == SHAPE_CPU)
        return (kernel_sizes){.pack = kernel == SORT_LANES ? NETWORK_LANES : 1};
    if (kernel == SORT_SCATTER) return size_scatter(id, traits);
    return (kernel_sizes){
        .pack = 1, .group = traits->group_size, .depth = depth_on_gpu(id, kernel, traits)};
}

static void write_types(FILE *out, signature id)
{
    define_number(out, "WIDTH", id.width);
    define_number(out, "INDEXED", gives_indices(id));
}

static const family_files files = {
    .buffers = 7,
    .parameters = "sort/order.h sort/parameters.h",
    .parameter_bytes = sizeof(sort_parameters),
    .write_types = write_types,
    .on[SHAPE_GPU] =
        {
            "sort/keys.cl sort/places.cl",
            {
                [SORT_LINES] =
                    {"sort_tiles",
                     .files =
                         "sort/compact.cl sort/entries_gpu.cl sort/merge_gpu.cl sort/tiles_gpu.cl"},
                [SORT_COUNT] = {"sort_count", .files = "sort/passes_gpu.cl sort/count_gpu.cl"},
                [SORT_SCAN] = {"sort_scan", .files = "sort/scan_gpu.cl"},
                [SORT_SCATTER] = {"sort_scatter", .files = "sort/rank_gpu.cl sort/scatter_gpu.cl"},
                [SORT_FOLLOW] = {"sort_follow", "sort/follow.cl sort/follow_gpu.cl",
                                 sizeof(follow_parameters)},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl sort/keys.cl sort/places.cl sort/spans_cpu.cl",
            {
                [SORT_LINES] = {"sort_lines", .files = "sort/runs_cpu.cl"},
                [SORT_COUNT] = {"sort_count", .files = "sort/split_cpu.cl"},
                [SORT_SCAN] = {.name = "sort_scan"},
                [SORT_SCATTER] = {"sort_scatter", .files = "sort/scatter_cpu.cl"},
                [SORT_FOLLOW] = {"sort_follow", "sort/follow.cl sort/follow_cpu.cl",
                                 sizeof(follow_parameters)},
                [SORT_SAMPLE] = {.name = "sort_sample"},
                [SORT_BUCKETS] = {"sort_buckets", .files = "sort/buckets_cpu.cl"},
                [SORT_LANES] = {"sort_lanes",
                                .files = "sort/compact.cl sort/network_cpu.cl sort/lanes_cpu.cl"},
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
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        if (sort_takes_indices(type)) {
            add_row("create", "permutation", type, builtin_signature(MAP_INTEGERS, NDCL_U64));
            add_row("create", "permutation", type, sort_signature(8, true));
        }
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
    .tuning = &sort_tuning,
    FROM_FILES(&files),
};
