// What ndcl adds to a direct call of CLBlast's SGEMM, with the same parameters for its kernels.
// This is a benchmark, not a test.
#include "families/matmul/clblast/tuning.h"
#include "support/arrays/literals.h"
#include "support/devices/inside.h"
#include "support/devices/measuring.h"
#include "support/devices/opening.h"
#include "support/harness.h"

#include <clblast_c.h>
#include <ndcl_blas.h>
#include <stdio.h>

enum { BATCHES = 15, BATCH_MS = 10 };

// ndcl remembers CLBlast's plans for recent calls, which a changing alpha makes useless.
typedef enum { DIRECT, CHANGING, REPEATED, WAYS } way;

static ndcl_stream *stream;

// In CLBlast's fastest spelling of the product, which is the one that ndcl uses.
static double time_calls(way by, ndcl_array c, ndcl_array a, int calls)
{
    const ndcl_matmul_options options = {sizeof options, .kernels = NDCL_MATMUL_CLBLAST};
    const size_t n = (size_t)a.shape[0];
    cl_mem factor = memory_behind(a), result = memory_behind(c);
    const double start = os_now_ms();
    for (int i = 0; i < calls; i++) {
        static int count;
        const ndcl_array alpha = ndcl_integer(by == CHANGING ? 1 + count++ % 1000 : 1);
        if (by != DIRECT)
            expect_ok(ndcl_gemm(stream, c, alpha, a, a, ndcl_integer(0), &options));
        else if (CLBlastSgemm(CLBlastLayoutColMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n,
                              n, 1, factor, 0, n, factor, 0, n, 0, result, 0, n,
                              &stream_behind(stream)->queue.id, NULL))
            fail_case("CLBlast failed");
    }
    expect_ok(ndcl_wait(stream));
    return (os_now_ms() - start) / calls;
}

static void measure(int64_t side)
{
    ndcl_array a = array_filled(stream, NDCL_F32, NDCL_SHAPE(side, side), 1), c[WAYS];
    for (way by = DIRECT; by < WAYS; by++) {
        c[by] = array_filled(stream, NDCL_F32, NDCL_SHAPE(side, side), 0);
        time_calls(by == CHANGING ? REPEATED : by, c[by], a, 1);
        expect_values(stream, c[by], VALUES((double)side));
    }
    const int calls = 1 + (int)(BATCH_MS / time_calls(DIRECT, c[DIRECT], a, 1));

    double ms[WAYS][BATCHES];
    for (int i = 0; i < WAYS * BATCHES; i++)
        ms[i % WAYS][i / WAYS] = time_calls((way)(i % WAYS), c[i % WAYS], a, calls);
    for (way by = DIRECT; by < WAYS; by++)
        expect_ok(ndcl_release(&c[by]));
    const double direct = median_of(ms[DIRECT], BATCHES);
    printf("%6d%10.4f%+9.1f%%%+9.1f%%\n", (int)side, direct,
           100 * (median_of(ms[CHANGING], BATCHES) / direct - 1),
           100 * (median_of(ms[REPEATED], BATCHES) / direct - 1));
    expect_ok(ndcl_release(&a));
}

static void tune_directly(const physical_device *device)
{
    for (const char *const *tuning = find_tunings(device, NDCL_F32); *tuning; tuning++) {
        parsed_tuning parsed;
        parse_tuning(*tuning, &parsed);
        assert_int_equal(CLBlastOverrideParameters(device->id, parsed.kernel,
                                                   CLBlastPrecisionSingle, parsed.count,
                                                   parsed.names, parsed.values),
                         CLBlastSuccess);
    }
}

int main(void)
{
    ndcl_device *device = open_with((ndcl_open_options){0});
    const ndcl_device_info *info = &device_behind(device)->physical.info;
    stream = ndcl_default_stream(device);
    tune_directly(&device_behind(device)->physical);
    printf("%s: a direct call's median milliseconds, and what ndcl adds\n%6s%10s%10s%10s\n",
           info->name, "side", "direct", "changing", "repeated");
    for (int64_t side = 16; side <= (info->kind == NDCL_DEVICE_CPU ? 1024 : 4096); side *= 4)
        measure(side);
    CLBlastClearCache();
    ndcl_close(device);
    return 0;
}
