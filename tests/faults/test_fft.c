// Faults in transforms: in their tables, in Bluestein's method, and in a convolution.
#include "faults/injector.h"
#include "faults/scene.h"
#include "support/devices/inside.h"

#include <ndcl_fft.h>

static void forget_tables(void)
{
    table_cache *tables = &device_behind(device)->tables;
    drop_tables(tables);
    *tables = (table_cache){0};
}

static void transform_a_prime(void)
{
    const ndcl_fft_options padded = {sizeof padded, .lengths = NDCL_SHAPE(67)};
    ndcl_array spectra = {0};
    ATTEMPT(ndcl_rfft(stream, ndcl_new(&spectra), MATRIX, NDCL_AXES(1), &padded));
    float first[2] = {0};
    ATTEMPT(ndcl_download(stream, ndcl_host(first, NDCL_C64, NDCL_RANK_0),
                          ndcl_select(ndcl_select(spectra, 0, 1), 0, 0)));
    assert_float_equal(first[0], 15, 1e-4);
    expect_ok(ndcl_release(&spectra));
    forget_tables();
    expect_no_array_left();
}

static void convolve_by_transforms(void)
{
    const ndcl_convolve_options options = {sizeof options, .method = NDCL_CONVOLVE_BY_FFT};
    ndcl_array sums = {0};
    ATTEMPT(ndcl_convolve(stream, ndcl_new(&sums), MATRIX,
                          ndcl_host(counting, NDCL_F32, NDCL_SHAPE(2)), NDCL_AXES(1), &options));
    expect_floats(&sums, VALUES(1, 4, 7, 6, 4, 13, 16, 12));
    forget_tables();
    expect_no_array_left();
}

TEST(transforms_survive_any_fault)
{
    open_scene();
    sweep(transform_a_prime);
    sweep(convolve_by_transforms);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(transforms_survive_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
