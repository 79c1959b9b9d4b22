// What docs/masks.md and docs/sets.md promise of programs and scratch memory.
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_cache.h>
#include <ndcl_index.h>
#include <ndcl_sort.h>

static void call_each(ndcl_device *device, int64_t side, bool transposed)
{
    ndcl_stream *s = ndcl_default_stream(device);
    ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(side, side), 0);
    ndcl_array mask = array_filled(s, NDCL_BOOL, NDCL_SHAPE(side, side), 1), made[6] = {{0}};
    const ndcl_array view = transposed ? ndcl_transpose(a) : a;
    const ndcl_unique_options options = {sizeof options, .inverse = &made[5]};
    expect_ok(ndcl_take_mask(s, &made[0], view, transposed ? ndcl_transpose(mask) : mask, 0));
    expect_ok(ndcl_put_mask(s, view, mask, made[0], 0));
    expect_ok(ndcl_nonzero(s, &made[1], view));
    expect_ok(ndcl_unique(s, &made[2], view, &options));
    expect_ok(ndcl_searchsorted(s, ndcl_new(&made[3]), made[2], view, NULL));
    expect_ok(ndcl_isin(s, ndcl_new(&made[4]), view, view));
    expect_ok(ndcl_wait(s));
    for (int i = 0; i < LENGTH_OF(made); i++)
        expect_ok(ndcl_release(&made[i]));
    expect_ok(ndcl_release(&a) || ndcl_release(&mask));
}

TEST(tiny_arrays_on_a_cpu_record_all_that_a_gpu_needs)
{
    ndcl_device *cpu =
        open_with((ndcl_open_options){.kernel_shape = NDCL_KERNELS_CPU, .record = "tiny"});
    ndcl_device *gpu =
        open_with((ndcl_open_options){.kernel_shape = NDCL_KERNELS_GPU, .record = "large"});
    call_each(cpu, 1, false);
    call_each(gpu, 150, false);
    if (testing_in_full()) call_each(gpu, 150, true);

    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_manifest_file(manifest, "tiny"));
    expect_ok(ndcl_complete_manifest(manifest, gpu));
    const int covered = ndcl_count_signatures(manifest);
    expect_ok(ndcl_add_manifest_file(manifest, "large"));
    assert_int_equal(ndcl_count_signatures(manifest), covered);
    ndcl_destroy_manifest(manifest);
    ndcl_close(gpu);
    ndcl_close(cpu);
}

enum { COUNT = 1 << 18 };

// Bytes for each of COUNT elements, since this was last asked. Live arrays are not scratch.
static double scratch_of(ndcl_device *device, ndcl_status status)
{
    expect_ok(status);
    buffer_pool *pool = &device_behind(device)->pool;
    const int64_t bytes = pool->peak_bytes - pool->used_bytes;
    pool->peak_bytes = pool->used_bytes;
    return (double)bytes / COUNT;
}

// The pool rounds sizes up, by less than this factor.
#define expect_scratch(call, bytes) assert_true(scratch_of(device, call) <= 1.3 * (bytes))

TEST(scratch_memory_is_as_stated)
{
    need_elements(COUNT);
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_stream *s = ndcl_default_stream(device);
    const ndcl_array a = array_counting(s, NDCL_F32, NDCL_SHAPE(COUNT), 0);
    const ndcl_array mask = array_filled(s, NDCL_BOOL, NDCL_SHAPE(COUNT), 1);
    const ndcl_array turned = ndcl_transpose(ndcl_reshape(a, NDCL_SHAPE(512, 512)));
    const ndcl_array turned_mask = ndcl_transpose(ndcl_reshape(mask, NDCL_SHAPE(512, 512)));
    ndcl_array made[8] = {{0}};
    const double sort = scratch_of(device, ndcl_sort(s, ndcl_new(&made[0]), a, 0, NULL));

    expect_scratch(ndcl_take_mask(s, &made[1], a, mask, 0), 0.25);
    expect_scratch(ndcl_put_mask(s, a, mask, made[1], 0), 0.25);
    expect_scratch(ndcl_nonzero(s, &made[2], a), 0.25);
    expect_scratch(ndcl_take_mask(s, &made[3], turned, turned_mask, 0), 0.25 + 1 + 4);
    expect_scratch(ndcl_unique(s, &made[4], a, NULL), 4 + sort + 1.25 + 8);
    expect_scratch(ndcl_searchsorted(s, ndcl_new(&made[5]), a, ndcl_select(a, 0, 9), NULL), 0);
    expect_scratch(ndcl_searchsorted(s, ndcl_new(&made[6]), a, a, NULL), 4);
    expect_scratch(ndcl_isin(s, ndcl_new(&made[7]), a, a), 4 + sort + 4);
    expect_scratch(ndcl_put_mask(s, turned, turned_mask, ndcl_real(0), 0), 0.25);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(tiny_arrays_on_a_cpu_record_all_that_a_gpu_needs),
        cmocka_unit_test(scratch_memory_is_as_stated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
