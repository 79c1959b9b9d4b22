#include "source/map_reduce_text.h"

#include "base/integers.h"
#include "base/types.h"
#include "source/kernels.h"
#include "source/text.h"
#include "source/user_text.h"

static const char *const kernel_names[] = {
    [REDUCE_ALONG] = "ndcl_along_elements",
    [REDUCE_ALONG_PACKS] = "ndcl_along_packs",
    [REDUCE_ACROSS] = "ndcl_across_elements",
    [REDUCE_ACROSS_PACKS] = "ndcl_across_packs",
    [REDUCE_MERGE] = "ndcl_merge",
    [REDUCE_SHORT] = "ndcl_short",
};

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
    define_text(out, "NAME", kernel_names[kernel]);
    define_number(out, "GROUP", sizes.group);
    define_number(out, "PACK", sizes.pack);
    define_number(out, "DEPTH", sizes.depth);
    define_number(out, "OUTPUTS", sizes.outputs);
    define_number(out, "MERGES", kernel == REDUCE_MERGE);
    if (kernel != REDUCE_MERGE) {
        const int rows = sizes.pack > 1 ? 1 : sizes.outputs;
        define_number(out, "LOADS", kernel == REDUCE_SHORT ? rows : rows * sizes.depth);
        write_for_each_parameter(out, id, "argument_pack_gpu.cl map_reduce_operand_gpu.cl");
        write_files(out, "map_reduce_gpu.cl");
    }
    write_files(out, kernel == REDUCE_SHORT ? "reduce_short_gpu.cl" : "reduce_gpu.cl");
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
                  PIECE_BYTES / (int)larger(input_width(id), describe_type(id.type)->width));
    // The rows of all inputs that are read at once should not outnumber the ways of a cache.
    const input_widths widths = measure_inputs(id);
    const int64_t inputs = power_of_two_above(divide_up(widths.total, widths.widest));
    define_number(out, "JOINT_ROWS", (int)larger(sizes.depth / inputs, 1));
    write_for_each_parameter(out, id, "map_reduce_operand_cpu.cl");
    write_files(out, "lanes_cpu.cl map_reduce_cpu.cl reduce_cpu.cl");
}

static void write_skeleton(FILE *out, signature id, const device_traits *traits)
{
    define_number(out, "COMPUTED", 1);
    if (traits->shape == SHAPE_CPU) write_files(out, "cpu.cl");
    write_arguments(out, id);
    write_reduction_types(out, id.operation, id.type);
    write_files(out, "map_reduce.cl arithmetic.cl operators.cl reduce.cl");
    if (traits->shape == SHAPE_CPU) {
        write_cpu_kernels(out, id, traits);
        return;
    }
    for (int kernel = 0; kernel < COUNT_OF(kernel_names); kernel++)
        write_gpu_kernel(out, id, kernel, traits);
}

// Ends a function.
static void write_return(FILE *out, signature id, kernel_part expression)
{
    fputs("return (\n", out);
    write_part(out, id.kernel, expression);
    fputs(");\n}\n", out);
}

static void write_reduction(FILE *out, signature id)
{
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

static void write_search(FILE *out, signature id)
{
    fputs("ndcl_inline bool ndcl_compute(ndcl_values *ndcl_in)\n{\n", out);
    write_names(out, id.kernel, 1);
    write_return(out, id, PART_BODY);
}

ndcl_status assemble_map_reduce(signature id, const device_traits *traits, char **text)
{
    return assemble_kernel(id, traits, write_skeleton,
                           id.family == FAMILY_SEARCH ? write_search : write_reduction, text);
}
