#include "bench/suites/products.h"

#include "bench/half.h"
#include "bench/measuring/timing.h"
#include "bench/names.h"
#include "bench/page.h"
#include "bench/random.h"
#include "cli/clblast.h"

#include <inttypes.h>
#include <math.h>
#include <ndcl_blas.h>
#include <stdlib.h>

enum { BATCH, ROWS, TERMS, COLUMNS, LENGTHS };

// A factor with one row, or one column, is a vector.
typedef struct {
    const char *name;
    ndcl_type type;
    int64_t length[LENGTHS];
} product;

static const product products[] = {
    {"matmul.large", NDCL_F32, {1, 4096, 4096, 4096}},
    {"matmul.large.odd", NDCL_F32, {1, 4095, 4095, 4095}},
    {"matmul.medium", NDCL_F32, {1, 1024, 1024, 1024}},
    {"matmul.small", NDCL_F32, {1, 128, 128, 128}},
    {"matmul.deep", NDCL_F32, {1, 64, 1 << 20, 64}},
    {"matmul.tall", NDCL_F32, {1, 1 << 20, 128, 50}},
    {"matmul.tall.wider", NDCL_F32, {1, 1 << 20, 100, 128}},
    {"matmul.batched", NDCL_F32, {64, 512, 512, 512}},
    {"matmul.tiny", NDCL_F32, {1 << 22, 4, 4, 4}},
    {"matmul.vector.right", NDCL_F32, {1, 16384, 16384, 1}},
    {"matmul.vector.left", NDCL_F32, {1, 1, 16384, 16384}},
    {"matmul.dot", NDCL_F32, {1, 1, 1 << 27, 1}},
    {"matmul.f64", NDCL_F64, {1, 4096, 4096, 4096}},
    {"matmul.f64.tall", NDCL_F64, {1, 1 << 20, 128, 50}},
    {"matmul.f64.tall.wider", NDCL_F64, {1, 1 << 20, 100, 128}},
    {"matmul.f64.deep", NDCL_F64, {1, 50, 1 << 20, 50}},
    {"matmul.c64", NDCL_C64, {1, 2048, 2048, 2048}},
    {"matmul.f16", NDCL_F16, {1, 4096, 4096, 4096}},
    {"matmul.f16.odd", NDCL_F16, {1, 4095, 4095, 4095}},
    {"matmul.f16.batched", NDCL_F16, {64, 512, 512, 512}},
    {"matmul.i32", NDCL_I32, {1, 4096, 4096, 4096}},
};

enum { BATCHES = 5, SAMPLES = 4 };

typedef struct {
    ndcl_stream *stream;
    product job;
    ndcl_array a, b, c;
} operands;

static double count_operations(const product *job)
{
    const int64_t *length = job->length;
    return (job->type == NDCL_C64 ? 8 : 2) *
           (double)(length[BATCH] * length[ROWS] * length[TERMS] * length[COLUMNS]);
}

static int64_t count_bytes(const product *job)
{
    const int64_t *length = job->length;
    return (int64_t)ndcl_type_size(job->type) * length[BATCH] *
           (length[TERMS] * (length[ROWS] + length[COLUMNS]) + length[ROWS] * length[COLUMNS]);
}

// Halves all the long axes together, so that a square stays one.
static product shrunk_to_fit(product job, const ndcl_device_info *info)
{
    const bool on_cpu = info->kind == NDCL_DEVICE_CPU;
    const uint64_t room = on_cpu ? 300 << 20 : info->max_allocation;
    while ((uint64_t)count_bytes(&job) > room ||
           (on_cpu && count_operations(&job) > 1e10 * info->compute_units)) {
        for (int i = 0; i < LENGTHS; i++)
            job.length[i] /= job.length[i] > 64 ? 2 : 1;
    }
    return job;
}

// Small whole numbers, whose sums are exact in any order. A complex element is 1 + i times one.
static int element(int64_t index)
{
    return (int)random_below(&(uint64_t){(uint64_t)index}, 7) - 3;
}

static exit_status upload_elements(operands *all, ndcl_array *array, int64_t first, int64_t count)
{
    const ndcl_type type = all->job.type;
    void *data = malloc((size_t)count * ndcl_type_size(type));
    if (!data) return OUT_OF_MEMORY();
    const uint16_t halves[] = {half_of(-3), half_of(-2), half_of(-1), 0,
                               half_of(1),  half_of(2),  half_of(3)};
    for (int64_t i = 0; i < count; i++) {
        if (type == NDCL_F16) ((uint16_t *)data)[i] = halves[element(first + i) + 3];
        if (type == NDCL_F32) ((float *)data)[i] = (float)element(first + i);
        if (type == NDCL_C64)
            ((float *)data)[2 * i] = ((float *)data)[2 * i + 1] = (float)element(first + i);
        if (type == NDCL_F64) ((double *)data)[i] = element(first + i);
        if (type == NDCL_I32) ((int32_t *)data)[i] = element(first + i);
    }
    const ndcl_status status =
        ndcl_upload(all->stream, ndcl_new(array), ndcl_host(data, type, NDCL_SHAPE(count)));
    free(data);
    return checked(status);
}

static exit_status multiply(const operands *all, ndcl_matmul_kernels kernels, int calls)
{
    const int64_t *n = all->job.length;
    ndcl_array a = ndcl_reshape(all->a, NDCL_SHAPE(n[BATCH], n[ROWS], n[TERMS]));
    ndcl_array b = ndcl_reshape(all->b, NDCL_SHAPE(n[BATCH], n[TERMS], n[COLUMNS]));
    ndcl_array c = ndcl_reshape(all->c, NDCL_SHAPE(n[BATCH], n[ROWS], n[COLUMNS]));
    if (n[ROWS] == 1) a = all->a, c = ndcl_select(c, 1, 0);
    if (n[COLUMNS] == 1) b = all->b, c = ndcl_select(c, -1, 0);
    if (a.rank == 1 && b.rank == 1) c = ndcl_select(c, 0, 0);

    const ndcl_matmul_options options = {sizeof options, .kernels = kernels};
    for (int i = 0; i < calls; i++)
        TRY(checked(ndcl_matmul(all->stream, c, a, b, &options)));
    return checked(ndcl_wait(all->stream));
}

static exit_status check_output(const operands *all, int64_t index)
{
    const int64_t *n = all->job.length, row = index / n[COLUMNS];
    const int64_t first_of_b = ndcl_count(all->a) + row / n[ROWS] * n[TERMS] * n[COLUMNS];
    int64_t right = 0;
    for (int64_t k = 0; k < n[TERMS]; k++)
        right += (int64_t)element(row * n[TERMS] + k) *
                 element(first_of_b + k * n[COLUMNS] + index % n[COLUMNS]);

    union {
        float f32, parts[2];
        double f64;
        int32_t i32;
        uint16_t f16;
    } stored = {.f64 = NAN};
    const ndcl_type type = all->job.type;
    TRY(checked(ndcl_download(all->stream, ndcl_host(&stored, type, NDCL_RANK_0),
                              ndcl_select(all->c, 0, index))));
    if (type == NDCL_F16) {
        stored.i32 = stored.f16;
        right = half_of((double)right);
    }
    if (type == NDCL_C64) stored.f64 = stored.parts[0] == 0 ? stored.parts[1] / 2 : NAN;
    const bool is_whole = type == NDCL_F16 || type == NDCL_I32;
    const double found = is_whole ? stored.i32 : type == NDCL_F32 ? stored.f32 : stored.f64;
    if (found == (double)right) return SUCCEEDED;
    return FAIL(FAILED, "%s: element %" PRId64 " is %g, not %" PRId64, all->job.name, index, found,
                right);
}

// The median time of one queued call, after a check of the result.
static exit_status time_product(operands *all, ndcl_matmul_kernels kernels, double *ms)
{
    const int64_t *n = all->job.length, count = n[BATCH] * n[ROWS] * n[COLUMNS];
    TRY(checked(ndcl_release(&all->c)));
    TRY(upload_elements(all, &all->c, 0, count));
    TRY(multiply(all, kernels, 1));
    for (int64_t i = 0; i < SAMPLES && i < count; i++)
        TRY(check_output(all, (count - 1) - i * (count - 1) / (SAMPLES - 1)));

    double times[BATCHES];
    for (int done = 0, calls = 1; done < BATCHES;) {
        const double start = now_ms();
        TRY(multiply(all, kernels, calls));
        const double elapsed = now_ms() - start;
        if (elapsed < BATCH_MS)
            calls *= 2;
        else
            times[done++] = elapsed / calls;
    }
    *ms = median(times, BATCHES);
    return SUCCEEDED;
}

// `ms` is indexed by ndcl_matmul_kernels, and is zero where those were not timed.
static void print_product(const product *job, const double *ms, const char *device, bool as_json)
{
    const int64_t *n = job->length;
    const double gbps = (double)count_bytes(job) / *ms / 1e6;
    const double gflops = count_operations(job) / *ms / 1e6;
    const bool has_both = ms[NDCL_MATMUL_OWN] > 0;
    note_figure(job->name, *ms, NAN);
    if (as_json) {
        printf("{\"name\": \"%s\"", job->name);
        print_json_number(stdout, "ms", *ms);
        print_json_number(stdout, "gbps", gbps);
        fputs(", \"share\": null", stdout);
        print_json_number(stdout, "gflops", gflops);
        printf(", \"type\": \"%s\", \"product\": [%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64
               "]",
               ndcl_type_name(job->type), n[BATCH], n[ROWS], n[TERMS], n[COLUMNS]);
        if (has_both) print_json_number(stdout, "clblast_ms", ms[NDCL_MATMUL_CLBLAST]);
        if (has_both) print_json_number(stdout, "own_ms", ms[NDCL_MATMUL_OWN]);
        fputs(", \"device\": ", stdout);
        print_json_string(stdout, device);
    } else {
        printf("%-22s %9.4f %8.1f %8.0f  %s %" PRId64 "x(%" PRId64 ",%" PRId64 ",%" PRId64 ")",
               job->name, *ms, gbps, gflops, ndcl_type_name(job->type), n[BATCH], n[ROWS], n[TERMS],
               n[COLUMNS]);
        if (has_both)
            printf(" clblast=%.4f own=%.4f", ms[NDCL_MATMUL_CLBLAST], ms[NDCL_MATMUL_OWN]);
    }
    puts(as_json ? "}" : "");
    fflush(stdout);
}

static exit_status measure_product(operands *all, const char *device, bool has_clblast,
                                   bool as_json)
{
    const int64_t *n = all->job.length;
    TRY(upload_elements(all, &all->a, 0, n[BATCH] * n[ROWS] * n[TERMS]));
    TRY(upload_elements(all, &all->b, ndcl_count(all->a), n[BATCH] * n[TERMS] * n[COLUMNS]));

    // CLBlast would take a batch one matrix at a time.
    const bool has_choice =
        has_clblast && n[BATCH] == 1 && all->job.type != NDCL_F16 && all->job.type != NDCL_I32;
    double ms[NDCL_MATMUL_OWN + 1] = {0};
    for (int kernels = 0; kernels <= (has_choice ? NDCL_MATMUL_OWN : 0); kernels++)
        TRY(time_product(all, (ndcl_matmul_kernels)kernels, &ms[kernels]));
    print_product(&all->job, ms, device, as_json);
    TRY(checked(ndcl_release(&all->a)));
    TRY(checked(ndcl_release(&all->b)));
    return checked(ndcl_release(&all->c));
}

static exit_status measure_on(ndcl_device *device, const command_line *line, bool as_json)
{
    ndcl_device_info info = {.size = sizeof info};
    TRY(checked(ndcl_get_device_info(device, &info)));
    const bool has_clblast = !find_clblast(device);
    if (!as_json) printf("%s\n%-22s %9s %8s %8s\n", info.name, "", "ms", "GB/s", "GFLOP/s");
    for (const product *job = products; job < products + COUNT_OF(products); job++) {
        if (!is_named(job->name, line) || (job->type == NDCL_F64 && !info.has_fp64)) continue;
        operands all = {ndcl_default_stream(device), .job = shrunk_to_fit(*job, &info)};
        TRY(measure_product(&all, info.name, has_clblast, as_json));
    }
    return SUCCEEDED;
}

bool names_a_product(const char *prefix)
{
    for (size_t i = 0; i < COUNT_OF(products); i++)
        if (has_prefix(products[i].name, prefix)) return true;
    return false;
}

exit_status measure_products(const command_line *line, bool as_json)
{
    bool is_wanted = false;
    for (int i = 0; i < line->count; i++)
        is_wanted |= names_a_product(line->operands[i]);
    if (!is_wanted) return SUCCEEDED;

    ndcl_device *device;
    TRY(checked(ndcl_open(&line->open, &device)));
    const exit_status status = measure_on(device, line, as_json);
    ndcl_close(device);
    return status;
}
