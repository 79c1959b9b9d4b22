// Faults in matrix products, and inside CLBlast, which calls back into the library.
#include "families/matmul/clblast/library.h"
#include "faults/injector.h"
#include "faults/scene.h"
#include "support/devices/inside.h"

#include <ndcl_blas.h>
#include <stdlib.h>
#include <string.h>

static char *first_text;

// CLBlast keeps what it made for a device for ever, so a fault must not leave it anything false.
static void set_up_clblast(void)
{
    physical_device fresh = device_behind(device)->physical;
    fresh.id = make_alias(fresh.id);
    char *text;
    ATTEMPT(assemble_blas_program(&fresh, matmul_signature(BLAS_GEMM, NDCL_F32), &text));
    if (!first_text) first_text = text;
    assert_int_equal(strcmp(text, first_text), 0);
    if (text != first_text) free(text);
}

static void multiply(void)
{
    ndcl_array a = {0}, b = {0};
    ATTEMPT(ndcl_upload(stream, ndcl_new(&a), MATRIX));
    for (int kernels = NDCL_MATMUL_CLBLAST; kernels <= NDCL_MATMUL_OWN; kernels++) {
        const ndcl_matmul_options options = {sizeof options, .kernels = kernels};
        ATTEMPT(ndcl_matmul(stream, ndcl_new(&b), a, ndcl_transpose(a), &options));
        expect_floats(&b, VALUES(14, 32, 32, 77));
    }
    expect_ok(ndcl_release(&a));
    expect_no_array_left();
}

TEST(products_survive_any_fault)
{
    open_scene();
    sweep(set_up_clblast);
    free(first_text);
    sweep(multiply);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(products_survive_any_fault)};
    return cmocka_run_group_tests(tests, NULL, forget_driver_objects);
}
