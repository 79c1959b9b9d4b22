#include "families/map_reduce/family.h"

#include "base/integers.h"
#include "base/types.h"

static const char *const kernel_names[] = {
    [REDUCE_ALONG] = "ndcl_along_elements",
    [REDUCE_ALONG_PACKS] = "ndcl_along_packs",
    [REDUCE_ACROSS] = "ndcl_across_elements",
    [REDUCE_ACROSS_PACKS] = "ndcl_across_packs",
    [REDUCE_MERGE] = "ndcl_merge",
    [REDUCE_SHORT] = "ndcl_short",
};

// On a GPU, the loads of many inputs need no depth to keep memory busy, and take many registers.
kernel_sizes size_map_reduce(signature id, int kernel, const device_traits *traits)
{
    const input_widths widths = measure_inputs(id);
    kernel_sizes sizes = size_reduction(id, kernel, widths.widest, traits);
    const int64_t pairs = power_of_two_above(divide_up(widths.total, INT64_C(2) * widths.widest));
    if (traits->shape == SHAPE_GPU && kernel != REDUCE_MERGE)
        sizes.depth = (int)larger(sizes.depth / pairs, 1);
    return sizes;
}

kernel_list list_map_reduce_kernels(signature id, const device_traits *traits)
{
    kernel_list list = {0};
    for (int kernel = 0; kernel < COUNT_OF(kernel_names); kernel++) {
        if (!size_kernel(id, kernel, traits).pack) continue;
        list.kernel[kernel] = specify_kernel(id, kernel_names[kernel], kernel, traits);
        list.kernel[kernel].buffers++; // For partial results.
    }
    return list;
}

static void write_gpu_kernel(FILE *out, signature id, int kernel, const device_traits *traits)
{
    const kernel_sizes sizes = size_kernel(id, kernel, traits);
    if (!sizes.pack) return;
    define_name_and_sizes(out, kernel_names[kernel], sizes);
    define_number(out, "MERGES", kernel == REDUCE_MERGE);
    if (kernel != REDUCE_MERGE) {
        const int rows = sizes.pack > 1 ? 1 : sizes.outputs;
        define_number(out, "LOADS", kernel == REDUCE_SHORT ? rows : rows * sizes.depth);
        write_for_each_parameter(out, id, sizes.pack,
                                 "declared/argument_pack_gpu.cl map_reduce/operand_gpu.cl");
        write_files(out, "map_reduce/map_reduce_gpu.cl");
    }
    write_files(out, reduction_files(kernel));
}

static void write_cpu_kernels(FILE *out, signature id, const device_traits *traits)
{
    enum { PIECE_BYTES = 1024 };
    const kernel_sizes sizes = size_kernel(id, REDUCE_ALONG, traits);
    define_text(out, "reduce_lanes", kernel_names[REDUCE_ALONG]);
    define_text(out, "reduce_merge", kernel_names[REDUCE_MERGE]);
    define_number(out, "DEPTH", sizes.depth);
    define_number(out, "MAX_LANES", sizes.volume);
    define_number(out, "PIECE",
                  PIECE_BYTES /
                      (int)larger(measure_inputs(id).widest, describe_type(id.type)->width));
    // The rows of all inputs that are read at once should not outnumber the ways of a cache.
    const input_widths widths = measure_inputs(id);
    const int64_t inputs = power_of_two_above(divide_up(widths.total, widths.widest));
    define_number(out, "JOINT_ROWS", (int)larger(sizes.depth / inputs, 1));
    write_for_each_parameter(out, id, 1, "map_reduce/operand_cpu.cl");
    write_files(out, "reduce/lanes_cpu.cl map_reduce/map_reduce_cpu.cl reduce/reduce_cpu.cl");
}

void write_skeleton_with(FILE *out, signature id, const device_traits *traits,
                         void (*write_types)(FILE *out, signature id))
{
    define_number(out, "MORE_COLUMNS", count_columns(id.kernel) - COLUMNS);
    define_number(out, "REDUCE_AXES", id.kernel->most_axes);
    write_common(out, id.wide, traits);
    define_number(out, "COMPUTED", 1);
    if (traits->shape == SHAPE_CPU) write_files(out, "common/cpu.cl");
    write_files(out, "reduce/parameters.h");
    write_arguments(out, id);
    write_types(out, id);
    write_files(
        out, "map_reduce/map_reduce.cl common/arithmetic.cl reduce/operators.cl reduce/reduce.cl");
    if (traits->shape == SHAPE_CPU) {
        write_cpu_kernels(out, id, traits);
        return;
    }
    for (int kernel = 0; kernel < COUNT_OF(kernel_names); kernel++)
        write_gpu_kernel(out, id, kernel, traits);
}

void write_reducing_skeleton(FILE *out, signature id, const device_traits *traits)
{
    write_skeleton_with(out, id, traits, write_reduction_types);
}

void write_return(FILE *out, signature id, kernel_part expression)
{
    fputs("return (\n", out);
    write_part(out, id.kernel, expression);
    fputs(");\n}\n", out);
}

static void write_reduction(FILE *out, signature id, const device_traits *traits)
{
    (void)traits;
    fputs("ndcl_inline ndcl_type0 ndcl_identity(void)\n{\n", out);
    write_return(out, id, PART_IDENTITY);
    fputs("ndcl_inline ndcl_type0 ndcl_combine(ndcl_type0 a, ndcl_type0 b)\n{\n", out);
    write_return(out, id, PART_COMBINE);
    fputs("ndcl_inline ndcl_type0 ndcl_compute(ndcl_values *ndcl_in)\n{\n"
          "ndcl_in->ndcl_0 = ndcl_identity();\n",
          out);
    write_statements(out, id, PART_BODY);
    fputs("return ndcl_in->ndcl_0;\n}\n", out);
}

ndcl_status check_reduced_inputs(const ndcl_kernel *kernel)
{
    const parameter *all = kernel->declared.parameters;
    bool maps_an_array = false;
    for (int n = 1; n < kernel->declared.count; n++) {
        if (is_written(&all[n]))
            return refuse_parameter(kernel, n, "only the first parameter is written");
        maps_an_array |= is_array(&all[n]) && all[n].is_mapped;
    }
    if (maps_an_array) return NDCL_OK;
    return refuse_parameter(kernel, 0,
                            "it needs an input to run over, declared without [:] or with ...");
}

ndcl_status check_reduction(ndcl_kernel *kernel)
{
    const parameter *result = &kernel->declared.parameters[0];
    if (result->role == ROLE_OUT && is_plain(result)) return check_reduced_inputs(kernel);
    return refuse_parameter(kernel, 0, "a reduction begins with its result, as in \"out T total\"");
}

static void complete(signature *id)
{
    id->operation = OPERATOR_DECLARED;
    id->type = (uint8_t)launched_type(*id, 0);
}

static const declared_rules rules = {
    .caller = "ndcl_call_reduction",
    .check = check_reduction,
    .complete = complete,
    .expressions = {[PART_COMBINE] = "combine", [PART_IDENTITY] = "identity"},
    .header_bytes = offsetof(reduce_parameters, axes),
    .reduces = true,
    .write_skeleton = write_reducing_skeleton,
    .write_functions = write_reduction,
};

const program_family map_reduce_family = {
    .name = "map-reduce",
    .size_kernel = size_map_reduce,
    .list_kernels = list_map_reduce_kernels,
    FROM_DECLARATIONS(&rules),
};
