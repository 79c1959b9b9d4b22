#include "support/devices/variants.h"

#include "support/arrays/numbers.h"
#include "support/devices/any_sizes.h"
#include "support/harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    const char *name;
    ndcl_open_options options;
    ndcl_device *device;
} variants[] = {
    [GPU_KERNELS] = {"GPU kernels", {.kernel_shape = NDCL_KERNELS_GPU}, NULL},
    [CPU_KERNELS] = {"CPU kernels", {.kernel_shape = NDCL_KERNELS_CPU}, NULL},
    [WIDE_GPU_KERNELS] = {"wide GPU kernels",
                          {.kernel_shape = NDCL_KERNELS_GPU, .wide_indices = 1},
                          NULL},
    [NATIVE_KERNELS] = {"the device's own kernels", {0}, NULL},
};

static bool kernels_are(const char *choice)
{
    const char *value = getenv("NDCL_TEST_KERNELS");
    return value && strcmp(value, choice) == 0;
}

static const ndcl_open_options *options_of(kernel_variant variant)
{
    const bool forced = kernels_are("only-gpu") ? variant != WIDE_GPU_KERNELS
                                                : kernels_are("gpu") && variant == NATIVE_KERNELS;
    ndcl_open_options *options = &variants[forced ? GPU_KERNELS : variant].options;
    options->size = sizeof *options;
    return options;
}

bool is_tested(kernel_variant variant, int chosen)
{
    if (variant == CPU_KERNELS && kernels_are("only-gpu")) return false;
    if (quick_test() && (!(chosen & IN_SAMPLE) || variant == WIDE_GPU_KERNELS)) return false;
    return chosen & 1 << variant || testing_in_full();
}

bool takes_large_arrays(kernel_variant variant)
{
    return options_of(variant)->kernel_shape != NDCL_KERNELS_GPU ||
           variant_info(variant).kind != NDCL_DEVICE_CPU || testing_in_full();
}

bool computes_in(kernel_variant variant, ndcl_type type)
{
    return !uses_doubles(type) || variant_info(variant).has_fp64;
}

ndcl_device *variant_device(kernel_variant variant)
{
    if (variants[variant].device) return variants[variant].device;
    ndcl_open_options options = *options_of(variant);
    char sizes[SIZES_TEXT];
    const long seed = test_setting("NDCL_TEST_SIZES", 0);
    if (seed) {
        draw_sizes(options, (uint64_t)(seed + test_setting("NDCL_TEST_SEED", 0)), sizes);
        options.sizes = sizes;
    }
    expect_ok(ndcl_open(&options, &variants[variant].device));
    return variants[variant].device;
}

ndcl_device_info variant_info(kernel_variant variant)
{
    ndcl_device_info info = {.size = sizeof info};
    expect_ok(ndcl_get_device_info(variant_device(variant), &info));
    return info;
}

uint64_t count_launches(kernel_variant variant)
{
    ndcl_counters counters = {.size = sizeof counters};
    expect_ok(ndcl_get_counters(variant_device(variant), &counters));
    return counters.launches;
}

ndcl_stream *variant_stream(kernel_variant variant)
{
    tell(" [%s]", variants[variant].name);
    return ndcl_default_stream(variant_device(variant));
}

int close_variants(void **state)
{
    (void)state;
    uint64_t launches = 0;
    for (int i = 0; i < LENGTH_OF(variants); i++) {
        if (variants[i].device) launches += count_launches((kernel_variant)i);
        ndcl_close(variants[i].device);
        variants[i].device = NULL;
    }
    if (launches || !quick_test()) return 0;

    // cmocka would print a teardown's failure and still succeed.
    fprintf(stderr, "the sample %s launched nothing\n", quick_test());
    exit(1);
}
