#include "families/reduce/family.h"

#include "base/integers.h"
#include "families/copy/family.h"
#include "program/files.h"

static kernel_sizes size_on_gpu(int kernel, int width)
{
    const int per_vector = VECTOR_BYTES / width;
    const int outputs = (int)clamp(per_vector, 2, 4);
    switch (kernel) {
    case REDUCE_ALONG:
        return (kernel_sizes){.pack = 1, .depth = 2 * outputs, .outputs = 1};
    case REDUCE_ALONG_PACKS:
        if (per_vector == 1) return NO_KERNEL;
        return (kernel_sizes){.pack = per_vector, .depth = per_vector > 4 ? 2 : 4, .outputs = 1};
    case REDUCE_ACROSS:
        return (kernel_sizes){.pack = 1, .depth = 4, .outputs = outputs};
    case REDUCE_ACROSS_PACKS:
        if (per_vector == 1) return NO_KERNEL;
        return (kernel_sizes){.pack = outputs, .depth = 4, .outputs = outputs};
    case REDUCE_SHORT:
        return (kernel_sizes){.pack = 1, .depth = 16, .outputs = outputs};
    case REDUCE_MERGE:
        return (kernel_sizes){.pack = 1, .depth = 16, .outputs = 1};
    default:
        return NO_KERNEL;
    }
}

// The totals of a CPU's lanes stay in the first-level cache.
enum { LANE_BYTES = 16384 };

static int count_lanes(signature id)
{
    return (int)power_of_two_below(LANE_BYTES / larger(state_bytes(id.operation, id.type), 4));
}

kernel_sizes size_reduction(signature id, int kernel, int width, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU) {
        if (kernel != REDUCE_ALONG && kernel != REDUCE_MERGE) return NO_KERNEL;
        return (kernel_sizes){.pack = 1, .depth = 8, .volume = count_lanes(id)};
    }
    kernel_sizes sizes = size_on_gpu(kernel, width);
    // A merge has few groups.
    sizes.group = kernel == REDUCE_MERGE ? traits->group_size : small_group(traits);
    return sizes;
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    return size_reduction(id, kernel, input_width(id), traits);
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

static void write_settings(FILE *out, signature id, int kernel, const device_traits *traits)
{
    define_pack_bytes(out, id, kernel, traits);
    define_number(out, "MAX_LANES", size(id, kernel, traits).volume);
    define_number(out, "MERGES", kernel == REDUCE_MERGE);
}

static const family_files files = {
    .buffers = 4,
    .parameters = "reduce/parameters.h",
    .parameter_bytes = sizeof(reduce_parameters),
    .write_types = write_reduction_types,
    .write_settings = write_settings,
    .on[SHAPE_GPU] =
        {
            "common/arithmetic.cl reduce/operators.cl reduce/input.cl reduce/reduce.cl",
            {
                [REDUCE_ALONG] = {"reduce_along_elements", .files = "reduce/reduce_gpu.cl"},
                [REDUCE_ALONG_PACKS] = {"reduce_along_packs", .files = "reduce/reduce_gpu.cl"},
                [REDUCE_ACROSS] = {"reduce_across_elements", .files = "reduce/reduce_gpu.cl"},
                [REDUCE_ACROSS_PACKS] = {"reduce_across_packs", .files = "reduce/reduce_gpu.cl"},
                [REDUCE_MERGE] = {"reduce_merge", .files = "reduce/reduce_gpu.cl"},
                [REDUCE_SHORT] = {"reduce_short", .files = "reduce/short_gpu.cl"},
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
    FROM_FILES(&files),
};
