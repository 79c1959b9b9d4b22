// Products where CLBlast is missing, broken or not worth using. The functions here stand for it.
#include "runtime/device.h"
#include "runtime/programs/manifest.h"
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/devices/paper.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <clblast_c.h>
#include <ndcl_blas.h>
#include <string.h>

// Its kernel writes a wrong answer, to show who ran.
enum { MARK = -1 };
static const char marking[] = "kernel void mark(global float *c) { *c = -1; }";

typedef struct {
    const char *lacks; // The start of the names that cannot be found.
    const char *text, *kernel;
    CLBlastStatusCode status, tuning_status;
    bool copies_buffers, is_idle;
    int look_ups, calls;
} behaviour;

static behaviour fake;

// NOLINTNEXTLINE(readability-function-size): the parameters are CLBlast's.
static CLBlastStatusCode gemm(CLBlastLayout layout, CLBlastTranspose a_order,
                              CLBlastTranspose b_order, size_t m, size_t n, size_t k, float alpha,
                              cl_mem a, size_t a_offset, size_t a_step, cl_mem b, size_t b_offset,
                              size_t b_step, float beta, cl_mem c, size_t c_offset, size_t c_step,
                              cl_command_queue *queue, cl_event *event)
{
    (void)layout, (void)a_order, (void)b_order, (void)m, (void)n, (void)k, (void)alpha, (void)beta;
    (void)a_offset, (void)a_step, (void)b, (void)b_offset, (void)b_step, (void)c_offset,
        (void)c_step;
    fake.calls++;
    if (fake.is_idle) return CLBlastSuccess;
    if (fake.copies_buffers) clEnqueueCopyBuffer(*queue, a, c, 0, 0, 4, 0, NULL, NULL);

    cl_context context;
    const size_t one = 1;
    const char *text = fake.text ? fake.text : marking;
    clRetainCommandQueue(*queue);
    clGetCommandQueueInfo(*queue, CL_QUEUE_CONTEXT, sizeof(void *), &context, NULL);
    cl_program source = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    cl_kernel kernel = clCreateKernel(source, fake.kernel ? fake.kernel : "mark", NULL);
    clSetKernelArg(kernel, 0, sizeof(void *), &c);
    clEnqueueNDRangeKernel(*queue, kernel, 1, NULL, &one, &one, 0, NULL, event);
    clReleaseKernel(kernel);
    clReleaseProgram(source);
    clReleaseCommandQueue(*queue);
    return fake.status;
}

static CLBlastStatusCode tune(cl_device_id device, const char *kernel, CLBlastPrecision precision,
                              size_t count, const char **names, const size_t *values)
{
    (void)device, (void)kernel, (void)precision, (void)count, (void)names, (void)values;
    return fake.tuning_status;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names.
void *__real_os_find_function(const char *library, const char *name);
void *__wrap_os_find_function(const char *library, const char *name);

void *__wrap_os_find_function(const char *library, const char *name)
{
    if (!library || !strstr(library, "clblast")) return __real_os_find_function(library, name);
    fake.look_ups++;
    if (fake.lacks && strstr(name, fake.lacks) == name) return NULL;
    void *found;
    void (*function)(void) = strstr(name, "Override") ? (void (*)(void))tune : (void (*)(void))gemm;
    memcpy(&found, &function, sizeof found);
    return found;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static int excuses;
static saved_message excuse;

static void hear(ndcl_log_level level, const char *line, void *context)
{
    (void)level, (void)context;
    if (!strstr(line, "ndcl's own kernels take CLBlast's place: ")) return;
    excuses++;
    memccpy(excuse.text, line, '\0', sizeof excuse.text - 1);
}

static ndcl_device *open_beside(behaviour library, ndcl_open_options options)
{
    fake = library;
    excuses = 0;
    options.log_callback = hear;
    return open_with(options);
}

static void expect_one_excuse(const char *words)
{
    assert_int_equal(excuses, 1);
    if (!strstr(excuse.text, words)) fail_case("the log has: %s", excuse.text);
    excuses = 0;
}

// A stack of two squares of threes, times itself, is added to ones. A repeated sum would show.
static float first_of_product(ndcl_device *device, ndcl_matmul_kernels kernels, int64_t side)
{
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_matmul_options options = {sizeof options, .kernels = kernels};
    const ndcl_shape shape = NDCL_SHAPE(2, side, side);
    ndcl_array a = array_filled(stream, NDCL_F32, shape, 3);
    ndcl_array c = array_filled(stream, NDCL_F32, shape, 1);
    set_message("earlier");
    expect_ok(ndcl_gemm(stream, c, ndcl_real(1), a, a, ndcl_real(1), &options));
    assert_string_equal(ndcl_last_error(), "earlier");

    float result[2 * 8 * 8] = {0};
    expect_ok(ndcl_download(stream, ndcl_host(result, NDCL_F32, shape), c));
    for (int64_t i = 1; i < ndcl_count(c) && result[0] != MARK; i++)
        assert_true(result[i] == result[0]);
    expect_ok(ndcl_release(&a));
    expect_ok(ndcl_release(&c));
    return result[0];
}

static void expect_our_product(ndcl_device *device, ndcl_matmul_kernels kernels, int64_t side)
{
    assert_true(first_of_product(device, kernels, side) == (float)(9 * side + 1));
}

static ndcl_manifest *naming_gemm(void)
{
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_signature(manifest, "gemm.f32"));
    return manifest;
}

static bool lists(const ndcl_manifest *manifest, const char *name)
{
    for (int i = 0; i < ndcl_count_signatures(manifest); i++) {
        if (strcmp(ndcl_signature_at(manifest, i), name) == 0) return true;
    }
    return false;
}

static void expect_to_do_without(behaviour library, const char *reason)
{
    ndcl_device *device = open_beside(library, (ndcl_open_options){.record = "used"});
    expect_our_product(device, NDCL_MATMUL_CLBLAST, 2);
    expect_our_product(device, NDCL_MATMUL_CLBLAST, 3);
    expect_one_excuse(reason);
    ndcl_close(device);
    expect_text("used", "ndcl manifest 1\ncopy.w4\ngemm.f32\nmatmul.f32\n");

    ndcl_manifest *manifest = naming_gemm();
    device = open_beside(library, (ndcl_open_options){0});
    expect_ok(ndcl_precompile(device, manifest, 0, NULL));
    expect_one_excuse(reason);
    expect_ok(ndcl_prepare_async(device, manifest));
    expect_ok(ndcl_wait_prepared(device));
    expect_ok(ndcl_prepare(device, manifest));
    expect_one_excuse(reason);
    expect_ok(ndcl_complete_manifest(manifest, device));
    assert_true(lists(manifest, "matmul.f32") && lists(manifest, "gemm.f32") == !library.lacks);
    ndcl_destroy_manifest(manifest);
    ndcl_close(device);
}

TEST(a_cpu_does_not_look_for_clblast_but_records_its_program)
{
    ndcl_device *device = open_beside(
        (behaviour){0}, (ndcl_open_options){.record = "used", .kernel_shape = NDCL_KERNELS_CPU});
    expect_our_product(device, NDCL_MATMUL_DEFAULT, 8);
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_manifest_file(manifest, "used"));
    expect_ok(ndcl_complete_manifest(manifest, device));
    assert_true(lists(manifest, "matmul.f32") && !lists(manifest, "gemm.f32"));
    assert_int_equal(fake.look_ups + excuses, 0);
    ndcl_destroy_manifest(manifest);
    ndcl_close(device);
    expect_text("used", "ndcl manifest 1\ncopy.w4\ngemm.f32\nmatmul.f32\n");
}

// Completing twice changes nothing. The manifest is destroyed.
static void expect_kept(ndcl_manifest *listed, const char *name, bool on_gpu, bool on_cpu)
{
    for (int is_cpu = 0; is_cpu < 2; is_cpu++) {
        device_traits traits = is_cpu ? paper_cpu.traits : paper_gpus[0].traits;
        traits.has_blas = traits.has_fp64 = true;
        traits.is_hopper = !is_cpu;
        ndcl_manifest *once, *twice;
        expect_ok(complete_manifest(listed, &traits, &once));
        expect_ok(complete_manifest(once, &traits, &twice));
        assert_int_equal(lists(twice, name), is_cpu ? on_cpu : on_gpu);
        ndcl_destroy_manifest(once);
        ndcl_destroy_manifest(twice);
    }
    ndcl_destroy_manifest(listed);
}

static ndcl_manifest *selecting(const char *operations)
{
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(operations ? ndcl_add_builtins(manifest, NULL, operations)
                         : ndcl_add_manifest_file(manifest, "used"));
    return manifest;
}

TEST(clblasts_programs_are_built_where_they_are_the_default_or_are_named)
{
    put_text("used", "ndcl manifest 1\ngemm.f32\nmatmul.f32\n");
    expect_kept(selecting(NULL), "gemm.f32", true, false);
    expect_kept(selecting("matmul"), "dot.f64", true, false);
    expect_kept(selecting("matmul"), "gemm.f64", false, false); // For the tensor cores.
    expect_kept(selecting("matmul,gemm"), "gemm.f64", true, true);
    expect_kept(naming_gemm(), "gemm.f32", true, true);
}

TEST(a_missing_library_or_function_is_done_without)
{
    expect_to_do_without((behaviour){.lacks = "CLBlast"}, "cannot load CLBlastSgemm");
    expect_to_do_without((behaviour){.lacks = "CLBlastZdotu"}, "cannot load CLBlastZdotu");

    ndcl_device *gpu = open_beside((behaviour){.lacks = "CLBlast"},
                                   (ndcl_open_options){.kernel_shape = NDCL_KERNELS_GPU});
    expect_our_product(gpu, NDCL_MATMUL_DEFAULT, 2);
    expect_one_excuse("gemm.f32: cannot load");
    ndcl_close(gpu);
}

TEST(a_library_that_takes_no_tuning_is_done_without)
{
    if (bare_device()->device->info.kind != NDCL_DEVICE_CPU) skip(); // Most GPUs are not tuned.
    expect_to_do_without((behaviour){.tuning_status = CLBlastMissingOverrideParameter}, "be tuned");
}

TEST(a_library_that_gives_no_program_is_done_without)
{
    // That is its status for an exception.
    expect_to_do_without((behaviour){.status = CLBlastUnexpectedError}, "its status is -2039");
    expect_to_do_without((behaviour){.copies_buffers = true}, "cannot be recorded");
    expect_to_do_without((behaviour){.is_idle = true}, "planned no launch");
    expect_to_do_without((behaviour){.text = "#error broken\n"}, "cannot build the program");
}

TEST(a_product_that_it_cannot_plan_or_launch_is_ours)
{
    ndcl_device *device = open_beside((behaviour){0}, (ndcl_open_options){0});
    assert_true(first_of_product(device, NDCL_MATMUL_CLBLAST, 2) == MARK);
    assert_int_equal(excuses, 0);

    fake = (behaviour){.status = CLBlastUnexpectedError};
    for (int i = 0; i < 2; i++) {
        expect_our_product(device, NDCL_MATMUL_CLBLAST, 3);
        expect_one_excuse("gemm.f32: CLBlast ");
    }
    assert_int_equal(fake.calls, 1);

    fake = (behaviour){.kernel = "absent"};
    expect_our_product(device, NDCL_MATMUL_CLBLAST, 4);
    expect_one_excuse("cannot launch a kernel");

    fake = (behaviour){0};
    assert_true(first_of_product(device, NDCL_MATMUL_CLBLAST, 5) == MARK);
    ndcl_close(device);
}

// As when the cache was filled on a machine without CLBlast, or with another version.
TEST(cache_only_mode_needs_only_our_program)
{
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_signature(manifest, "matmul.f32"));
    ndcl_device *device = open_with((ndcl_open_options){0});
    expect_ok(ndcl_prepare(device, manifest));
    ndcl_close(device);

    expect_ok(ndcl_add_signature(manifest, "gemm.f32"));
    device =
        open_beside((behaviour){.text = "// Never built."}, (ndcl_open_options){.cache_only = 1});
    expect_error(ndcl_precompile(device, manifest, 1, NULL), NDCL_ERROR_NOT_CACHED, "gemm.f32");
    expect_ok(ndcl_prepare(device, manifest));
    expect_our_product(device, NDCL_MATMUL_CLBLAST, 2);
    expect_one_excuse("gemm.f32: not in the cache");
    ndcl_destroy_manifest(manifest);
    ndcl_close(device);
}

// The order matters, since functions that are found and tunings that are taken stay so.
int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(a_cpu_does_not_look_for_clblast_but_records_its_program),
        in_scratch(clblasts_programs_are_built_where_they_are_the_default_or_are_named),
        in_scratch(a_missing_library_or_function_is_done_without),
        in_scratch(a_library_that_takes_no_tuning_is_done_without),
        in_scratch(a_library_that_gives_no_program_is_done_without),
        in_scratch(a_product_that_it_cannot_plan_or_launch_is_ours),
        in_scratch(cache_only_mode_needs_only_our_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
