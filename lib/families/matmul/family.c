#include "families/matmul/family.h"

#include "base/integers.h"
#include "families/copy/family.h"
#include "families/matmul/tuning.h"
#include "program/files.h"

// With a cache line in each, these rows take 12 of the 16 registers that AVX2 has.
enum { STRIP_ROWS = 6 };

static kernel_sizes size_for_gpu(int type, int kernel, const device_traits *traits)
{
    if (kernel == MATMUL_SUMS || kernel == MATMUL_MERGE)
        return (kernel_sizes){.pack = 1, .group = traits->group_size, .depth = 8};
    const bool is_medium = kernel == MATMUL_MEDIUM_TILES;
    const int outputs =
        kernel == MATMUL_SMALL_TILES ? 4 : tuned(&matmul_tuning, MATMUL_TOTALS, type, traits);
    if (is_medium && (outputs == 4 || accumulator_type(type) == NDCL_U32)) return NO_KERNEL;

    const int across = kernel == MATMUL_TILED && traits->group_size >= 256 ? 16 : 8;
    const int terms = outputs == 8 ? MATMUL_SLAB_TERMS : MATMUL_SMALL_SLAB_TERMS;
    return (kernel_sizes){.pack = 1,
                          .group = across * (is_medium ? 2 * across : across),
                          .depth = tuned(&matmul_tuning, terms, type, traits),
                          .side = {across * outputs, across * outputs},
                          .outputs = outputs};
}

static kernel_sizes size_for_cpu(int type, int kernel, const device_traits *traits)
{
    const int sum = accumulator_type(type), width = describe_type(sum)->width;
    if (kernel == MATMUL_MEDIUM_TILES || kernel == MATMUL_SMALL_TILES) return NO_KERNEL;
    if (kernel != MATMUL_TILED) return (kernel_sizes){.pack = 1, .volume = (8 << 10) / width};

    // Three squares of real numbers, whose side is whole strips each way.
    const int real_width = describe_type(real_part_type(sum))->width;
    const int pack = LINE_BYTES / real_width, unit = pack * STRIP_ROWS / 2;
    const int64_t room =
        smaller(traits->local_bytes, tuned(&matmul_tuning, MATMUL_SLABS_KIB, type, traits) << 10);
    int reals = unit;
    while (INT64_C(3) * (reals + unit) * (reals + unit) * real_width <= room)
        reals += unit;
    const int side = reals * real_width / width;
    return (kernel_sizes){
        .pack = pack, .depth = reals, .side = {side, side}, .outputs = STRIP_ROWS};
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (kernel == MATMUL_HALVES) {
        const kernel_sizes tile = {
            .pack = 2, .group = 256, .depth = 32, .side = {128, 128}, .outputs = 8};
        return uses_tensor_cores(id.type, kernel, traits) ? tile : NO_KERNEL;
    }
    if (traits->shape == SHAPE_CPU) return size_for_cpu(id.type, kernel, traits);
    kernel_sizes sizes = size_for_gpu(id.type, kernel, traits);
    if (sizes.outputs) sizes.pack = (int)smaller(VECTOR_BYTES / input_width(id), 4);
    return sizes;
}

bool uses_tensor_cores(int type, int kernel, const device_traits *traits)
{
    if (traits->shape != SHAPE_GPU) return false;
    if (kernel == MATMUL_HALVES) return traits->multiplies_halves && type == NDCL_F16;
    if (!traits->is_hopper || type != NDCL_F64) return false;
    const kernel_sizes sizes = size_for_gpu(type, kernel, traits);
    return sizes.outputs == 8 && sizes.depth == 8;
}

static void write_types(FILE *out, signature id)
{
    const int type = id.type, sum = accumulator_type(type);
    write_typedef(out, "input_t", type);
    write_typedef(out, "number", sum);
    write_typedef(out, "real", real_part_type(sum));
    write_conversion(out, "to_number", type, sum);
    write_conversion(out, "to_input", sum, type);
    define_text(out, "REAL", describe_type(sum)->real);
    define_text(out, "NUMBER_CLASS", class_macro(sum));
    define_number(out, "IS_BOOL", type == NDCL_BOOL);
}

static void write_settings(FILE *out, signature id, int kernel, const device_traits *traits)
{
    define_pack_bytes(out, id, kernel, traits);
    const kernel_sizes sizes = size(id, kernel, traits);
    const int side = sizes.side[TARGET];
    define_number(out, "TILE_SIDE", side);
    define_number(
        out, "SLABS",
        kernel == MATMUL_SMALL_TILES ? 1 : tuned(&matmul_tuning, MATMUL_SLABS, id.type, traits));
    if (sizes.group && side)
        define_number(out, "ITEM_ROWS", side * side / sizes.group / sizes.outputs);
    define_number(out, "MERGES", kernel == MATMUL_MERGE);
    define_number(out, "USES_TENSOR_CORES", uses_tensor_cores(id.type, kernel, traits));
}

#define TILE_FILES                                                                                 \
    "matmul/slab_gpu.cl matmul/items_gpu.cl matmul/warps_gpu.cl matmul/tensor_gpu.cl "             \
    "matmul/tiled_gpu.cl"
#define HALVES_FILES "matmul/warps_gpu.cl matmul/halves_gpu.cl matmul/tiled_gpu.cl"

static const family_files files = {
    .buffers = 4,
    .parameters = "matmul/parameters.h",
    .parameter_bytes = sizeof(product_parameters),
    .write_types = write_types,
    .write_settings = write_settings,
    .on[SHAPE_GPU] =
        {
            "matmul/matmul.cl",
            {
                [MATMUL_TILED] = {"matmul_tiled", .files = TILE_FILES},
                [MATMUL_MEDIUM_TILES] = {"matmul_medium_tiles", .files = TILE_FILES},
                [MATMUL_SMALL_TILES] = {"matmul_small_tiles", .files = TILE_FILES},
                [MATMUL_SUMS] = {"matmul_sums", .files = "matmul/sums_gpu.cl"},
                [MATMUL_MERGE] = {"matmul_merge", .files = "matmul/sums_gpu.cl"},
                [MATMUL_HALVES] = {"matmul_halves", .files = HALVES_FILES},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl matmul/matmul.cl",
            {
                [MATMUL_TILED] = {"matmul_tiled", .files = "matmul/tiled_cpu.cl"},
                [MATMUL_SUMS] = {"matmul_sums", .files = "matmul/sums_cpu.cl"},
                [MATMUL_MERGE] = {.name = "matmul_merge"},
            },
        },
};

static const char *const routine_names[BLAS_ROUTINES] = {"matmul", "gemm", "gemv", "dot"};

void list_product_rows(blas_routine routine)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++)
        add_row("matmul", routine_names[routine], type,
                matmul_signature(is_blas_type(type) ? routine : OWN_KERNELS, type));
}

static void list_rows(void)
{
    list_product_rows(OWN_KERNELS);
}

signature_name spell_product(signature id)
{
    signature_name name = {""};
    append_word(&name, routine_names[id.operation]);
    append_word(&name, describe_type(id.type)->name);
    return name;
}

static void list_needs(signature id, signature_list *needed)
{
    need_copies(needed, id.type);
}

const program_family matmul_family = {
    .name = "matmul",
    .list_rows = list_rows,
    .spell = spell_product,
    .list_needed = list_needs,
    .needs_fp64 = names_fp64,
    .size_kernel = size,
    .tuning = &matmul_tuning,
    FROM_FILES(&files),
};
