#include "families/select/family.h"

#include "base/integers.h"
#include "families/copy/family.h"
#include "families/sort/sort.h"
#include "program/files.h"

enum {
    TINIEST_LINE = 4,
    TINY_LINE = 16,
    SIFTED_ELEMENTS = 16, // That a work-item reads in a round.
    // Past this, counting digits costs a CPU less than deciding bit by bit.
    MAX_STAGED_LINE = 2048,
};

static bool has_kernel(signature id, int kernel, const device_traits *traits)
{
    if (id.operation == COMPLEX_MEDIAN) return kernel == SELECT_SORTED;
    if (id.operation == TOP_K) return id.width > 8 ? kernel == SELECT_TINY : kernel >= SELECT_TINY;
    if (kernel == SELECT_TINIEST || kernel == SELECT_TINY) return traits->shape == SHAPE_GPU;
    return kernel <= SELECT_MERGE;
}

// The longest line that the kernel holds.
static int64_t longest_line(signature id, int kernel, const device_traits *traits)
{
    if (kernel == SELECT_TINIEST) return TINIEST_LINE;
    if (kernel == SELECT_TINY) return TINY_LINE;
    if (kernel != SELECT_HELD) return 0;
    if (traits->shape == SHAPE_GPU) return (int64_t)traits->group_size * SEGMENT;
    return smaller(traits->local_bytes / 2 / (HELD_LANES * larger(id.width, 2)), MAX_STAGED_LINE);
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (!has_kernel(id, kernel, traits)) return NO_KERNEL;
    return (kernel_sizes){
        .pack = 1,
        .group = traits->shape == SHAPE_GPU ? traits->group_size : 1,
        .depth = (int)smaller(SIFTED_ELEMENTS * input_width(id) / VECTOR_BYTES, 4),
        .volume = (int)longest_line(id, kernel, traits),
    };
}

static void write_types(FILE *out, signature id)
{
    define_number(out, "WIDTH", input_width(id));
    define_number(out, "FINDS_TOP", id.operation == TOP_K);
    write_files(out, "sort/keys.cl select/select.cl");
    if (id.operation == COMPLEX_MEDIAN)
        write_typedef(out, "complex_t", id.type);
    else
        write_files(out, id.operation == TOP_K ? "select/top.cl" : "select/quantile.cl");
}

// These two kernels differ altogether from one operation to another.
static void write_settings(FILE *out, signature id, int kernel, const device_traits *traits)
{
    (void)traits;
    if (kernel == SELECT_SORTED)
        write_files(out, id.type ? "select/complex_median.cl" : "select/sorted.cl");
    if (kernel == SELECT_TINY)
        write_files(out,
                    id.operation == TOP_K ? "select/tiny_top.cl" : "select/tiny_quantile_gpu.cl");
}

#define KERNELS_FOR(shape)                                                                         \
    [SELECT_SORTED] = {"read_sorted", .files = ""}, [SELECT_TINY] = {"select_tiny", .files = ""},  \
    [SELECT_HELD] = {"select_held_lines",                                                          \
                     .files = "select/group_" shape ".cl select/held_" shape ".cl"},               \
    [SELECT_LINES] = {"search_lines",                                                              \
                      .files = "select/search.cl select/sift_" shape ".cl select/long_lines.cl"},  \
    [SELECT_COUNT] = {"count_chunks", .files = NULL},                                              \
    [SELECT_MERGE] = {"merge_chunks", .files = NULL},                                              \
    [SELECT_COLLECT] = {"collect_chunks", .files = NULL},                                          \
    [SELECT_BEST] = {"best_of_segments", .files = "select/blocks.cl"},                             \
    [SELECT_GATHER] = {"gather_segments", .files = NULL},                                          \
    [SELECT_TRACE] = {"trace_indices", .files = NULL}

static const family_files files = {
    .buffers = 6,
    .parameters = "sort/order.h select/parameters.h",
    .parameter_bytes = sizeof(select_parameters),
    .may_use_fp64 = true,
    .write_types = write_types,
    .write_settings = write_settings,
    .on[SHAPE_GPU] = {"select/jobs_gpu.cl",
                      {[SELECT_TINIEST] = {"select_few", .files = "select/tiny_quantile_gpu.cl"},
                       KERNELS_FOR("gpu")}},
    .on[SHAPE_CPU] = {"common/cpu.cl select/jobs_cpu.cl", {KERNELS_FOR("cpu")}},
};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        add_row("select", "top_k", type, top_signature(type));
        add_row("select", "median", type, quantile_signature(type));
        if (!is_among(type, COMPLEXES))
            add_row("select", "quantile", type, quantile_signature(type));
    }
}

static signature_name spell(signature id)
{
    if (id.operation == COMPLEX_MEDIAN) return spell_by_type(id, "median");
    signature_name name;
    snprintf(name.text, sizeof name.text, "select.%s.w%d",
             id.operation == TOP_K ? "top" : "quantile", id.width);
    return name;
}

// Indices have 8 bytes, and a quantile may be any float that is as wide as its source.
static void list_needs(signature id, signature_list *needed)
{
    const int width = input_width(id);
    need_sort(needed, width, false);
    if (id.operation == TOP_K) need_sort(needed, width, true);
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        const type_info *info = describe_type(type);
        const bool is_result = id.operation == TOP_K
                                   ? type == NDCL_I64
                                   : info->class == CLASS_FLOAT && info->width > width;
        if (info->width == width || is_result) need_copies(needed, type);
    }
}

static bool computes_in_fp64(signature id)
{
    return id.type && describe_type(id.type)->needs_fp64;
}

const program_family select_family = {
    .name = "select",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .needs_fp64 = computes_in_fp64,
    .size_kernel = size,
    FROM_FILES(&files),
};
