#include "families/map/family.h"

#include "base/integers.h"
#include "base/types.h"
#include "declared/family.h"
#include "families/map/promoted.h"
#include "families/map/tuning.h"
#include "families/map/usual.h"

static const struct {
    const char *name, *finder, *parameters;
} map_kernels[] = {
    [MAP_ROWS] = {"ndcl_rows", "find_in_rows", "map_parameters"},
    [MAP_TILES] = {"ndcl_tiles", "find_in_tiles", "map_parameters"},
    [MAP_SMALL] = {"ndcl_small", "find_element", "small_parameters"},
    [MAP_FLAT] = {"ndcl_flat", .parameters = "flat_map_parameters"},
    [MAP_STACKS] = {"ndcl_stacks", "find_in_stacks", "stack_parameters"},
};

map_widths measure_map(signature id)
{
    map_widths widths = {.widest = 1};
    for (int n = 0; n < id.kernel->declared.count; n++) {
        const parameter *declared = &id.kernel->declared.parameters[n];
        const int width = describe_type(parameter_type(id, n))->width;
        if (!declared->is_mapped) continue;
        widths.total += is_plain(declared) ? (int)larger(width, 4) : 8;
        if (is_array(declared)) widths.widest = (int)larger(widths.widest, width);
    }
    return widths;
}

// Several rows outweigh the work of finding them, as far as registers allow. A built-in function of
// two arrays needs the most, since its inputs may be narrow or broadcast.
static int count_flat_rows(signature id, int pack, int rows)
{
    enum { MOST_ELEMENTS = 16, FEW_COLUMNS = 4 };
    const ndcl_kernel *kernel = id.kernel;
    if (kernel->columns > FEW_COLUMNS) return 1;
    const bool is_binary = kernel->takes_promoted && kernel->columns > 2 && !kernel->is_power;
    return (int)smaller(is_binary ? 2 * rows : rows, MOST_ELEMENTS / pack);
}

// A work-item takes `depth` packs. Work-items of a tile lie in a rectangle, `side` of them each
// way.
static kernel_sizes size_on_gpu(signature id, int kernel, const device_traits *traits)
{
    enum { REGISTER_BYTES = 384 };
    if (kernel == MAP_SMALL) return (kernel_sizes){1, small_group(traits), .depth = 1};
    const map_widths widths = measure_map(id);
    int pack = VECTOR_BYTES / widths.widest;
    if (widths.widest == 1 && pack * widths.total > REGISTER_BYTES)
        pack = tuned(&map_tuning, MAP_CROWDED_PACK, 1, traits);
    if (kernel == MAP_STACKS) pack = is_fused(id.kernel) ? 4 : 0;
    const int group = tuned(&map_tuning, MAP_GROUP, widths.widest, traits);
    if (kernel == MAP_FLAT) {
        const int rows = tuned(&map_tuning, MAP_FLAT_ROWS, widths.widest, traits);
        return (kernel_sizes){pack, group, .depth = count_flat_rows(id, pack, rows)};
    }
    if (kernel != MAP_TILES) return (kernel_sizes){pack, group, .depth = 1};

    while (pack > 4 || (pack > 1 && pack * pack * widths.total > REGISTER_BYTES))
        pack /= 2;
    const int across = tuned(&map_tuning, MAP_TILE_ITEMS, widths.widest, traits);
    return (kernel_sizes){pack, traits->group_size, .depth = pack,
                          .side = {across, traits->group_size / across}};
}

// A patch has `volume` elements, and along a row only `pack`.
static kernel_sizes size_on_cpu(signature id, const device_traits *traits)
{
    const map_widths widths = measure_map(id);
    const int patch_bytes = tuned(&map_tuning, MAP_PATCH_KIB, widths.widest, traits) << 10;
    const int run_bytes = tuned(&map_tuning, MAP_RUN_BYTES, widths.widest, traits);
    const int volume = (int)power_of_two_below(patch_bytes / larger(widths.total, 1));
    return (kernel_sizes){.pack = (int)smaller(run_bytes / widths.widest, volume),
                          .volume = volume};
}

kernel_sizes size_map(signature id, int kernel, const device_traits *traits)
{
    if (traits->shape == SHAPE_GPU) return size_on_gpu(id, kernel, traits);
    return kernel == MAP_ROWS ? size_on_cpu(id, traits) : NO_KERNEL;
}

kernel_list list_map_kernels(signature id, const device_traits *traits)
{
    const size_t stride_bytes = (size_t)id.kernel->columns * sizeof(int64_t);
    kernel_list list = {0};
    for (int kernel = 0; kernel < MAP_KERNELS; kernel++) {
        if (size_kernel(id, kernel, traits).pack)
            list.kernel[kernel] = specify_kernel(id, map_kernels[kernel].name, kernel, traits);
    }
    list.kernel[MAP_SMALL].parameter_bytes = sizeof(int64_t) + stride_bytes;
    list.kernel[MAP_FLAT].parameter_bytes =
        parameter_bytes_of(id.kernel) - sizeof(map_header) + sizeof(flat_header) - sizeof(divisor);
    list.kernel[MAP_STACKS].parameter_bytes = sizeof(stack_header) + MAP_SIDES * stride_bytes;
    return list;
}

static void write_gpu_kernel(FILE *out, signature id, int kernel, const device_traits *traits)
{
    const kernel_sizes sizes = size_kernel(id, kernel, traits);
    const bool is_flat = !map_kernels[kernel].finder;
    if (!sizes.pack) return;
    define_name_and_sizes(out, map_kernels[kernel].name, sizes);
    define_text(out, "PARAMETERS", map_kernels[kernel].parameters);
    define_number(out, "MAY_REPEAT", is_flat && can_be_fused(id.kernel));
    if (is_flat) {
        write_files(out, "map/flat_gpu.cl");
    } else {
        define_text(out, "FIND_PATCH", map_kernels[kernel].finder);
        define_number(out, "TILE_ITEMS", sizes.side[ACROSS]);
        write_files(out, "map/rectangle_gpu.cl");
    }
    if (id.kernel->takes_promoted) write_files(out, "map/promoted_gpu.cl");
    write_for_each_parameter(out, id, sizes.pack,
                             "declared/argument_pack_gpu.cl map/operand_gpu.cl");
    write_usual_values(out, id, kernel, traits);
    write_files(out, "map/map_gpu.cl");
}

// All of the program that precedes the body. cl/map/map_gpu.cl and map_cpu.cl hold the entries.
void write_map_skeleton(FILE *out, signature id, const device_traits *traits)
{
    write_common(out, id.wide, traits);
    if (traits->shape == SHAPE_CPU) write_files(out, "common/cpu.cl");
    write_arguments(out, id);
    define_number(out, "MAP_COLUMNS", id.kernel->columns);
    define_number(out, "MAP_AXES", id.kernel->most_axes);
    write_files(out, "map/parameters.h map/map.cl");

    if (traits->shape == SHAPE_GPU) {
        write_files(out, "map/patch_gpu.cl");
        write_promoted(out, id, traits);
        for (int kernel = 0; kernel < MAP_KERNELS; kernel++)
            write_gpu_kernel(out, id, kernel, traits);
        return;
    }
    write_files(out, "map/stage_cpu.cl");
    write_promoted(out, id, traits);
    define_name_and_sizes(out, map_kernels[MAP_ROWS].name, size_kernel(id, MAP_ROWS, traits));
    write_for_each_parameter(out, id, 1, "map/operand_cpu.cl");
    write_usual_values(out, id, MAP_ROWS, traits);
    write_files(out, "map/map_cpu.cl");
}

static void write_body(FILE *out, signature id, const device_traits *traits)
{
    write_loop_hint(out, id, traits);
    fputs("ndcl_inline void ndcl_body(ndcl_values *ndcl_in)\n{\n", out);
    write_statements(out, id, PART_BODY);
    fputs("}\n", out);
}

ndcl_status check_map(ndcl_kernel *kernel)
{
    bool writes = false, maps_an_array = false;
    for (int n = 0; n < kernel->declared.count; n++) {
        const parameter *declared = &kernel->declared.parameters[n];
        writes |= is_written(declared);
        maps_an_array |= is_array(declared) && declared->is_mapped;
    }
    if (!writes) return refuse_parameter(kernel, 0, "a map needs an out or inout parameter");
    if (maps_an_array) return NDCL_OK;
    return refuse_parameter(kernel, 0,
                            "a map needs an array to run over, declared without [:] or with ...");
}

static const declared_rules rules = {
    .caller = "ndcl_call",
    .check = check_map,
    .header_bytes = sizeof(map_header),
    .write_skeleton = write_map_skeleton,
    .write_functions = write_body,
};

const program_family map_family = {
    .name = "map",
    .size_kernel = size_map,
    .tuning = &map_tuning,
    .list_kernels = list_map_kernels,
    FROM_DECLARATIONS(&rules),
};
