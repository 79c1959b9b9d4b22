#include "families/convolve/family.h"

#include "families/copy/family.h"
#include "families/elementwise/maps.h"
#include "families/fft/family.h"
#include "program/files.h"

enum { CPU_RUN_BYTES = 4096 };

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    const int width = describe_type(accumulator_type(id.type))->width;
    if (kernel != CONVOLVE_DIRECTLY) return NO_KERNEL;
    if (traits->shape == SHAPE_CPU)
        return (kernel_sizes){.pack = 1, .volume = CPU_RUN_BYTES / width};
    return (kernel_sizes){1, small_group(traits), .depth = width > 4 ? 4 : 8};
}

static void write_types(FILE *out, signature id)
{
    const int sum = accumulator_type(id.type);
    write_typedef(out, "input_t", id.type);
    write_typedef(out, "number", sum);
    write_typedef(out, "real", real_part_type(sum));
    write_conversion(out, "to_number", id.type, sum);
    write_conversion(out, "to_input", sum, id.type);
    define_text(out, "NUMBER_CLASS", class_macro(sum));
}

static const family_files files = {
    .buffers = 3,
    .parameters = "convolve/parameters.h",
    .parameter_bytes = sizeof(convolve_parameters),
    .write_types = write_types,
    .on[SHAPE_GPU] = {"common/arithmetic.cl convolve/convolve.cl",
                      {{"convolve", .files = "convolve/convolve_gpu.cl"}}},
    .on[SHAPE_CPU] = {"common/cpu.cl common/arithmetic.cl convolve/convolve.cl",
                      {{"convolve", .files = "convolve/convolve_cpu.cl"}}},
};

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        const int computed = computed_type(type);
        catalogue_row *row = add_row("convolve", "convolve", type, convolve_signature(computed));
        if (computed == type) continue;
        row->cast = copy_signature(type, computed);
        add_row("convolve", "convolve", type, copy_signature(computed, type));
    }
}

static signature_name spell(signature id)
{
    signature_name name = {"convolve"};
    append_word(&name, describe_type(id.type)->name);
    return name;
}

signature spectral_product(int type)
{
    return builtin_signature(NDCL_MULTIPLY, complex_type(type));
}

static void list_needs(signature id, signature_list *needed)
{
    need_copies(needed, id.type);
    if (!is_inexact(id.type)) return;
    need(needed, fft_signature(id.type, 0));
    need(needed, spectral_product(id.type));
}

const program_family convolve_family = {
    .name = "convolve",
    .list_rows = list_rows,
    .spell = spell,
    .list_needed = list_needs,
    .needs_fp64 = names_fp64,
    .size_kernel = size,
    FROM_FILES(&files),
};
