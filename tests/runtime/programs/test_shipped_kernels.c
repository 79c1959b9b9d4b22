// Users' kernels of every family are recorded by one process, precompiled by `ndcl precompile`, and
// served to a third with no compiler.
#include "support/arrays/literals.h"
#include "support/devices/opening.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_kernel.h>
#include <stdlib.h>
#include <unistd.h>

#define MANIFEST "app.manifest"

// A manifest gives a meaning of its own to much of this.
static const char preamble[] = "\n#define TWICE(x) \\\n\t(2 * (x))\n\n"
                               "// body: \"gr\xc3\xb6\xc3\x9f\" # |\n"
                               "enum { HASH = '#'\n| 0, BACKSLASH = '\\\\' };  \r\n";

typedef struct {
    const ndcl_kernel *map, *reduction, *search, *raw;
} application;

static application define_kernels(void)
{
    application app;
    const ndcl_kernel_options plain = {sizeof plain, .preamble = preamble};
    const ndcl_kernel_options checked = {sizeof checked, preamble, .check_bounds = 1};
    expect_ok(ndcl_define_map(&app.map, "out T z,\n\tin T x",
                              "#if HASH_IS_NO_MACRO\n#error\n#endif\n\nz = TWICE(x) + HASH;",
                              &plain));
    expect_ok(ndcl_define_reduction(&app.reduction, "out T total, in T x, in T y", "total = x * y;",
                                    "a +\n\nb // |", "BACKSLASH - 92", &plain));
    expect_ok(ndcl_define_search(&app.search, "out i64 first, in T x, T limit",
                                 "x > limit\n|| x < 0", &plain));
    expect_ok(ndcl_define_raw(&app.raw, "out T to[:], in T from[:]",
                              "const long i = get_global_id(1);\n"
                              "if (get_global_id(0) == 0 && i < len(to)) at(to, i) = at(from, i);",
                              NDCL_SHAPE(2, 4), &checked));
    return app;
}

// With nothing to load, each call is refused once it has been recorded. No operands overlap.
static int record(void *unused)
{
    (void)unused;
    const application app = define_kernels();
    ndcl_device *device =
        open_with((ndcl_open_options){.cache_dir = "empty", .cache_only = 1, .record = MANIFEST});
    ndcl_stream *s = ndcl_default_stream(device);
    const ndcl_array x = array_counting(s, NDCL_F32, NDCL_SHAPE(3), 0);
    ndcl_array result = array_counting(s, NDCL_F32, NDCL_SHAPE(3), 0);
    const ndcl_array fresh = ndcl_new(&result);
    const ndcl_status statuses[] = {
        ndcl_call(s, app.map, NDCL_ARGS(fresh, x)),
        ndcl_call_reduction(s, app.reduction, NDCL_ARGS(fresh, x, x), NDCL_ALL_AXES, NULL),
        ndcl_call_search(s, app.search, NDCL_ARGS(fresh, x, ndcl_real(1)), NDCL_ALL_AXES, NULL),
        ndcl_call_raw(s, app.raw, NDCL_ARGS(result, x), NDCL_SHAPE(1, 3)),
    };
    ndcl_close(device);
    int wrong = 0;
    for (int i = 0; i < LENGTH_OF(statuses); i++)
        wrong += statuses[i] != NDCL_ERROR_NOT_CACHED;
    return wrong;
}

static int precompile(void *unused)
{
    (void)unused;
    return execl(NDCL_COMMAND, "ndcl", "precompile", "--manifest", MANIFEST, (char *)NULL);
}

static void run_with_overlap(ndcl_stream *s, const application *app, int64_t grid)
{
    ndcl_array m = array_counting(s, NDCL_F32, NDCL_SHAPE(2, 2), 0), first;
    const ndcl_array row = ndcl_select(m, 0, 0);
    expect_ok(ndcl_call(s, app->map, NDCL_ARGS(m, ndcl_transpose(m))));
    expect_values(s, m, VALUES(35, 39, 37, 41));
    expect_ok(ndcl_call_reduction(s, app->reduction, NDCL_ARGS(row, m, ndcl_real(0.5)),
                                  NDCL_AXES(1), NULL));
    expect_values(s, m, VALUES(37, 39, 37, 41));
    expect_ok(ndcl_call_raw(s, app->raw, NDCL_ARGS(row, ndcl_flip(row, NDCL_ALL_AXES)),
                            NDCL_SHAPE(1, grid)));
    expect_ok(ndcl_call_search(s, app->search, NDCL_ARGS(ndcl_new(&first), m, ndcl_real(38)),
                               NDCL_AXES(1), NULL));
    expect_values(s, first, VALUES(0, 1));
    expect_ok(ndcl_release(&m));
    expect_ok(ndcl_release(&first));
}

TEST(recorded_kernels_run_with_all_they_need_and_without_a_compiler)
{
    assert_int_equal(finish_child(start_child(record, NULL)), 0);
    assert_int_equal(finish_child(start_child(precompile, NULL)), 0);

    // The driver reads these when this process first uses it.
    setenv("POCL_CACHE_DIR", os_absolute_path("driver").text, true);
    setenv("CUDA_CACHE_PATH", os_absolute_path("driver").text, true);
    ndcl_device *device = open_with((ndcl_open_options){.cache_only = 1});
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(ndcl_add_manifest_file(manifest, MANIFEST));
    expect_ok(ndcl_prepare(device, manifest));
    ndcl_destroy_manifest(manifest);

    const uint64_t loaded = counters_of(device).loaded;
    const int driver_files = count_files("driver", "*");
    const application app = define_kernels();
    // PoCL has a version of each kernel for small grids, and one for large.
    run_with_overlap(ndcl_default_stream(device), &app, 2);
    run_with_overlap(ndcl_default_stream(device), &app, 100000);
    assert_int_equal(counters_of(device).loaded, loaded);
    assert_int_equal(counters_of(device).compiled + counters_of(device).rejected, 0);
    assert_int_equal(count_files("driver", "*"), driver_files);
    ndcl_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(recorded_kernels_run_with_all_they_need_and_without_a_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
