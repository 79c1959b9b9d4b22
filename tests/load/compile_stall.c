// Prints how long one thread's launches take while another compiles. ndcl holds no lock that they
// share, which load.threads checks, so what shows here is the driver's own. It is a benchmark.
#include "base/os.h"
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_kernel.h>
#include <stdatomic.h>

static ndcl_device *device;
static atomic_bool is_done;

static void *rest(void *unused)
{
    os_sleep_ms(500);
    is_done = true;
    return unused;
}

// The text is new, so that no driver's cache has it.
static void *compile(void *unused)
{
    char body[64];
    snprintf(body, sizeof body, "y = sin(y) + %.3ff;", os_now_ms());
    const ndcl_kernel *kernel;
    ndcl_stream *stream;
    expect_ok(ndcl_define_map(&kernel, "inout f32 y", body, NULL));
    expect_ok(ndcl_create_stream(device, &stream));
    const ndcl_array y = array_filled(stream, NDCL_F32, NDCL_SHAPE(1), 0);
    expect_ok(ndcl_call(stream, kernel, NDCL_ARGS(y)));
    is_done = true;
    return unused;
}

static void launch_beside(const char *name, void *(*work)(void *), ndcl_array array)
{
    ndcl_stream *stream = ndcl_default_stream(device);
    pthread_t other;
    is_done = false;
    assert_int_equal(pthread_create(&other, NULL, work, NULL), 0);

    const double start = os_now_ms();
    double longest = 0, last = start;
    int launches = 0;
    for (; !is_done; launches++) {
        expect_ok(ndcl_reverse(stream, array, NDCL_ALL_AXES));
        expect_ok(ndcl_wait(stream));
        const double now = os_now_ms();
        if (now - last > longest) longest = now - last;
        last = now;
    }
    pthread_join(other, NULL);
    printf("%-10s %8.0f %9d %11.1f\n", name, last - start, launches, longest);
}

int main(void)
{
    if (enter_scratch(NULL)) return 1;
    device = open_with((ndcl_open_options){.cache_dir = "cache"});
    ndcl_stream *stream = ndcl_default_stream(device);
    const ndcl_array array = array_counting(stream, NDCL_F32, NDCL_SHAPE(64), 0);
    expect_ok(ndcl_reverse(stream, array, NDCL_ALL_AXES));

    printf("%-10s %8s %9s %11s\n", "beside", "ms", "launches", "longest ms");
    launch_beside("nothing", rest, array);
    for (int i = 0; i < 3; i++)
        launch_beside("a compile", compile, array);
    ndcl_close(device);
    return leave_scratch(NULL);
}
