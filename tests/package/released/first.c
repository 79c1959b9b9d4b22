// An application of the first release, with first.manifest as that release recorded it on a CPU.
// Neither may ever change. It makes one call or more of each family, and prints the results.
#include <ndcl_blas.h>
#include <ndcl_math.h>
#include <stdlib.h>

static ndcl_stream *s;
static ndcl_array result;

static void must(ndcl_status status)
{
    if (!status) return;
    fprintf(stderr, "%s\n", ndcl_last_error());
    exit(1);
}

// Prints `result`, which the call has made.
static void show(const char *label, ndcl_status status)
{
    must(status);
    printf("%s ", label);
    must(ndcl_print(s, stdout, ndcl_reshape(result, NDCL_SHAPE(-1))));
    must(ndcl_release(&result));
}

static void move(ndcl_array a)
{
    const ndcl_array out = ndcl_new(&result);
    show("rot90", ndcl_copy(s, out, ndcl_rot90(a, 1, 0, 1)));
    show("cast", ndcl_copy(s, ndcl_new_as(&result, NDCL_I16), a));
    show("roll", ndcl_roll(s, out, a, NDCL_AXES(1), (int64_t[]){1}));
    show("concatenate", ndcl_concatenate(s, out, NDCL_ARGS(a, a), 1));

    must(ndcl_copy(s, out, a));
    show("reverse", ndcl_reverse(s, result, NDCL_AXES(1)));
    must(ndcl_copy(s, out, ndcl_slice(a, 1, 0, 2, 1)));
    show("turn", ndcl_copy(s, result, ndcl_transpose(result)));
}

static void compute(ndcl_array a)
{
    const ndcl_array out = ndcl_new(&result), row = ndcl_select(a, 0, 0);
    const ndcl_reduce_options keeping = {sizeof keeping, .keep_axes = 1};
    show("sum", ndcl_reduce(s, out, NDCL_SUM, a, NDCL_AXES(1), &keeping));
    show("argmax", ndcl_reduce(s, out, NDCL_ARGMAX, a, NDCL_ALL_AXES, NULL));
    show("find", ndcl_find(s, out, a, NDCL_GT, ndcl_real(1.5), NDCL_AXES(1), NULL));
    show("cumsum", ndcl_scan(s, out, NDCL_SUM, a, 1, NULL));
    show("add", ndcl_apply(s, out, NDCL_ADD, NDCL_ARGS(a, row), NULL));
    show("weighted", ndcl_weighted_sum(s, out, NDCL_ARGS(a, a),
                                       ndcl_host((float[]){2, 3}, NDCL_F32, NDCL_SHAPE(2))));

    ndcl_array bytes = {0};
    must(ndcl_upload(s, ndcl_new(&bytes), ndcl_host((uint8_t[]){7, 8, 9}, NDCL_U8, NDCL_SHAPE(3))));
    show("mixed", ndcl_apply(s, out, NDCL_ADD, NDCL_ARGS(a, bytes), NULL));

    const ndcl_matmul_options by_clblast = {sizeof by_clblast, .kernels = NDCL_MATMUL_CLBLAST};
    show("matmul", ndcl_matmul(s, out, a, ndcl_transpose(a), NULL));
    show("gemv", ndcl_matmul(s, out, a, row, NULL));
    show("dot", ndcl_dot(s, out, row, row, &by_clblast));
}

static void create(void)
{
    const ndcl_array out = ndcl_new_as(&result, NDCL_F32);
    ndcl_generator generator = {.seed = 1};
    show("ones", ndcl_ones(s, &result, NDCL_F32, NDCL_SHAPE(2)));
    show("arange", ndcl_arange(s, out, ndcl_integer(1), ndcl_integer(7), ndcl_integer(2)));
    show("uniform", ndcl_uniform(s, out, NDCL_SHAPE(2), &generator, 0, 1));
}

static void run_own_kernels(ndcl_array a)
{
    const ndcl_array out = ndcl_new(&result);
    const ndcl_kernel_options helped = {sizeof helped, .preamble = "#define GAIN 3 // \"gain\"\n"};
    const ndcl_kernel *map, *reduction, *search, *raw;
    must(
        ndcl_define_map(&map, "gain(out T y, in T x, index i)", "y = GAIN * x;\ny += i;", &helped));
    must(ndcl_define_reduction(&reduction, "energy(out T e, in T x)", "e = x * x;", "a + b", "0",
                               NULL));
    must(ndcl_define_search(&search, "over(out i64 first, in T x, T limit)", "x > limit", NULL));
    must(ndcl_define_raw(&raw, "halve(inout T u[:])",
                         "if (get_global_id(0) < len(u)) at(u, get_global_id(0)) /= 2;",
                         NDCL_SHAPE(8), NULL));

    show("map", ndcl_call(s, map, NDCL_ARGS(out, a)));
    show("reduction", ndcl_call_reduction(s, reduction, NDCL_ARGS(out, a), NDCL_AXES(0), NULL));
    show("search",
         ndcl_call_search(s, search, NDCL_ARGS(out, a, ndcl_integer(2)), NDCL_AXES(1), NULL));
    must(ndcl_copy(s, out, ndcl_select(a, 0, 1)));
    show("raw", ndcl_call_raw(s, raw, NDCL_ARGS(result), NDCL_SHAPE(3)));
}

int main(void)
{
    ndcl_device *device;
    must(ndcl_open(NULL, &device));
    s = ndcl_default_stream(device);

    ndcl_array a = {0};
    const float values[] = {1, 2, 3, 4, 5, 6};
    must(ndcl_upload(s, ndcl_new(&a), ndcl_host(values, NDCL_F32, NDCL_SHAPE(2, 3))));
    move(a);
    compute(a);
    create();
    run_own_kernels(a);

    ndcl_counters counters = {.size = sizeof counters};
    must(ndcl_get_counters(device, &counters));
    printf("compiled %d\n", (int)counters.compiled);
    ndcl_close(device);
    return 0;
}
