#include "source/program_text.h"

#include "base/integers.h"
#include "base/operators.h"
#include "base/status.h"
#include "base/types.h"
#include "cl/parameters.h"
#include "source/catalogue.h"
#include "source/kernels.h"
#include "source/map_reduce_text.h"
#include "source/map_text.h"
#include "source/raw_text.h"
#include "source/text.h"

enum { MAX_SHARED_FILES = 5 };

// No name in a program begins another, or Oclgrind counts the local memory of both as the first's.
typedef struct {
    const char *name;
    const char *file; // A template, if several kernels name it. Null if the kernel before has it.
    size_t parameter_bytes;
} kernel_source;

// A program is the definitions of its types, some shared files, then a file for each kernel.
typedef struct {
    int buffers;
    const char *shared[MAX_SHARED_FILES];
    kernel_source kernels[MAX_KERNELS];
} family_files;

#define FLAT sizeof(flat_parameters)
#define TILED sizeof(tiled_parameters)
#define PACKED sizeof(packed_parameters)
#define TURN sizeof(turn_parameters)
#define STAGED sizeof(staged_parameters)
#define STRIPS sizeof(strip_parameters)
#define REDUCE sizeof(reduce_parameters)
#define SCAN sizeof(scan_parameters)
#define PRODUCT sizeof(product_parameters)

#define FITS(parameters, buffers) ((parameters) + (buffers) * sizeof(int64_t) <= MAX_ARGUMENT_BYTES)
_Static_assert(FITS(TURN, 1) && FITS(STRIPS, 2) && FITS(PACKED, 2) && FITS(STAGED, 2) &&
                   FITS(SCAN, 3) && FITS(REDUCE, 4) && FITS(PRODUCT, 4),
               "A launch takes too many bytes");

static const family_files copy_on_gpu = {
    2,
    {"vector_gpu.cl", "box_gpu.cl"},
    {
        [COPY_ROWS] = {"copy_rows", "copy_rows_gpu.cl", FLAT},
        [COPY_TILED] = {"copy_tiled_elements", "copy_tiled_gpu.cl", TILED},
        [COPY_TILED_PACKS] = {"copy_tiled_packs", "copy_tiled_gpu.cl", TILED},
        [COPY_PACKED] = {"copy_packed_elements", "copy_packed_gpu.cl", PACKED},
        [COPY_PACKED_PACKS] = {"copy_packed_packs", "copy_packed_gpu.cl", PACKED},
        [COPY_PLANES] = {"copy_planes", "copy_planes_gpu.cl", FLAT},
        [COPY_GENERAL] = {"copy_general", "copy_general_gpu.cl", FLAT},
    },
};

static const family_files copy_on_cpu = {
    2,
    {"cpu.cl", "run_cpu.cl", "square_cpu.cl", "traffic_cpu.cl", "gather_cpu.cl"},
    {
        [COPY_ROWS] = {"copy_rows", "copy_rows_cpu.cl", FLAT},
        [COPY_STAGED] = {"copy_staged", "copy_staged_cpu.cl", STAGED},
        [COPY_STRIPS] = {"copy_strips", "copy_strips_cpu.cl", STRIPS},
    },
};

static const family_files reverse_on_gpu = {
    1,
    {"vector_gpu.cl"},
    {
        [REVERSE_ELEMENTS] = {"reverse_elements", "reverse_gpu.cl", FLAT},
        [REVERSE_ROWS] = {"reverse_ragged_rows", "reverse_rows_gpu.cl", FLAT},
        [REVERSE_PACKS] = {"reverse_packs", "reverse_gpu.cl", FLAT},
    },
};

static const family_files reverse_on_cpu = {
    1,
    {"cpu.cl", "run_cpu.cl"},
    {[REVERSE_ELEMENTS] = {"reverse_rows", "reverse_cpu.cl", FLAT}},
};

static const family_files turn_on_gpu = {
    1,
    {"turn.cl", "turn_slot_gpu.cl"},
    {
        [TURN_ELEMENTS] = {"turn_elements", "turn_gpu.cl", TURN},
        [TURN_PACKS] = {"turn_packs", "turn_gpu.cl", TURN},
    },
};

static const family_files turn_on_cpu = {
    1,
    {"cpu.cl", "run_cpu.cl", "square_cpu.cl", "turn.cl"},
    {[TURN_ELEMENTS] = {"turn_tiles", "turn_cpu.cl", TURN}},
};

static const family_files reduce_on_gpu = {
    4,
    {"arithmetic.cl", "operators.cl", "reduce_input.cl", "reduce.cl"},
    {
        [REDUCE_ALONG] = {"reduce_along_elements", "reduce_gpu.cl", REDUCE},
        [REDUCE_ALONG_PACKS] = {"reduce_along_packs", "reduce_gpu.cl", REDUCE},
        [REDUCE_ACROSS] = {"reduce_across_elements", "reduce_gpu.cl", REDUCE},
        [REDUCE_ACROSS_PACKS] = {"reduce_across_packs", "reduce_gpu.cl", REDUCE},
        [REDUCE_MERGE] = {"reduce_merge", "reduce_gpu.cl", REDUCE},
        [REDUCE_SHORT] = {"reduce_short", "reduce_short_gpu.cl", REDUCE},
    },
};

static const family_files reduce_on_cpu = {
    4,
    {"cpu.cl", "arithmetic.cl", "operators.cl", "reduce_input.cl", "reduce.cl"},
    {
        [REDUCE_ALONG] = {"reduce_lanes", "lanes_cpu.cl lanes_input_cpu.cl reduce_cpu.cl", REDUCE},
        [REDUCE_MERGE] = {"reduce_merge", NULL, REDUCE},
    },
};

static const family_files scan_on_gpu = {
    3,
    {"arithmetic.cl", "operators.cl", "scan.cl", "scan_gpu.cl"},
    {
        [SCAN_TILED] = {"scan_tiled_elements", "scan_tiled_gpu.cl", SCAN},
        [SCAN_TILED_PACKS] = {"scan_tiled_packs", "scan_tiled_gpu.cl", SCAN},
        [SCAN_LINES] = {"scan_lines", "scan_lines_gpu.cl", SCAN},
    },
};

static const family_files scan_on_cpu = {
    3,
    {"cpu.cl", "arithmetic.cl", "operators.cl", "scan.cl"},
    {[SCAN_TILED] = {"scan_tiled", "scan_cpu.cl", SCAN}},
};

#define TILE_FILES "matmul_slab_gpu.cl matmul_lanes_gpu.cl matmul_tensor_gpu.cl matmul_tiled_gpu.cl"

static const family_files matmul_on_gpu = {
    4,
    {"matmul.cl"},
    {
        [MATMUL_TILED] = {"matmul_tiled", TILE_FILES, PRODUCT},
        [MATMUL_SMALL_TILES] = {"matmul_small_tiles", TILE_FILES, PRODUCT},
        [MATMUL_SUMS] = {"matmul_sums", "matmul_sums_gpu.cl", PRODUCT},
        [MATMUL_MERGE] = {"matmul_merge", "matmul_sums_gpu.cl", PRODUCT},
    },
};

static const family_files matmul_on_cpu = {
    4,
    {"cpu.cl", "matmul.cl"},
    {
        [MATMUL_TILED] = {"matmul_tiled", "matmul_tiled_cpu.cl", PRODUCT},
        [MATMUL_SUMS] = {"matmul_sums", "matmul_sums_cpu.cl", PRODUCT},
        [MATMUL_MERGE] = {"matmul_merge", NULL, PRODUCT},
    },
};

static const family_files *const files_of[][2] = {
    [FAMILY_COPY] = {[SHAPE_GPU] = &copy_on_gpu, [SHAPE_CPU] = &copy_on_cpu},
    [FAMILY_CAST] = {[SHAPE_GPU] = &copy_on_gpu, [SHAPE_CPU] = &copy_on_cpu},
    [FAMILY_REVERSE] = {[SHAPE_GPU] = &reverse_on_gpu, [SHAPE_CPU] = &reverse_on_cpu},
    [FAMILY_TURN] = {[SHAPE_GPU] = &turn_on_gpu, [SHAPE_CPU] = &turn_on_cpu},
    [FAMILY_REDUCE] = {[SHAPE_GPU] = &reduce_on_gpu, [SHAPE_CPU] = &reduce_on_cpu},
    [FAMILY_SCAN] = {[SHAPE_GPU] = &scan_on_gpu, [SHAPE_CPU] = &scan_on_cpu},
    [FAMILY_MATMUL] = {[SHAPE_GPU] = &matmul_on_gpu, [SHAPE_CPU] = &matmul_on_cpu},
};

kernel_list list_kernels(signature id, const device_traits *traits)
{
    if (id.family == FAMILY_MAP) return list_map_kernels(id, traits);
    if (id.family == FAMILY_RAW) return list_raw_kernels(id, traits);
    if (id.kernel) return list_map_reduce_kernels(id, traits);

    const family_files *parts = files_of[id.family][traits->shape];
    const bool on_cpu = traits->shape == SHAPE_CPU;
    kernel_list list = {0};
    for (int kernel = 0; kernel < MAX_KERNELS; kernel++) {
        if (!size_kernel(id, kernel, traits).pack) continue;
        list.kernel[kernel] = (kernel_spec){
            .name = parts->kernels[kernel].name,
            .buffers = parts->buffers,
            .parameter_bytes = parts->kernels[kernel].parameter_bytes,
            .group_size = on_cpu ? 1 : (size_t)size_kernel(id, kernel, traits).group,
            .small_grid = on_cpu,
        };
    }
    return list;
}

static void write_product_types(FILE *out, int type)
{
    const int sum = accumulator_type(type);
    write_typedef(out, "input_t", type);
    write_typedef(out, "number", sum);
    write_typedef(out, "real", real_part_type(sum));
    write_conversion(out, "to_number", type, sum);
    write_conversion(out, "to_input", sum, type);
    define_text(out, "REAL", describe_type(sum)->real);
    define_text(out, "NUMBER_CLASS", class_macro(sum));
    define_number(out, "IS_BOOL", type == NDCL_BOOL);
}

static void write_types(FILE *out, signature id)
{
    if (needs_fp64(id)) fputs("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n", out);
    if (id.width) {
        define_number(out, "WIDTH", id.width);
        write_files(out, "move.cl");
    } else if (id.family == FAMILY_CAST) {
        write_typedef(out, "source_t", id.type);
        write_typedef(out, "target_t", id.target);
        write_conversion(out, "convert", id.type, id.target);
    } else if (id.family == FAMILY_MATMUL) {
        write_product_types(out, id.type);
    } else {
        write_reduction_types(out, id.operation, id.type);
    }
}

static void write_kernel(FILE *out, signature id, int kernel, const device_traits *traits)
{
    const kernel_source *source = &files_of[id.family][traits->shape]->kernels[kernel];
    const kernel_sizes sizes = size_kernel(id, kernel, traits);
    if (!sizes.pack || !source->file) return;

    define_text(out, "NAME", source->name);
    define_number(out, "GROUP", sizes.group);
    define_number(out, "PACK", sizes.pack);
    define_number(out, "PACK_BYTES", sizes.pack * input_width(id));
    define_number(out, "DEPTH", sizes.depth);
    define_number(out, "READ_SIDE", sizes.side[SOURCE]);
    define_number(out, "WRITE_SIDE", sizes.side[TARGET]);
    define_number(out, "MAX_SIDE", (int)larger(sizes.side[SOURCE], sizes.side[TARGET]));
    define_number(out, "BOX_ROOM", box_room(sizes.volume));
    define_number(out, "VOLUME", sizes.volume);
    define_number(out, "MAX_LANES", sizes.volume);
    define_number(out, "OUTPUTS", sizes.outputs);
    define_number(out, "MERGES",
                  (id.family == FAMILY_REDUCE && kernel == REDUCE_MERGE) ||
                      (id.family == FAMILY_MATMUL && kernel == MATMUL_MERGE));
    if (id.family == FAMILY_MATMUL)
        define_number(out, "USES_TENSOR_CORES", sizes.uses_tensor_cores);
    if (id.family == FAMILY_SCAN) {
        const int result_width = describe_type(result_type(id.operation, id.type))->width;
        define_number(out, "RESULT_PACK_BYTES", sizes.pack * result_width);
    }
    write_files(out, source->file);
}

static void write_program(FILE *out, signature id, const device_traits *traits)
{
    write_common(out, id.wide, traits);
    write_types(out, id);

    const family_files *parts = files_of[id.family][traits->shape];
    for (int i = 0; i < MAX_SHARED_FILES && parts->shared[i]; i++)
        write_files(out, parts->shared[i]);
    for (int kernel = 0; kernel < MAX_KERNELS; kernel++)
        write_kernel(out, id, kernel, traits);
}

ndcl_status assemble_program(signature id, const device_traits *traits, char **text)
{
    if (id.family == FAMILY_MAP) return assemble_map(id, traits, text);
    if (id.family == FAMILY_RAW) return assemble_raw(id, traits, text);
    if (id.kernel) return assemble_map_reduce(id, traits, text);

    text_buffer buffer;
    TRY(begin_text(&buffer));
    write_program(buffer.out, id, traits);
    return end_text(&buffer, text);
}
