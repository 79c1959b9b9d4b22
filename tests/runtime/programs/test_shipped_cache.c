// A precompiled directory, moved and made read-only, serves every built-in operation on any view.
#include "base/types.h"
#include "families/index/family.h"
#include "families/matmul/family.h"
#include "families/reduce/operators.h"
#include "program/catalogue.h"
#include "support/arrays/guarded.h"
#include "support/devices/inside.h"
#include "support/devices/opening.h"
#include "support/dice.h"
#include "support/families/products.h"
#include "support/harness.h"
#include "support/scratch.h"

#include <ndcl_cache.h>
#include <ndcl_index.h>
#include <ndcl_math.h>
#include <ndcl_opencl.h>
#include <ndcl_sort.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { CASES = 24 };

// In a quick run, one or two rows of each family stand for the rest.
static bool is_covered(const catalogue_row *row)
{
    static const char *const chosen[] = {
        "copy",   "histogram",    "pad",     "reverse", "turn",          "sum",   "find",
        "cumsum", "take",         "put",     "sum_at",  "take_mask",     "sort",  "searchsorted",
        "add",    "weighted_sum", "uniform", "matmul",  "weighted-mean", "top_k", "quantile"};
    bool is_chosen = row->id.target == NDCL_I32;
    for (int i = 0; i < LENGTH_OF(chosen); i++)
        is_chosen |= strcmp(row->operation, chosen[i]) == 0;
    return testing_in_full() || (is_chosen && row->type == NDCL_F32);
}

static ndcl_status list_row(ndcl_manifest *manifest, const catalogue_row *row)
{
    if (!row->id.kernel && strcmp(row->family, "create") != 0)
        return ndcl_add_signature(manifest, name_signature(row->id).text);
    return ndcl_add_builtins(manifest, ndcl_type_name(row->type), row->operation);
}

static void copy_if_listed(const ndcl_cache_entry *entry, void *manifest)
{
    for (int i = 0; i < ndcl_count_signatures(manifest); i++) {
        blob file;
        if (strcmp(entry->signature, ndcl_signature_at(manifest, i)) != 0) continue;
        assert_int_equal(os_read_file(entry->path, &file), 0);
        assert_int_equal(os_replace_file(os_path("built%s", strrchr(entry->path, '/')).text, file),
                         0);
        free(file.data);
    }
}

// By way of the cache that all tests share, which saves compiling everything twice.
static int precompile(void *unused)
{
    (void)unused;
    ndcl_device *device = open_with((ndcl_open_options){0});
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++) {
        if (is_covered(&row)) expect_ok(list_row(manifest, &row));
    }
    expect_ok(ndcl_complete_manifest(manifest, device));
    for (int i = 0; i < ndcl_count_signatures(manifest); i++)
        expect_ok(ndcl_precompile(device, manifest, i, NULL));
    expect_ok(ndcl_list_cache(NULL, copy_if_listed, manifest));
    ndcl_destroy_manifest(manifest);
    ndcl_close(device);
    return 0;
}

static void run_copy(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_type target = row->id.target ? (ndcl_type)row->id.target : row->type;
    specimen device = roll_specimen(stream, target, source->view.shape, WRITABLE);
    specimen host = roll_specimen(NULL, target, source->view.shape, WRITABLE);
    const ndcl_array view = device.view.array;
    expect_ok(ndcl_copy(stream, view, source->view.array));
    expect_ok(ndcl_download(stream, host.view.array, view));
    model_copy(&host, source);
    expect_contents(&host.memory, row->id.target ? SAME_VALUES : SAME_BITS);

    expect_ok(ndcl_upload(stream, view, host.view.array));
    expect_ok(ndcl_copy(stream, view, ndcl_flip(view, roll_axes(view.rank))));
    if (view.rank > 0)
        expect_ok(
            ndcl_copy(stream, ndcl_slice(view, 0, 1, NDCL_OMIT, 1), ndcl_slice(view, 0, 0, -1, 1)));
    free_specimen(&host);
    free_specimen(&device);
}

static void run_reverse(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    (void)row;
    expect_ok(ndcl_reverse(stream, source->view.array, roll_axes(source->view.shape.rank)));
}

static void run_turn(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    (void)row;
    ndcl_array squares = source->view.array;
    if (squares.rank < 2) return;
    squares = ndcl_slice(squares, -1, 0, squares.shape[0], 1);
    squares = ndcl_slice(squares, 0, 0, squares.shape[squares.rank - 1], 1);
    expect_ok(ndcl_copy(stream, squares, ndcl_rot90(squares, 1, 0, -1)));
    expect_ok(ndcl_roll(stream, squares, squares, NDCL_AXES(0, -1), (int64_t[]){1, 2}));
    const ndcl_array parts[] = {ndcl_slice(squares, 0, 1, NDCL_OMIT, 1),
                                ndcl_slice(squares, 0, 0, 1, 1)};
    expect_ok(ndcl_concatenate(stream, squares, LENGTH_OF(parts), parts, 0));
}

static void run_find(ndcl_stream *stream, ndcl_array view, bool by_array)
{
    const ndcl_axes axes = roll_axes(view.rank);
    const ndcl_find_options options = {sizeof options, .last = one_in(2)};
    ndcl_array result = {0};
    const ndcl_array threshold = by_array ? ndcl_flip(view, axes) : ndcl_integer(0);
    expect_ok(ndcl_find(stream, ndcl_new(&result), view, NDCL_GT, threshold, axes, &options));
    expect_ok(ndcl_find(stream, result, view, NDCL_LT, threshold, axes, &options));
    expect_ok(ndcl_release(&result));
}

static void run_reduce(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    const ndcl_reduction reduction = (ndcl_reduction)row->id.operation;
    if (strcmp(row->operation, "find") == 0) {
        run_find(stream, view, row->id.operation == OPERATOR_FIND_BY_ARRAY);
        return;
    }
    const ndcl_axes axes = roll_axes(view.rank);
    ndcl_array result = {0};
    const ndcl_status status = ndcl_reduce(stream, ndcl_new(&result), reduction, view, axes, NULL);
    if (status == NDCL_ERROR_SHAPE && source->view.count == 0) return;
    expect_ok(status);

    specimen given = roll_specimen(stream, (ndcl_type)result.type, ndcl_shape_of(result), WRITABLE);
    expect_ok(ndcl_reduce(stream, given.view.array, reduction, view, axes, NULL));
    if (result.type == view.type)
        expect_ok(ndcl_reduce(stream, view, reduction, ndcl_flip(view, axes), NDCL_NO_AXES, NULL));
    free_specimen(&given);
    expect_ok(ndcl_release(&result));
}

// The weights have the source's type, or else the program's precision.
static void run_average(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    const int type = (int)row->type;
    const bool is_own = !is_inexact(type) || computed_type(type) == row->id.type;
    const ndcl_type weight = (ndcl_type)real_part_type(is_own ? type : row->id.type);
    const ndcl_weighted_mean_options options = {sizeof options, .type = row->id.type};
    specimen weights =
        roll_specimen(one_in(2) ? stream : NULL, weight, source->view.shape, MAY_REPEAT);
    ndcl_array result = {0};
    expect_ok(ndcl_weighted_mean(stream, ndcl_new(&result), view, weights.view.array,
                                 roll_axes(view.rank), &options));
    if (result.type == view.type)
        expect_ok(
            ndcl_weighted_mean(stream, view, view, weights.view.array, NDCL_NO_AXES, &options));
    free_specimen(&weights);
    expect_ok(ndcl_release(&result));
}

static void run_scan(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    const ndcl_reduction reduction = (ndcl_reduction)row->id.operation;
    if (view.rank == 0) return;
    const int axis = roll_axis(view.rank);
    ndcl_array result = {0};
    expect_ok(ndcl_scan(stream, ndcl_new(&result), reduction, view, axis, NULL));

    specimen given = roll_specimen(stream, (ndcl_type)result.type, ndcl_shape_of(result), WRITABLE);
    expect_ok(ndcl_scan(stream, given.view.array, reduction, view, axis, NULL));
    if (result.type == view.type)
        expect_ok(ndcl_scan(stream, view, reduction, ndcl_flip(view, NDCL_ALL_AXES), axis, NULL));
    free_specimen(&given);
    expect_ok(ndcl_release(&result));
}

static ndcl_status apply_named(ndcl_stream *stream, ndcl_array destination, const char *name,
                               ndcl_array view)
{
    const ndcl_array flipped = ndcl_flip(view, roll_axes(view.rank));
    const ndcl_array weights = ndcl_host((int8_t[]){1, 2}, NDCL_I8, NDCL_SHAPE(2));
    if (strcmp(name, "weighted_sum") == 0)
        return ndcl_weighted_sum(stream, destination, NDCL_ARGS(view, flipped), weights);
    if (strcmp(name, "stacked_sum") == 0) {
        if (view.rank == NDCL_MAX_RANK) return ndcl_copy(stream, destination, view);
        ndcl_shape stacked = {view.rank + 1, {2}};
        memcpy(stacked.length + 1, view.shape, (size_t)view.rank * sizeof *view.shape);
        return ndcl_weighted_sum_stacked(stream, destination, ndcl_broadcast(flipped, stacked),
                                         weights);
    }
    ndcl_function function = NDCL_ADD;
    while (strcmp(ndcl_function_name(function), name) != 0)
        function++;
    const ndcl_array inputs[] = {function == NDCL_WHERE ? ndcl_integer(1) : flipped, view, view};
    return ndcl_apply(stream, destination, function, ndcl_function_inputs(function), inputs, NULL);
}

static void run_map(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    ndcl_array result = {0};
    expect_ok(apply_named(stream, ndcl_new(&result), row->operation, view));
    if (result.type == view.type) expect_ok(apply_named(stream, view, row->operation, view));
    expect_ok(ndcl_release(&result));
}

static void run_create(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array, one = ndcl_integer(1);
    const char *name = row->operation;
    const int64_t count = roll(0, 100);
    ndcl_generator state = {0};
    ndcl_array result = {0};
    const ndcl_array made = ndcl_new_as(&result, row->type);
    if (strcmp(name, "eye") == 0)
        expect_ok(ndcl_eye(stream, made, count, count, 0));
    else if (strcmp(name, "arange") == 0)
        expect_ok(ndcl_arange(stream, made, one, ndcl_integer(count), one));
    else if (strcmp(name, "linspace") == 0)
        expect_ok(ndcl_linspace(stream, made, 0, 1, count, NULL));
    else if (strcmp(name, "permutation") == 0)
        expect_ok(ndcl_permutation(stream, made, count, &state));
    else if (strcmp(name, "uniform") == 0)
        expect_ok(ndcl_uniform(stream, view, source->view.shape, &state, 0, 1));
    else if (strcmp(name, "normal") == 0)
        expect_ok(ndcl_normal(stream, view, source->view.shape, &state, 0, 1));
    else if (strcmp(name, "integers") == 0)
        expect_ok(ndcl_integers(stream, view, source->view.shape, &state, ndcl_integer(0), one));
    else
        expect_ok(ndcl_fill(stream, view, one));
    expect_ok(ndcl_release(&result));
}

// The program follows from the ranks. CLBlast picks kernels by whether sides are whole tiles.
static void run_matmul(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    (void)source;
    const int routine = row->id.operation;
    product_case shapes;
    int matrices;
    do {
        shapes = one_in(4) ? roll_product(one_in(4)) : roll_blas_product();
        matrices = (shapes.a.rank > 1) + (shapes.b.rank > 1);
    } while (routine != OWN_KERNELS && matrices != BLAS_DOT - routine);
    if (routine == OWN_KERNELS) shapes.kernels = NDCL_MATMUL_OWN;
    check_product(stream, row->type, shapes);
}

// Every program of the family needs index.keys, which serves no call alone.
static void run_index(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    const int operation = row->id.operation;
    if (operation == INDEX_KEYS || view.rank == 0 || source->view.count == 0) return;

    // Any bits will do as indices, since they wrap.
    const ndcl_index_options wrap = {sizeof wrap, NDCL_INDEX_WRAP, 0};
    const int axis = roll_axis(view.rank);
    guarded_memory bits = make_guarded(stream, NDCL_I32, view.shape[axis]);
    const ndcl_array indices = bits.whole, flipped = ndcl_flip(view, roll_axes(view.rank));
    if (operation == INDEX_TAKE) {
        expect_ok(ndcl_take(stream, view, flipped, indices, axis, &wrap));
        if (view.rank > 1)
            expect_ok(
                ndcl_gather(stream, ndcl_select(ndcl_select(view, 0, 0), 0, 0), flipped,
                            NDCL_ARGS(ndcl_select(indices, 0, 0), ndcl_select(indices, 0, -1)),
                            NDCL_AXES(0, 1), &wrap));
    } else if (operation == INDEX_PUT) {
        expect_ok(ndcl_put(stream, view, indices, flipped, axis, &wrap));
    } else {
        const ndcl_reduction reduction = operation == INDEX_SUM   ? NDCL_SUM
                                         : operation == INDEX_MIN ? NDCL_MIN
                                                                  : NDCL_MAX;
        expect_ok(
            ndcl_reduce_at(stream, view, reduction, 1, &indices, flipped, NDCL_AXES(axis), &wrap));
    }
    free_guarded(&bits);
}

static void run_mask(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    ndcl_array result = {0};
    if (!strstr(row->operation, "_mask")) {
        expect_ok(ndcl_argwhere(stream, &result, view));
    } else {
        ndcl_shape covered = source->view.shape;
        if (covered.rank > 0) covered.rank = roll(1, covered.rank);
        specimen mask = roll_specimen(one_in(2) ? stream : NULL, NDCL_BOOL, covered, MAY_REPEAT);
        expect_ok(ndcl_take_mask(stream, &result, view, mask.view.array, 0));
        expect_ok(ndcl_put_mask(stream, view, mask.view.array, result, 0));
        expect_ok(ndcl_put_mask(stream, view, mask.view.array, ndcl_integer(1), 0));
        free_specimen(&mask);
    }
    expect_ok(ndcl_release(&result));
}

static void run_sets(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    ndcl_array result = {0}, inverse = {0};
    guarded_memory table = make_guarded(one_in(2) ? stream : NULL, row->type, roll(1, 100));
    const ndcl_unique_options options = {sizeof options, .inverse = one_in(2) ? &inverse : NULL};
    if (strcmp(row->operation, "unique") == 0)
        expect_ok(ndcl_unique(stream, &result, view, &options));
    else if (strcmp(row->operation, "isin") == 0)
        expect_ok(ndcl_isin(stream, ndcl_new(&result), table.whole, view));
    else
        expect_ok(ndcl_searchsorted(stream, ndcl_new(&result), table.whole, view, NULL));
    free_guarded(&table);
    expect_ok(ndcl_release(&result));
    expect_ok(ndcl_release(&inverse));
}

static void run_sort(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array, flipped = ndcl_flip(view, roll_axes(view.rank));
    if (view.rank == 0) return;
    const int axis = roll_axis(view.rank);
    ndcl_array result = {0};
    if (strcmp(row->operation, "sort") == 0)
        expect_ok(ndcl_sort(stream, view, flipped, axis, NULL));
    else if (strcmp(row->operation, "argsort") == 0)
        expect_ok(ndcl_argsort(stream, ndcl_new(&result), view, axis, NULL));
    else
        expect_ok(ndcl_sort_by_key(stream, ndcl_new(&result), view, flipped, view, axis, NULL));
    expect_ok(ndcl_release(&result));
}

static ndcl_status select_named(ndcl_stream *stream, ndcl_array destination, const char *name,
                                ndcl_array view, int axis)
{
    const int64_t length = view.shape[axis];
    const ndcl_array q = ndcl_broadcast(ndcl_host(&(double){0.3}, NDCL_F64, NDCL_SHAPE(1)),
                                        NDCL_SHAPE(one_in(2) ? 2 : 11));
    if (strcmp(name, "median") == 0)
        return ndcl_median(stream, destination, view, roll_axes(view.rank), NULL);
    if (strcmp(name, "quantile") == 0)
        return ndcl_quantile(stream, destination, view, q, NDCL_AXES(axis), NULL);
    return one_in(2) ? ndcl_top_k(stream, (ndcl_array){0}, destination, view, length, axis, NULL)
                     : ndcl_top_k(stream, destination, (ndcl_array){0}, view, 1, axis, NULL);
}

static void run_select(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    if (view.rank == 0 || source->view.count == 0) return;
    ndcl_array result = {0};
    const ndcl_status status =
        select_named(stream, ndcl_new(&result), row->operation, view, roll_axis(view.rank));
    if (status != NDCL_ERROR_UNSUPPORTED || traits_behind(stream)->has_fp64) expect_ok(status);
    expect_ok(ndcl_release(&result));
}

static void run_count(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array;
    const ndcl_array weights =
        row->id.operation ? ndcl_flip(view, roll_axes(view.rank)) : (ndcl_array){0};
    ndcl_array result = {0};
    if (strcmp(row->operation, "histogram") == 0) {
        const int64_t bins = INT64_C(1) << roll(0, row->type == NDCL_F16 ? 8 : 17);
        expect_ok(ndcl_histogram(stream, ndcl_new(&result), view, bins, 0, 1, weights));
    } else {
        const ndcl_array zero = ndcl_host((uint64_t[]){0}, row->type, NDCL_RANK_0);
        expect_ok(ndcl_bincount(stream, ndcl_new(&result), ndcl_broadcast(zero, source->view.shape),
                                0, weights));
    }
    expect_ok(ndcl_release(&result));
}

static void run_arrange(ndcl_stream *stream, const catalogue_row *row, const specimen *source)
{
    const ndcl_array view = source->view.array, mirror = ndcl_flip(view, roll_axes(view.rank));
    const ndcl_array one = ndcl_host((int64_t[]){1}, NDCL_I64, NDCL_RANK_0);
    const char *name = row->operation;
    if (view.rank < 2) return;
    if (strcmp(name, "pad") == 0)
        expect_ok(ndcl_pad(stream, view, mirror, NDCL_AXES(0), (int64_t[]){0, 0}, NULL));
    else if (strcmp(name, "repeat") == 0)
        expect_ok(ndcl_repeat(stream, view, mirror, one, roll_axis(view.rank)));
    else if (strcmp(name, "orient_each") == 0)
        expect_ok(ndcl_orient_each(stream, view, mirror, (ndcl_array){0}, one, 0, -1));
    else if (strcmp(name, "tile") == 0)
        expect_ok(ndcl_tile(stream, view, mirror, NDCL_SHAPE(1)));
    else if (strcmp(name, "stack") == 0 && view.rank < NDCL_MAX_RANK)
        expect_ok(ndcl_stack(stream, ndcl_expand_dims(view, NDCL_AXES(0)), 1, &mirror, 0));
    else if (strcmp(name, "stack") != 0)
        expect_ok(ndcl_tril(stream, view, mirror, 0));
}

static const struct {
    const char *family;
    void (*run)(ndcl_stream *stream, const catalogue_row *row, const specimen *source);
} runners[] = {
    {"copy", run_copy},       {"cast", run_copy},       {"reverse", run_reverse},
    {"turn", run_turn},       {"reduce", run_reduce},   {"scan", run_scan},
    {"map", run_map},         {"create", run_create},   {"matmul", run_matmul},
    {"index", run_index},     {"arrange", run_arrange}, {"count", run_count},
    {"sort", run_sort},       {"mask", run_mask},       {"sets", run_sets},
    {"average", run_average}, {"select", run_select},
};

static void run_cases(ndcl_stream *stream, const catalogue_row *row, int seed)
{
    int i = 0;
    while (i < LENGTH_OF(runners) && strcmp(runners[i].family, row->family) != 0)
        i++;
    if (i == LENGTH_OF(runners)) fail_case("this test has no runner for %s", row->family);

    for (int count = 0; count < case_count(CASES); count++) {
        begin_case(seed * CASES + count);
        tell("%s", name_signature(row->id).text);
        specimen source = roll_specimen(stream, row->type, roll_shape(), WRITABLE);
        runners[i].run(stream, row, &source);
        expect_ok(ndcl_wait(stream));
        free_specimen(&source);
    }
}

// Each has no program loaded. They share a context, since a GPU's takes a quarter of a second.
static ndcl_device *open_shipped(void)
{
    const ndcl_open_options options = {sizeof options, .cache_dir = "unused",
                                       .cache_path = "shipped", .cache_only = 1};
    ndcl_device *device;
    expect_ok(ndcl_adopt_context(&options, &device, bare_device()->context, NULL));
    return device;
}

// Once a row is prepared, running it loads no further program, and the driver writes no file.
static void check_row(const catalogue_row *row, int seed)
{
    ndcl_device *device = open_shipped();
    ndcl_manifest *manifest;
    expect_ok(ndcl_create_manifest(&manifest));
    expect_ok(list_row(manifest, row));
    expect_ok(ndcl_prepare(device, manifest));
    ndcl_destroy_manifest(manifest);

    const uint64_t loaded = counters_of(device).loaded;
    const int driver_files = count_files("driver", "*");
    const bool is_refused = !traits_behind(ndcl_default_stream(device))->has_fp64 &&
                            (needs_fp64(row->id) || (row->cast.target && needs_fp64(row->cast)));
    if (!is_refused) run_cases(ndcl_default_stream(device), row, seed);
    assert_true(loaded > 0 || is_refused);
    assert_int_equal(counters_of(device).loaded, loaded);
    assert_int_equal(counters_of(device).compiled + counters_of(device).rejected, 0);
    assert_int_equal(count_files("driver", "*"), driver_files);
    ndcl_close(device);
}

TEST(every_operation_runs_from_a_shipped_cache_without_a_compiler)
{
    // Without this, a launch never has more to compile.
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "1", true);
    assert_int_equal(mkdir("built", 0755), 0);
    assert_int_equal(finish_child(start_child(precompile, NULL)), 0);
    assert_int_equal(rename("built", "shipped") || chmod("shipped", 0555), 0);

    // The driver reads these when this process first uses it.
    setenv("POCL_CACHE_DIR", os_absolute_path("driver").text, true);
    setenv("CUDA_CACHE_PATH", os_absolute_path("driver").text, true);
    catalogue_row row;
    for (int index = 0; read_catalogue(index, &row); index++) {
        if (is_covered(&row)) check_row(&row, index);
    }
    assert_false(file_exists("unused"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_scratch(every_operation_runs_from_a_shipped_cache_without_a_compiler),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
