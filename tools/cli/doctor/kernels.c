#include "cli/doctor/kernels.h"

#include "cli/clblast.h"
#include "cli/command.h"

#include <ndcl_blas.h>
#include <ndcl_fft.h>
#include <ndcl_index.h>
#include <ndcl_math.h>
#include <ndcl_sort.h>
#include <string.h>

// Every check works on one square of f32. Its side is odd and spans several tiles, and its values
// are small whole numbers, so that each answer is exact in any order of summing.
enum { SIDE = 131, LEVELS = 101, THRESHOLD = 95 };

static int input(int i, int j)
{
    return (i * 7 + j * j * 3 + i * j) % LEVELS;
}

// `run` is given the square, which it may overwrite, and makes `*result` an owner.
typedef struct {
    const char *name;
    ndcl_status (*run)(ndcl_stream *s, ndcl_array *result, ndcl_array x);
    int (*expected)(int i, int j); // A vector's elements have `i` = 0.
} check;

static ndcl_status keep(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    (void)s;
    return ndcl_retain(result, x);
}

static ndcl_status transpose(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_copy(s, ndcl_new(result), ndcl_transpose(x));
}

static int transposed(int i, int j)
{
    return input(j, i);
}

static ndcl_status cast(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_copy(s, ndcl_new_as(result, NDCL_I16), x);
}

static ndcl_status reverse(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    const ndcl_status status = ndcl_reverse(s, x, NDCL_AXES(1));
    return status ? status : ndcl_retain(result, x);
}

static int reversed(int i, int j)
{
    return input(i, SIDE - 1 - j);
}

static ndcl_status turn(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    const ndcl_status status = ndcl_copy(s, x, ndcl_rot90(x, 1, 0, 1));
    return status ? status : ndcl_retain(result, x);
}

static int turned(int i, int j)
{
    return input(j, SIDE - 1 - i);
}

static ndcl_status scan(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_scan(s, ndcl_new(result), NDCL_SUM, x, 1, NULL);
}

static int running_sum(int i, int j)
{
    int total = 0;
    for (int k = 0; k <= j; k++)
        total += input(i, k);
    return total;
}

static ndcl_status sort(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_sort(s, ndcl_new(result), x, 1, NULL);
}

static int sorted(int i, int j)
{
    int counts[LEVELS] = {0}, value = 0;
    for (int k = 0; k < SIDE; k++)
        counts[input(i, k)]++;
    for (int up_to = counts[0]; up_to <= j; up_to += counts[value])
        value++;
    return value;
}

static ndcl_status sum(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_reduce(s, ndcl_new(result), NDCL_SUM, x, NDCL_AXES(1), NULL);
}

static int row_sum(int i, int j)
{
    return running_sum(i + j, SIDE - 1);
}

// The weights alternate between 1 and -1, and so add up to 1.
static ndcl_status weighted_mean(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    float weights[SIDE];
    for (int k = 0; k < SIDE; k++)
        weights[k] = k % 2 ? -1 : 1;
    return ndcl_weighted_mean(s, ndcl_new(result), x,
                              ndcl_host(weights, NDCL_F32, NDCL_SHAPE(SIDE)), NDCL_AXES(1), NULL);
}

static int alternating_sum(int i, int j)
{
    int total = 0;
    for (int k = 0; k < SIDE; k++)
        total = input(i + j, k) - total;
    return total;
}

static ndcl_status median(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_median(s, ndcl_new(result), x, NDCL_AXES(0), NULL);
}

static int column_median(int i, int j)
{
    for (int value = 0, seen = 0;; value++) {
        for (int k = 0; k < SIDE; k++)
            seen += input(k, i + j) == value;
        if (seen > SIDE / 2) return value;
    }
}

static ndcl_status find(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_find(s, ndcl_new(result), x, NDCL_GT, ndcl_real(THRESHOLD), NDCL_AXES(0), NULL);
}

static int first_above(int i, int j)
{
    while (i < SIDE && input(i, j) <= THRESHOLD)
        i++;
    return i < SIDE ? i : -1;
}

static ndcl_status add(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_apply(s, ndcl_new(result), NDCL_ADD, NDCL_ARGS(x, ndcl_transpose(x)), NULL);
}

static int symmetric(int i, int j)
{
    return input(i, j) + input(j, i);
}

static ndcl_status map(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    const ndcl_kernel *kernel;
    const ndcl_status status =
        ndcl_define_map(&kernel, "doctor(out T z, in T x, in T y)", "z = x + y;", NULL);
    return status ? status
                  : ndcl_call(s, kernel, NDCL_ARGS(ndcl_new(result), x, ndcl_transpose(x)));
}

static ndcl_status reduction(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    const ndcl_kernel *kernel;
    const ndcl_status status = ndcl_define_reduction(&kernel, "dot(out T total, in T x, in T y)",
                                                     "total = x * y;", "a + b", "0", NULL);
    if (status) return status;
    return ndcl_call_reduction(s, kernel, NDCL_ARGS(ndcl_new(result), x, ndcl_transpose(x)),
                               NDCL_AXES(1), NULL);
}

static ndcl_status search(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    const ndcl_kernel *kernel;
    const ndcl_status status =
        ndcl_define_search(&kernel, "above(out i64 first, in T x, T limit)", "x > limit", NULL);
    if (status) return status;
    return ndcl_call_search(s, kernel, NDCL_ARGS(ndcl_new(result), x, ndcl_real(THRESHOLD)),
                            NDCL_AXES(0), NULL);
}

static ndcl_status raw(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    const ndcl_kernel *kernel;
    ndcl_status status = ndcl_define_raw(
        &kernel, "flip(out T to[:, :], in T from[:, :])",
        "const long j = get_global_id(0), i = get_global_id(1);\n"
        "if (i < shape(to, 0) && j < shape(to, 1)) at2(to, i, j) = at2(from, j, i);",
        NDCL_SHAPE(8, 8), NULL);
    if (!status) status = ndcl_allocate(s, result, NDCL_F32, NDCL_SHAPE(SIDE, SIDE));
    return status ? status
                  : ndcl_call_raw(s, kernel, NDCL_ARGS(*result, x), NDCL_SHAPE(SIDE, SIDE));
}

static ndcl_status multiply(ndcl_stream *s, ndcl_array *result, ndcl_array x,
                            ndcl_matmul_kernels kernels)
{
    const ndcl_matmul_options options = {sizeof options, .kernels = kernels};
    return ndcl_matmul(s, ndcl_new(result), x, x, &options);
}

static ndcl_status own_product(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return multiply(s, result, x, NDCL_MATMUL_OWN);
}

static ndcl_status clblast_product(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return multiply(s, result, x, NDCL_MATMUL_CLBLAST);
}

static int product(int i, int j)
{
    int total = 0;
    for (int k = 0; k < SIDE; k++)
        total += input(i, k) * input(k, j);
    return total;
}

static int diagonal_of_product(int i, int j)
{
    return product(i + j, i + j);
}

// Row i comes from row 2i, wrapped. SIDE is odd, so each row is taken once.
static ndcl_status take_and_put(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    int32_t even[SIDE];
    for (int i = 0; i < SIDE; i++)
        even[i] = 2 * i % SIDE;
    const ndcl_array indices = ndcl_host(even, NDCL_I32, NDCL_SHAPE(SIDE));
    const ndcl_status status = ndcl_take(s, ndcl_new(result), x, indices, 0, NULL);
    return status ? status : ndcl_put(s, *result, indices, *result, 1, NULL);
}

static int taken_and_put(int i, int j)
{
    return input(2 * i % SIDE, (j % 2 ? j + SIDE : j) / 2);
}

static ndcl_status move_by_mask(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    bool high[SIDE * SIDE];
    for (int n = 0; n < SIDE * SIDE; n++)
        high[n] = input(n / SIDE, n % SIDE) > THRESHOLD;
    const ndcl_array mask = ndcl_host(high, NDCL_BOOL, NDCL_SHAPE(SIDE, SIDE));
    ndcl_array taken = {0};
    ndcl_status status = ndcl_copy(s, ndcl_new(result), ndcl_transpose(x));
    if (!status) status = ndcl_take_mask(s, &taken, x, mask, 0);
    if (!status) status = ndcl_put_mask(s, *result, mask, taken, 0);
    ndcl_release(&taken);
    return status;
}

static int transposed_unless_high(int i, int j)
{
    return input(i, j) > THRESHOLD ? input(i, j) : input(j, i);
}

// Every number up to the largest occurs, so each is its own place among the distinct ones.
static ndcl_status rank_among_distinct(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    ndcl_array distinct = {0};
    ndcl_status status = ndcl_unique(s, &distinct, x, NULL);
    if (!status) status = ndcl_searchsorted(s, ndcl_new(result), distinct, x, NULL);
    ndcl_release(&distinct);
    return status;
}

static ndcl_status histogram(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    return ndcl_histogram(s, ndcl_new(result), x, SIDE, 0, SIDE, (ndcl_array){0});
}

static int occurrences(int i, int j)
{
    int count = 0;
    for (int n = 0; n < SIDE * SIDE; n++)
        count += input(n / SIDE, n % SIDE) == i + j;
    return count;
}

static ndcl_status pad(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    const ndcl_pad_options options = {sizeof options, .mode = NDCL_PAD_WRAP};
    return ndcl_pad(s, ndcl_new(result), ndcl_slice(x, 1, 0, -1, 1), NDCL_AXES(1),
                    (int64_t[]){1, 0}, &options);
}

static int padded(int i, int j)
{
    return input(i, j ? j - 1 : SIDE - 2);
}

// Two forward transforms reverse a line, all but its first element. Rounding makes that exact.
static ndcl_status transform_twice(ndcl_stream *s, ndcl_array *result, ndcl_array x)
{
    const ndcl_fft_options options = {sizeof options, .norm = NDCL_NORM_ORTHO};
    ndcl_array z = {0};
    ndcl_status status = ndcl_fft(s, ndcl_new(&z), x, NDCL_AXES(1), &options);
    if (!status) status = ndcl_fft(s, z, z, NDCL_AXES(1), &options);
    if (!status) status = ndcl_copy(s, x, z);
    if (!status) status = ndcl_apply(s, ndcl_new(result), NDCL_RINT, NDCL_ARGS(x), NULL);
    ndcl_release(&z);
    return status;
}

static int reversed_round(int i, int j)
{
    return input(i, (SIDE - j) % SIDE);
}

static const check checks[] = {
    {"upload and download", keep, input},
    {"transpose", transpose, transposed},
    {"cast", cast, input},
    {"reverse in place", reverse, reversed},
    {"rot90 in place", turn, turned},
    {"sum", sum, row_sum},
    {"weighted mean", weighted_mean, alternating_sum},
    {"find", find, first_above},
    {"scan", scan, running_sum},
    {"sort", sort, sorted},
    {"take and put", take_and_put, taken_and_put},
    {"median", median, column_median},
    {"masks", move_by_mask, transposed_unless_high},
    {"unique and searchsorted", rank_among_distinct, input},
    {"histogram", histogram, occurrences},
    {"pad", pad, padded},
    {"Fourier transform", transform_twice, reversed_round},
    {"elementwise add", add, symmetric},
    {"a user's map", map, symmetric},
    {"a user's reduction", reduction, diagonal_of_product},
    {"a user's search", search, first_above},
    {"a user's raw kernel", raw, transposed},
    {"matrix product", own_product, product},
};

typedef union {
    float f32[SIDE * SIDE];
    int16_t i16[SIDE * SIDE];
    int64_t i64[SIDE * SIDE];
} square;

// Gives the result as a view of `values`.
static ndcl_status compute(ndcl_stream *s, const check *which, square *values, ndcl_array *host)
{
    for (int n = 0; n < SIDE * SIDE; n++)
        values->f32[n] = (float)input(n / SIDE, n % SIDE);

    ndcl_array x = {0}, result = {0};
    ndcl_status status =
        ndcl_upload(s, ndcl_new(&x), ndcl_host(values, NDCL_F32, NDCL_SHAPE(SIDE, SIDE)));
    if (!status) status = which->run(s, &result, x);
    if (!status) {
        *values = (square){0};
        *host = ndcl_host(values, (ndcl_type)result.type, ndcl_shape_of(result));
        status = ndcl_download(s, *host, result);
    }
    ndcl_release(&x);
    ndcl_release(&result);
    return status;
}

static double value_at(const square *values, int32_t type, int n)
{
    if (type == NDCL_I16) return values->i16[n];
    return type == NDCL_I64 ? (double)values->i64[n] : values->f32[n];
}

static void run_check(report *to, ndcl_stream *s, const check *which)
{
    static square values;
    ndcl_array host;
    const double start = now_ms();
    if (compute(s, which, &values, &host)) {
        add_line(to, PROBLEM, "%s: %s", which->name, ndcl_last_error());
        return;
    }
    const double ms = now_ms() - start;
    for (int n = 0; n < ndcl_count(host); n++) {
        const int expected = which->expected(n / SIDE, n % SIDE);
        if (value_at(&values, host.type, n) == expected) continue;
        add_line(to, PROBLEM, "%s: element %d is %.9g, not %d", which->name, n,
                 value_at(&values, host.type, n), expected);
        return;
    }
    add_line(to, FINE, "%-28s%6.0f ms", which->name, ms);
}

void examine_kernels(report *to, ndcl_device *device)
{
    for (size_t i = 0; i < COUNT_OF(checks); i++)
        run_check(to, ndcl_default_stream(device), &checks[i]);
}

static const check by_clblast = {"matrix product by CLBlast", clblast_product, product};

static void note_clblast_failure(report *to, const char *reason)
{
    add_line(to, NOTE, "%s: ndcl's own kernels take its place", by_clblast.name);
    add_line(to, DETAIL, "%s", reason);
}

typedef struct {
    char text[1024];
} excuse;

static void keep_excuse(ndcl_log_level level, const char *line, void *context)
{
    static const char lead[] = "CLBlast's place: ";
    (void)level;
    excuse *kept = context;
    const char *found = strstr(line, lead);
    if (found) snprintf(kept->text, sizeof kept->text, "%s", found + strlen(lead));
}

// Only the log tells whose kernels ran, so the device is opened again with one of our own.
static void run_clblast(report *to, ndcl_open_options options)
{
    excuse heard = {""};
    options.log = NDCL_LOG_INFO;
    options.log_callback = keep_excuse;
    options.log_context = &heard;
    ndcl_device *device = NULL;
    static square values;
    ndcl_array host;
    if (ndcl_open(&options, &device) ||
        compute(ndcl_default_stream(device), &by_clblast, &values, &host))
        add_line(to, PROBLEM, "%s: %s", by_clblast.name, ndcl_last_error());
    else if (*heard.text)
        note_clblast_failure(to, heard.text);
    else
        run_check(to, ndcl_default_stream(device), &by_clblast);
    ndcl_close(device);
}

void examine_clblast(report *to, ndcl_device *device, ndcl_open_options options)
{
    ndcl_device_info info = {.size = sizeof info};
    if (find_clblast(device) || ndcl_get_device_info(device, &info))
        note_clblast_failure(to, ndcl_last_error());
    else if (info.kind == NDCL_DEVICE_CPU)
        add_line(to, FINE, "%s: not run, since a CPU uses it only on request", by_clblast.name);
    else
        run_clblast(to, options);
}
