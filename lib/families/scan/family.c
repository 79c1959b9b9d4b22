#include "families/scan/family.h"

#include "base/integers.h"
#include "base/types.h"
#include "families/scan/tuning.h"
#include "program/files.h"

// Each needs a register for its place in the tile as well.
enum { SCAN_SCALAR_LOADS = 8 };

static kernel_sizes size_on_gpu(signature id, int kernel, const device_traits *traits)
{
    const int width = input_width(id), bytes = state_bytes(id.operation, id.type);
    const int elements =
        tuned(&scan_tuning, SCAN_ITEM_ELEMENTS, width, traits) * 4 / (int)larger(bytes, 4);
    const int pack = (int)smaller(VECTOR_BYTES / bytes, 4);
    const int strip = tuned(&scan_tuning, SCAN_STRIP_BYTES, width, traits) /
                      describe_type(result_type(id.operation, id.type))->width;
    switch (kernel) {
    case SCAN_TILED:
        return (kernel_sizes){
            .pack = 1, .depth = (int)smaller(elements, SCAN_SCALAR_LOADS), .side[TARGET] = strip};
    case SCAN_TILED_PACKS:
        if (pack == 1) return NO_KERNEL;
        return (kernel_sizes){.pack = pack, .depth = elements / pack, .side[TARGET] = strip};
    case SCAN_LINES:
        return (kernel_sizes){.pack = 1, .depth = elements / 2};
    default:
        return NO_KERNEL;
    }
}

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (traits->shape == SHAPE_CPU) {
        const int bytes = tuned(&scan_tuning, SCAN_TILE_KIB, input_width(id), traits) << 10;
        return (kernel_sizes){.pack = 1, .volume = bytes / state_bytes(id.operation, id.type)};
    }
    kernel_sizes sizes = size_on_gpu(id, kernel, traits);
    sizes.group = tuned(&scan_tuning, SCAN_GROUP, input_width(id), traits);
    return sizes;
}

static void write_settings(FILE *out, signature id, int kernel, const device_traits *traits)
{
    const int result_width = describe_type(result_type(id.operation, id.type))->width;
    define_pack_bytes(out, id, kernel, traits);
    define_number(out, "RESULT_PACK_BYTES", size(id, kernel, traits).pack * result_width);
}

static const family_files files = {
    .buffers = 3,
    .parameters = "reduce/parameters.h scan/parameters.h",
    .parameter_bytes = sizeof(scan_parameters),
    .write_types = write_reduction_types,
    .write_settings = write_settings,
    .on[SHAPE_GPU] =
        {
            "common/arithmetic.cl reduce/operators.cl scan/scan.cl scan/scan_gpu.cl",
            {
                [SCAN_TILED] = {"scan_tiled_elements", .files = "scan/tiled_gpu.cl"},
                [SCAN_TILED_PACKS] = {"scan_tiled_packs", .files = "scan/tiled_gpu.cl"},
                [SCAN_LINES] = {"scan_lines", .files = "scan/lines_gpu.cl"},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl common/arithmetic.cl reduce/operators.cl scan/scan.cl",
            {[SCAN_TILED] = {"scan_tiled", .files = "scan/scan_cpu.cl"}},
        },
};

static void list_rows(void)
{
    // So that "sum" selects the reduction alone.
    static const char *const names[LAST_SCAN + 1] = {[NDCL_SUM] = "cumsum",
                                                     [NDCL_PROD] = "cumprod",
                                                     [NDCL_MIN] = "cummin",
                                                     [NDCL_MAX] = "cummax"};
    for (int scanned = FIRST_REDUCTION; scanned <= LAST_SCAN; scanned++) {
        for (int type = FIRST_TYPE; type <= LAST_TYPE; type++)
            add_row("scan", names[scanned], type, scan_signature((ndcl_reduction)scanned, type));
    }
}

const program_family scan_family = {
    .name = "scan",
    .list_rows = list_rows,
    .spell = spell_with_operator,
    .list_needed = list_reduction_needs,
    .needs_fp64 = reduces_in_fp64,
    .size_kernel = size,
    .tuning = &scan_tuning,
    FROM_FILES(&files),
};
