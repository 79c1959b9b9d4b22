#include "tune/probes.h"

#include <ndcl_blas.h>
#include <ndcl_fft.h>
#include <ndcl_kernel.h>
#include <ndcl_math.h>
#include <ndcl_sort.h>

#define SHAPE(...) .shape = {COUNT_OF(((int64_t[]){__VA_ARGS__})), {__VA_ARGS__}}
#define PROBE(name)                                                                                \
    static ndcl_status name(ndcl_stream *stream, ndcl_array result, ndcl_array source,             \
                            __attribute__((unused)) const probe *p)

PROBE(flip)
{
    return ndcl_copy(stream, result, ndcl_flip(source, NDCL_AXES(p->axis)));
}

PROBE(move_to_end)
{
    return ndcl_copy(stream, result, ndcl_moveaxis(source, NDCL_AXES(p->axis), NDCL_AXES(-1)));
}

PROBE(turn_inside_out)
{
    return ndcl_copy(stream, result, ndcl_transpose(source));
}

static const probe copies[] = {
    {"rows", flip, SHAPE(REST, 2560)},
    {"mirror", flip, SHAPE(REST, 1001), .axis = 1},
    {"transpose", move_to_end, SHAPE(REST, 7168)},
    {"transpose.odd", move_to_end, SHAPE(REST, 5003)},
    {"transpose.batch", move_to_end, SHAPE(REST, 96, 160), .axis = 1},
    {"channels", move_to_end, SHAPE(REST, 5, 10000), .axis = 1},
    {"rank4", turn_inside_out, SHAPE(40, REST, 36, 48)},
    {"rank4.odd", turn_inside_out, SHAPE(23, REST, 35, 19)},
    {0},
};

PROBE(reverse)
{
    (void)source;
    return ndcl_reverse(stream, result, NDCL_AXES(p->axis));
}

static const probe reverses[] = {
    {"rows", reverse, SHAPE(REST, 7168), .axis = 1},
    {"rows.odd", reverse, SHAPE(REST, 5003), .axis = 1},
    {"columns", reverse, SHAPE(REST, 2560)},
    {"columns.odd", reverse, SHAPE(REST, 301, 37), .axis = 1},
    {0},
};

PROBE(reduce)
{
    return ndcl_reduce(stream, result, p->reduction, source, NDCL_AXES(p->axis), NULL);
}

// The data has zeros, and no hundreds.
PROBE(find_zero)
{
    return ndcl_find(stream, result, source, NDCL_EQ, ndcl_integer(0), NDCL_AXES(p->axis), NULL);
}

PROBE(find_nothing)
{
    return ndcl_find(stream, result, source, NDCL_EQ, ndcl_integer(100), NDCL_AXES(p->axis), NULL);
}

static const probe reductions[] = {
    {"sum.all", reduce, SHAPE(REST), 0, NDCL_SUM},
    {"sum.rows", reduce, SHAPE(REST, 7168), 1, NDCL_SUM},
    {"sum.rows.short", reduce, SHAPE(REST, 50), 1, NDCL_SUM},
    {"sum.rows.tiny", reduce, SHAPE(REST, 5), 1, NDCL_SUM},
    {"sum.columns", reduce, SHAPE(REST, 7168), 0, NDCL_SUM},
    {"sum.columns.odd", reduce, SHAPE(REST, 301, 37), 1, NDCL_SUM},
    {"argmax.rows", reduce, SHAPE(REST, 5003), 1, NDCL_ARGMAX},
    {"argmax.columns", reduce, SHAPE(REST, 2560), 0, NDCL_ARGMAX},
    {"find.rows", find_nothing, SHAPE(REST, 12288), .axis = 1},
    {"find.rows.early", find_zero, SHAPE(REST, 12288), .axis = 1},
    {"var.rows", reduce, SHAPE(REST, 7168), 1, NDCL_VAR, .rounds = true},
    {"var.columns", reduce, SHAPE(REST, 7168), 0, NDCL_VAR, .rounds = true},
    {0},
};

PROBE(running_sum)
{
    return ndcl_scan(stream, result, NDCL_SUM, source, p->axis, NULL);
}

static const probe scans[] = {
    {"flat", running_sum, SHAPE(REST)},
    {"rows", running_sum, SHAPE(REST, 7168), .axis = 1},
    {"rows.short", running_sum, SHAPE(REST, 7), .axis = 1},
    {"columns", running_sum, SHAPE(REST, 12288)},
    {"columns.fewer", running_sum, SHAPE(REST, 5003)},
    {"columns.more", running_sum, SHAPE(REST, 20480)},
    {"columns.few", running_sum, SHAPE(REST, 5)},
    {"columns.short", running_sum, SHAPE(REST, 12, 24), .axis = 1},
    {"columns.short.wider", running_sum, SHAPE(REST, 12, 48), .axis = 1},
    {0},
};

// A map's source is its inputs, stacked.
PROBE(add)
{
    const ndcl_array a = ndcl_select(source, 0, 0), b = ndcl_select(source, 0, 1);
    return ndcl_apply(stream, result, NDCL_ADD, NDCL_ARGS(a, b), NULL);
}

PROBE(add_broadcast)
{
    const ndcl_array line = ndcl_slice(source, p->axis, 0, 1, 1);
    return ndcl_apply(stream, result, NDCL_ADD, NDCL_ARGS(source, line), NULL);
}

PROBE(add_transposed)
{
    const ndcl_array a = ndcl_select(source, 0, 0);
    const ndcl_array b = ndcl_reshape(ndcl_select(source, 0, 1), NDCL_SHAPE(a.shape[1], -1));
    return ndcl_apply(stream, result, NDCL_ADD, NDCL_ARGS(a, ndcl_transpose(b)), NULL);
}

PROBE(add_many)
{
    const ndcl_kernel *kernel;
    const ndcl_status status =
        ndcl_define_map(&kernel, "six(out T z, in T a, in T b, in T c, in T d, in T e, in T f)",
                        "z = a + b + c + d + e + f;", NULL);
    ndcl_array arguments[7] = {result};
    for (int i = 0; i < 6; i++)
        arguments[i + 1] = ndcl_select(source, 0, i);
    return status ? status : ndcl_call(stream, kernel, COUNT_OF(arguments), arguments);
}

static const probe maps[] = {
    {"flat", add, SHAPE(2, REST)},
    {"row", add_broadcast, SHAPE(REST, 5003)},
    {"column", add_broadcast, SHAPE(REST, 640), .axis = 1},
    {"transposed", add_transposed, SHAPE(2, REST, 5120)},
    {"transposed.odd", add_transposed, SHAPE(2, REST, 5003)},
    {"many", add_many, SHAPE(6, REST)},
    {0},
};

PROBE(sort)
{
    return ndcl_sort(stream, result, source, p->axis, NULL);
}

PROBE(argsort)
{
    return ndcl_argsort(stream, result, source, p->axis, NULL);
}

static const probe sorts[] = {
    {"flat", sort, SHAPE(REST)},
    {"rows", sort, SHAPE(REST, 3000), .axis = 1},
    {"rows.short", sort, SHAPE(REST, 100), .axis = 1},
    {"rows.long", sort, SHAPE(REST, 200000), .axis = 1},
    {"indices", argsort, SHAPE(REST)},
    {0},
};

PROBE(transform)
{
    return ndcl_fft(stream, result, source, NDCL_AXES(p->axis), NULL);
}

static const probe transforms[] = {
    {"rows", transform, SHAPE(REST, 512), .axis = 1, .rounds = true},
    {"rows.long", transform, SHAPE(REST, 65536), .axis = 1, .rounds = true},
    {"rows.mixed", transform, SHAPE(REST, 720), .axis = 1, .rounds = true},
    {"rows.mixed.long", transform, SHAPE(REST, 1800), .axis = 1, .rounds = true},
    {"rows.mixed.short", transform, SHAPE(REST, 60), .axis = 1, .rounds = true},
    {"columns", transform, SHAPE(256, REST), .rounds = true},
    {"columns.mixed", transform, SHAPE(180, REST), .rounds = true},
    {0},
};

enum { BATCH, ROWS, TERMS, COLUMNS };

PROBE(multiply)
{
    const int64_t *n = p->shape.length, first = n[BATCH] * n[ROWS] * n[TERMS];
    const ndcl_array a = ndcl_slice(source, 0, 0, first, 1);
    const ndcl_array b = ndcl_slice(source, 0, first, ndcl_count(source), 1);
    const ndcl_matmul_options options = {sizeof options, .kernels = NDCL_MATMUL_OWN};
    return ndcl_matmul(stream, result, ndcl_reshape(a, NDCL_SHAPE(n[BATCH], n[ROWS], n[TERMS])),
                       ndcl_reshape(b, NDCL_SHAPE(n[BATCH], n[TERMS], n[COLUMNS])), &options);
}

static const probe products[] = {
    {"square", multiply, SHAPE(1, 3300, 2900, 3700)},
    {"batch", multiply, SHAPE(90, 640, 400, 384)},
    {"batch.ragged", multiply, SHAPE(200, 317, 301, 190)},
    {"tall", multiply, SHAPE(1, 200000, 96, 60)},
    {"small", multiply, SHAPE(10000, 30, 40, 28)},
    {"vector", multiply, SHAPE(1, 5000, 6000, 1)},
    {0},
};

const probed_family probed_families[PROBED_FAMILIES] = {
    {"copy", copies, .cpu_divisor = 1},
    {"reduce", reductions, .adds = true, .cpu_divisor = 1},
    {"map", maps, .adds = true, .cpu_divisor = 1},
    {"reverse", reverses, .is_in_place = true, .cpu_divisor = 1},
    {"scan", scans, .adds = true, .cpu_divisor = 2},
    {"matmul", products, .adds = true, .multiplies = true, .cpu_divisor = 16},
    {"sort", sorts, .cpu_divisor = 8},
    {"fft", transforms, .adds = true, .cpu_divisor = 8},
};

// Halves the longest axis until the factors and the result each fit. Returns the factors' elements.
static int64_t fit_product(int64_t *n, int64_t room)
{
    for (;;) {
        const int64_t factors = n[BATCH] * n[TERMS] * (n[ROWS] + n[COLUMNS]);
        if (factors <= room && n[BATCH] * n[ROWS] * n[COLUMNS] <= room) return factors;
        int64_t *longest = n;
        for (int axis = ROWS; axis <= COLUMNS && n[BATCH] == 1; axis++)
            if (n[axis] > *longest) longest = &n[axis];
        *longest /= 2;
    }
}

// REST is a multiple of this where it can be, so that only the odd lengths make a layout ragged.
enum { ROUND_LENGTH = 64 };

static int64_t fit_shape(ndcl_shape *shape, int64_t room)
{
    int64_t others = 1, *rest = shape->length;
    for (int axis = 0; axis < shape->rank; axis++) {
        if (shape->length[axis] == REST) rest = &shape->length[axis];
        if (shape->length[axis] != REST) others *= shape->length[axis];
    }
    *rest = room / others;
    if (*rest > ROUND_LENGTH) *rest -= *rest % ROUND_LENGTH;
    return *rest * others;
}

ndcl_array source_for(const probed_family *family, probe *fitted, ndcl_array data, bool on_cpu)
{
    const int64_t room = ndcl_count(data) / (on_cpu ? family->cpu_divisor : 1);
    if (family->multiplies)
        return ndcl_slice(data, 0, 0, fit_product(fitted->shape.length, room), 1);
    const int64_t count = fit_shape(&fitted->shape, room);
    return ndcl_reshape(ndcl_slice(data, 0, 0, count, 1), fitted->shape);
}
