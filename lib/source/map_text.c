#include "source/map_text.h"

#include "base/integers.h"
#include "base/types.h"
#include "cl/parameters.h"
#include "source/kernels.h"
#include "source/text.h"
#include "source/user_text.h"

static const struct {
    const char *name, *finder, *parameters;
} map_kernels[] = {
    [MAP_ROWS] = {"ndcl_rows", "find_in_rows", "map_parameters"},
    [MAP_TILES] = {"ndcl_tiles", "find_in_tiles", "map_parameters"},
    [MAP_LINE] = {"ndcl_line", "find_in_line", "line_parameters"},
};

map_widths measure_map(signature id)
{
    map_widths widths = {0};
    for (int n = 0; n < id.kernel->declared.count; n++) {
        const parameter *declared = &id.kernel->declared.parameters[n];
        const int width = describe_type(parameter_type(id, n))->width;
        if (!declared->is_mapped) continue;
        widths.total += is_plain(declared) ? (int)larger(width, 4) : 8;
        if (is_array(declared)) widths.widest = (int)larger(widths.widest, width);
    }
    return widths;
}

kernel_list list_map_kernels(signature id, const device_traits *traits)
{
    const bool on_cpu = traits->shape == SHAPE_CPU;
    kernel_list list = {0};
    for (int kernel = MAP_ROWS; kernel <= (on_cpu ? MAP_ROWS : MAP_LINE); kernel++)
        list.kernel[kernel] = specify_kernel(id, map_kernels[kernel].name, kernel, traits);
    list.kernel[MAP_LINE].parameter_bytes = (size_t)(1 + id.kernel->columns) * sizeof(int64_t);
    return list;
}

static void write_gpu_kernel(FILE *out, signature id, int kernel, const device_traits *traits)
{
    const kernel_sizes sizes = size_kernel(id, kernel, traits);
    define_text(out, "NAME", map_kernels[kernel].name);
    define_text(out, "FIND_PATCH", map_kernels[kernel].finder);
    define_text(out, "PARAMETERS", map_kernels[kernel].parameters);
    define_number(out, "GROUP", sizes.group);
    define_number(out, "PACK", sizes.pack);
    define_number(out, "DEPTH", sizes.depth);
    define_number(out, "TILE_LANES", sizes.side[ACROSS]);
    write_for_each_parameter(out, id, "argument_pack_gpu.cl map_operand_gpu.cl");
    write_files(out, "map_gpu.cl");
}

static void write_skeleton(FILE *out, signature id, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU) write_files(out, "cpu.cl");
    write_arguments(out, id);
    define_number(out, "MAP_COLUMNS", id.kernel->columns);
    define_number(out, "MAP_AXES", id.kernel->most_axes);
    write_files(out, "map.cl");

    if (traits->shape == SHAPE_GPU) {
        write_files(out, "map_lanes_gpu.cl");
        for (int kernel = 0; kernel < COUNT_OF(map_kernels); kernel++)
            write_gpu_kernel(out, id, kernel, traits);
        return;
    }
    define_text(out, "NAME", map_kernels[MAP_ROWS].name);
    define_number(out, "VOLUME", size_kernel(id, MAP_ROWS, traits).volume);
    write_files(out, "map_runs_cpu.cl");
    write_for_each_parameter(out, id, "map_operand_cpu.cl");
    write_files(out, "map_cpu.cl");
}

static void write_body(FILE *out, signature id)
{
    fputs("ndcl_inline void ndcl_body(ndcl_values *ndcl_in)\n{\n", out);
    write_statements(out, id, PART_BODY);
    fputs("}\n", out);
}

ndcl_status assemble_map(signature id, const device_traits *traits, char **text)
{
    return assemble_kernel(id, traits, write_skeleton, write_body, text);
}
