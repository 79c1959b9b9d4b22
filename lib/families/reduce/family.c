#include "families/reduce/family.h"

#include "base/integers.h"
#include "families/copy/family.h"
#include "families/reduce/tuning.h"
#include "program/files.h"

static kernel_sizes size_on_gpu(int kernel, int width, const device_traits *traits)
{
    const int per_vector = VECTOR_BYTES / width;
    const int outputs = (int)clamp(per_vector, 2, 4);
    switch (kernel) {
    case REDUCE_ALONG:
        return (kernel_sizes){.pack = 1, .depth = 2 * outputs, .outputs = 1};
    case REDUCE_ALONG_PACKS:
        if (per_vector == 1) return NO_KERNEL;
        return (kernel_sizes){.pack = per_vector,
                              .depth = tuned(&reduce_tuning, REDUCE_ROW_DEPTH, width, traits),
                              .outputs = 1};
    case REDUCE_ACROSS:
        return (kernel_sizes){.pack = 1, .depth = 4, .outputs = outputs};
    case REDUCE_ACROSS_PACKS:
        if (per_vector == 1) return NO_KERNEL;
        return (kernel_sizes){.pack = outputs,
                              .depth = tuned(&reduce_tuning, REDUCE_COLUMN_DEPTH, width, traits),
                              .outputs = outputs};
    case REDUCE_SHORT:
        return (kernel_sizes){.pack = 1, .depth = 16, .outputs = outputs};
    case REDUCE_MERGE:
        return (kernel_sizes){.pack = 1, .depth = 16, .outputs = 1};
    default:
        return NO_KERNEL;
    }
}

static int count_lanes(signature id, int width, const device_traits *traits)
{
    const int bytes = tuned(&reduce_tuning, REDUCE_LANE_KIB, width, traits) << 10;
    return (int)power_of_two_below(bytes / larger(state_bytes(id.operation, id.type), 4));
}

// A merge has few groups. Large states, and interleaved ones, leave no room for a large group.
static int size_group(signature id, int kernel, int width, const device_traits *traits)
{
    if (kernel == REDUCE_MERGE) return traits->group_size;
    if (kernel == REDUCE_INTERLEAVED || state_bytes(id.operation, id.type) > 16)
        return small_group(traits);
    return tuned(&reduce_tuning, REDUCE_GROUP, width, traits);
}

kernel_sizes size_reduction(signature id, int kernel, int width, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU) {
        if (kernel != REDUCE_ALONG && kernel != REDUCE_MERGE) return NO_KERNEL;
        return (kernel_sizes){.pack = 1, .depth = 8, .volume = count_lanes(id, width, traits)};
    }
    kernel_sizes sizes = size_on_gpu(kernel, width, traits);
    sizes.group = size_group(id, kernel, width, traits);
    return sizes;
}

bool sums_in_ints(signature id)
{
    return id.family == &reduce_family && (id.operation == NDCL_SUM || id.operation == NDCL_MEAN) &&
           !is_inexact(id.type) && input_width(id) < 4;
}

// The other operators would pay more for leaving elements out than vectors save them.
bool takes_ragged_rows(signature id)
{
    return id.family == &reduce_family && id.operation < OPERATOR_FIND &&
           id.operation != NDCL_VAR && id.operation != NDCL_NANVAR;
}

static bool sums_by_words(signature id, int kernel, const device_traits *traits)
{
    return kernel == REDUCE_ALONG_PACKS && traits->has_byte_dots && sums_in_ints(id) &&
           (id.type == NDCL_U8 || id.type == NDCL_I8);
}

// Only a small state leaves room for many totals, or many loads, in each work-item.
static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    const int width = input_width(id);
    kernel_sizes sizes = size_reduction(id, kernel, width, traits);
    if (traits->shape == SHAPE_CPU || state_bytes(id.operation, id.type) > 8 ||
        describe_reduction(id.operation)->needs_indices || width > 8)
        return sizes;
    if (kernel == REDUCE_INTERLEAVED)
        return (kernel_sizes){VECTOR_BYTES / width, sizes.group, width < 4 ? 2 : 4, .outputs = 1};
    if (width >= 4) return sizes;

    if (kernel == REDUCE_ACROSS) sizes.depth = 8;
    if (kernel == REDUCE_ACROSS_PACKS) sizes.pack = sizes.outputs = ACROSS_BYTES / width;
    if (kernel == REDUCE_ALONG_PACKS && (width == 2 || sums_by_words(id, kernel, traits)))
        sizes.depth *= 2;
    return sizes;
}

void write_operator_types(FILE *out, signature id)
{
    const int operation = id.operation, input = id.type;
    const int working = working_type(operation, input);
    const int result = result_type(operation, input);
    write_typedef(out, "number", working);
    write_typedef(out, "result_t", result);
    fprintf(out, "typedef %s real;\n", describe_type(working)->real);
    const bool is_spread = describe_reduction(operation)->result == GIVES_REAL;
    write_conversion(out, "to_result", is_spread ? real_part_type(working) : working, result);
    define_text(out, "NUMBER_CLASS", class_macro(working));
    define_text(out, "LOWEST", describe_type(working)->lowest);
    define_text(out, "HIGHEST", describe_type(working)->highest);
    define_number(out, describe_reduction(operation)->macro, 1);
    if (operation == OPERATOR_FIND_BY_ARRAY && input == NDCL_F64)
        define_number(out, "TAKES_MIXED_SIGNS", 1);
}

void write_reduction_types(FILE *out, signature id)
{
    const int working = working_type(id.operation, id.type);
    write_operator_types(out, id);
    write_typedef(out, "input_t", id.type);
    write_conversion(out, "to_number", id.type, working);
    write_conversion(out, "to_input", working, id.type);
}

static void write_types(FILE *out, signature id)
{
    write_reduction_types(out, id);
    if (!sums_in_ints(id)) return;
    define_number(out, "SUMS_IN_INTS", 1);
    write_conversion(out, "to_int", id.type, NDCL_I32);
}

static void write_settings(FILE *out, signature id, int kernel, const device_traits *traits)
{
    define_pack_bytes(out, id, kernel, traits);
    define_number(out, "MAX_LANES", size(id, kernel, traits).volume);
    define_number(out, "RAGGED_ROWS", kernel == REDUCE_ALONG_PACKS && takes_ragged_rows(id));
    define_number(out, "SUMS_BY_WORDS", sums_by_words(id, kernel, traits));
    define_number(out, "MERGES", kernel == REDUCE_MERGE);
}

#define ROUND_FILES "reduce/fold_gpu.cl reduce/round_gpu.cl reduce/reduce_gpu.cl"

static const family_files files = {
    .buffers = 4,
    .parameters = "reduce/parameters.h",
    .parameter_bytes = sizeof(reduce_parameters),
    .write_types = write_types,
    .write_settings = write_settings,
    .on[SHAPE_GPU] =
        {
            "common/arithmetic.cl reduce/operators.cl reduce/input.cl reduce/reduce.cl",
            {
                [REDUCE_ALONG] = {"reduce_along_elements", .files = ROUND_FILES},
                [REDUCE_ALONG_PACKS] = {"reduce_along_packs", .files = ROUND_FILES},
                [REDUCE_ACROSS] = {"reduce_across_elements", .files = ROUND_FILES},
                [REDUCE_ACROSS_PACKS] = {"reduce_across_packs", .files = ROUND_FILES},
                [REDUCE_MERGE] = {"reduce_merge",
                                  .files = "reduce/fold_gpu.cl reduce/merge_gpu.cl"},
                [REDUCE_SHORT] = {"reduce_short", .files = "reduce/short_gpu.cl"},
                [REDUCE_INTERLEAVED] = {"reduce_interleaved",
                                        .files = "reduce/fold_gpu.cl reduce/interleaved_gpu.cl"},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl common/arithmetic.cl reduce/operators.cl reduce/input.cl "
            "reduce/reduce.cl",
            {
                [REDUCE_ALONG] =
                    {"reduce_lanes",
                     .files = "reduce/lanes_cpu.cl reduce/lanes_input_cpu.cl reduce/reduce_cpu.cl"},
                [REDUCE_MERGE] = {.name = "reduce_merge"},
            },
        },
};

const char *reduction_files(int kernel)
{
    return files.on[SHAPE_GPU].kernels[kernel].files;
}

static void list_rows(void)
{
    for (int operation = FIRST_REDUCTION; operation <= LAST_OPERATOR; operation++) {
        const int named = operation == OPERATOR_FIND_BY_ARRAY ? OPERATOR_FIND : operation;
        for (int type = FIRST_TYPE; type <= LAST_TYPE; type++)
            add_row("reduce", describe_reduction(named)->name, type,
                    reduce_signature(operation, type));
    }
}

signature_name spell_with_operator(signature id)
{
    return spell_by_type(id, describe_reduction(id.operation)->name);
}

void list_reduction_needs(signature id, signature_list *needed)
{
    need_copies(needed, id.type);
    need_copies(needed, result_type(id.operation, id.type));
}

bool reduces_in_fp64(signature id)
{
    return describe_type(working_type(id.operation, id.type))->needs_fp64;
}

const program_family reduce_family = {
    .name = "reduce",
    .list_rows = list_rows,
    .spell = spell_with_operator,
    .list_needed = list_reduction_needs,
    .needs_fp64 = reduces_in_fp64,
    .size_kernel = size,
    .tuning = &reduce_tuning,
    FROM_FILES(&files),
};
