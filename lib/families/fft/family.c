#include "families/copy/family.h"
#include "families/elementwise/maps.h"
#include "families/fft/factors.h"
#include "families/fft/split.h"
#include "families/fft/tuning.h"
#include "program/files.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static kernel_sizes size(signature id, int kernel, const device_traits *traits)
{
    if (!id.length) return size_general_fft(id.type, kernel, traits);
    const fixed_sweep sweep = describe_fixed_sweep(id, kernel, traits);
    if (!sweep.length) return NO_KERNEL;
    kernel_sizes sizes = size_general_fft(id.type, sweep.tile.kernel, traits);
    if (traits->shape == SHAPE_GPU && sizes.volume)
        sizes.volume = sweep.tile.lines * sweep.tile.pitch;
    return sizes;
}

static void write_types(FILE *out, signature id)
{
    define_text(out, "REAL", describe_type(id.type)->real);
    define_number(out, "IS_DOUBLE", id.type == NDCL_F64);
}

static void write_settings(FILE *out, signature id, int kernel, const device_traits *traits)
{
    const fixed_sweep sweep = describe_fixed_sweep(id, kernel, traits);
    const uint64_t radices = sweep.length ? choose_radices(sweep.length, traits->shape) : 0;
    char literal[32];
    snprintf(literal, sizeof literal, "%" PRIu64 "UL", radices);
    define_number(out, "IS_POWER", (sweep.length ? sweep.tile.kernel : kernel) != FFT_MIXED);
    define_number(out, "FIXED_LENGTH", sweep.length);
    define_text(out, "FIXED_RADICES", literal);
    define_number(out, "FIXED_PASSES", count_passes(radices));
    define_number(out, "FIXED_LINES", sweep.tile.lines);
    define_number(out, "FIXED_PITCH", sweep.tile.pitch);
}

#define GPU_SWEEP .files = "fft/ends_gpu.cl fft/power_gpu.cl fft/mixed_gpu.cl"
#define CPU_SWEEP .files = "fft/sweep_cpu.cl"

static const family_files files = {
    .buffers = 5,
    .parameters = "fft/parameters.h",
    .parameter_bytes = sizeof(fft_parameters),
    .write_types = write_types,
    .write_settings = write_settings,
    .on[SHAPE_GPU] =
        {
            "fft/number_gpu.cl fft/arithmetic.cl fft/butterflies.cl fft/butterflies_gpu.cl "
            "fft/tile_gpu.cl fft/passes_gpu.cl",
            {
                [FFT_CHIRP] = {"fft_chirp", "fft/chirp.cl", sizeof(chirp_parameters)},
                [FFT_MIXED] = {"fft_mixed", GPU_SWEEP},
                [FFT_POWER] = {"fft_power", GPU_SWEEP},
                [FFT_LONG_POWER] = {"fft_long_power", GPU_SWEEP},
                [FFT_FIXED] = {"fft_first", GPU_SWEEP},
                {"fft_second", GPU_SWEEP},
                {"fft_third", GPU_SWEEP},
                {"fft_fourth", GPU_SWEEP},
            },
        },
    .on[SHAPE_CPU] =
        {
            "common/cpu.cl fft/number_cpu.cl fft/arithmetic.cl fft/butterflies.cl "
            "fft/passes_cpu.cl fft/bundle_cpu.cl fft/load_cpu.cl fft/store_cpu.cl",
            {
                [FFT_CHIRP] = {"fft_chirp", "fft/chirp.cl", sizeof(chirp_parameters)},
                [FFT_MIXED] = {"fft_mixed", CPU_SWEEP},
                [FFT_FIXED] = {"fft_first", CPU_SWEEP},
                {"fft_second", CPU_SWEEP},
                {"fft_third", CPU_SWEEP},
                {"fft_fourth", CPU_SWEEP},
            },
        },
};

static void list_rows(void)
{
    static const char *const transforms[] = {"fft", "ifft", "rfft", "irfft"};
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        const int real = fft_precision(type);
        for (int i = 0; i < 4; i++) {
            const bool is_inverse_real = strcmp(transforms[i], "irfft") == 0;
            const int input =
                is_inverse_real || is_among(type, COMPLEXES) ? complex_type(real) : real;
            catalogue_row *row = add_row("fft", transforms[i], type, fft_signature(real, 0));
            if (type != input) row->cast = copy_signature(type, input);
        }
        add_row("fft", "fftshift", type, copy_signature(type, type));
        if (!is_among(type, FLOATS)) continue;
        catalogue_row *row =
            add_row("fft", "fftfreq", type, builtin_signature(MAP_FREQUENCY, real));
        if (type == real) continue;
        row->cast = copy_signature(real, type);
        add_row("fft", "irfft", type, row->cast);
    }
}

static signature_name spell(signature id)
{
    signature_name name;
    snprintf(name.text, sizeof name.text, id.length ? "fft.%s.n%" PRIu32 : "fft.%s",
             describe_type(id.type)->name, id.length);
    return name;
}

static bool parse_fixed(const char *name, signature *id)
{
    enum { STEM = sizeof "fft.f32.n" - 1 };
    const bool is_double = strncmp(name, "fft.f64.n", STEM) == 0;
    if (!is_double && strncmp(name, "fft.f32.n", STEM) != 0) return false;
    char *end;
    const unsigned long long length = strtoull(name + STEM, &end, 10);
    if (length < 1 || length > INT32_MAX) return false;
    signature parsed = fft_signature(is_double ? NDCL_F64 : NDCL_F32, (uint32_t)length);
    parsed.wide = *end;
    if (strcmp(name_signature(parsed).text, name) != 0) return false;
    *id = parsed;
    return true;
}

static void list_needs(signature id, signature_list *needed)
{
    need(needed, fft_signature(id.type, 0));
    need_copies(needed, id.type);
    need_copies(needed, complex_type(id.type));
}

const program_family fft_family = {
    .name = "fft",
    .list_rows = list_rows,
    .spell = spell,
    .parse_unlisted = parse_fixed,
    .list_needed = list_needs,
    .needs_fp64 = names_fp64,
    .size_kernel = size,
    .tuning = &fft_tuning,
    FROM_FILES(&files),
};
