// Random programs give the same inside a scope as outside one.
#include "support/arrays/model.h"
#include "support/arrays/numbers.h"
#include "support/devices/opening.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_scope.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARRAYS = 64, MOST_RECORDS = 128, MOST_CALLS = 24, MOST_DEPTH = 3 };

// What an array held at some point. If there is a tolerance, it is a rounded total.
typedef struct {
    ndcl_type type;
    int64_t count;
    void *elements;
    double tolerance;
} record;

// Both runs roll the same dice, since no choice depends on an element.
typedef struct {
    ndcl_stream *base, *stream;
    bool is_scoped, has_fp64;
    int64_t rows, columns;
    int count, depth, record_count;
    ndcl_array arrays[MOST_ARRAYS]; // Row-major, or unset once released.
    double tolerance[MOST_ARRAYS];  // One that has any feeds no later call.
    int first_of[MOST_DEPTH];       // The first array of each open scope.
    ndcl_stream *outer[MOST_DEPTH];
    record records[MOST_RECORDS];
} run;

static const ndcl_kernel *blend, *split, *ramp, *weigh, *soften, *spread;

static void define_kernels(void)
{
    const ndcl_kernel_options helper = {sizeof helper,
                                        .preamble = "T third(T x) { return x / 3; }"};
    expect_ok(ndcl_define_map(&blend, "blend(inout T u, in T x, T a)", "u = u * a + x;", NULL));
    expect_ok(ndcl_define_map(&split, "split(out T low, out bool is_high, in T x)",
                              "if ((is_high = x > 1)) return; low = x;", NULL));
    expect_ok(ndcl_define_map(&ramp, "ramp(out T y, in T x, index i)", "y = x + i % 5;", NULL));
    expect_ok(ndcl_define_map(&weigh, "weigh(out T y, in T x, in u8 w[:])",
                              "y = x * at(w, len(w) - 1) + at(w, 0);", NULL));
    expect_ok(ndcl_define_map(&soften, "soften(out T y, in T x)", "y = third(x);", &helper));
    expect_ok(ndcl_define_reduction(&spread, "spread(out T most, in T x, in T y)",
                                    "most = x > y ? x - y : y - x; if (most != most) most = 0;",
                                    "a > b ? a : b", "0", NULL));
}

// Each type costs programs, so only a full run has them all.
static ndcl_type roll_type(const run *r)
{
    static const ndcl_type usual[] = {NDCL_F32, NDCL_F32, NDCL_F32, NDCL_F16, NDCL_U8};
    if (!testing_in_full() || !r->has_fp64 || one_in(2))
        return usual[roll(0, LENGTH_OF(usual) - 1)];
    return (ndcl_type)roll(FIRST_TESTED_TYPE, LAST_TESTED_TYPE);
}

static ndcl_shape roll_work_shape(const run *r)
{
    switch (roll(0, 9)) {
    case 0:
        return NDCL_SHAPE(r->columns, r->rows);
    case 1:
        return NDCL_SHAPE(r->rows - 1, r->columns - 1);
    case 2:
        return NDCL_SHAPE(r->columns);
    default:
        return NDCL_SHAPE(r->rows, r->columns);
    }
}

// Mostly a recent one, so that chains form.
static int roll_array(const run *r)
{
    for (;;) {
        const int chosen = (int)roll(one_in(3) || r->count < 3 ? 0 : r->count - 3, r->count - 1);
        if (r->arrays[chosen].kind == NDCL_KIND_DEVICE && r->tolerance[chosen] == 0) return chosen;
    }
}

static bool can_cut(ndcl_array array, ndcl_shape shape)
{
    for (int axis = 0; axis < array.rank; axis++) {
        if (array.rank != shape.rank || array.shape[axis] < shape.length[axis]) return false;
    }
    return array.rank == shape.rank;
}

// A view of that shape that repeats no element. The array is large enough.
static ndcl_array roll_view(ndcl_array array, ndcl_shape shape)
{
    const int64_t count = shape_count(shape);
    if (shape.rank == 2 && array.rank == 2 && (!can_cut(array, shape) || one_in(12)))
        array = ndcl_transpose(array);
    if (array.rank > 0 && can_cut(array, shape) && !one_in(12)) {
        for (int axis = 0; axis < array.rank; axis++) {
            const int64_t start = roll(0, array.shape[axis] - shape.length[axis]);
            array = ndcl_slice(array, axis, start, start + shape.length[axis], 1);
        }
    } else {
        if (array.rank == 2 && array.strides[0] < array.strides[1]) array = ndcl_transpose(array);
        const int64_t start = roll(0, ndcl_count(array) - count);
        array = ndcl_slice(ndcl_reshape(array, NDCL_SHAPE(-1)), 0, start, start + count, 1);
        array = ndcl_reshape(array, shape);
    }
    return shape.rank && one_in(8) ? ndcl_flip(array, NDCL_AXES(roll_axis(shape.rank))) : array;
}

// A view that broadcasts to the shape.
static ndcl_array roll_input(const run *r, ndcl_shape shape, bool fills_shape)
{
    const int chosen = roll_array(r);
    ndcl_shape own = shape;
    for (int axis = 0; axis < own.rank; axis++) {
        if (shape_count(own) > ndcl_count(r->arrays[chosen]) || one_in(10)) own.length[axis] = 1;
    }
    tell(" #%d", chosen);
    const ndcl_array view = roll_view(r->arrays[chosen], own);
    return fills_shape && shape_count(own) != shape_count(shape) ? ndcl_broadcast(view, shape)
                                                                 : view;
}

static ndcl_array roll_new(run *r)
{
    tell(" -> new #%d", r->count);
    r->tolerance[r->count] = 0;
    return ndcl_new(&r->arrays[r->count++]);
}

// Part of an array that can take a result of that type, or else an unset array.
static ndcl_array roll_target(const run *r, ndcl_shape shape, ndcl_type type)
{
    const int chosen = roll_array(r);
    const ndcl_array array = r->arrays[chosen];
    const bool takes_type = !type || array.type == (int)type ||
                            (kind_letter(type) != 'c' && kind_letter((ndcl_type)array.type) == 'f');
    if (!takes_type || ndcl_count(array) < shape_count(shape)) return (ndcl_array){0};
    tell(" -> #%d", chosen);
    return roll_view(array, shape);
}

static ndcl_array roll_destination(run *r, ndcl_shape shape, ndcl_type type)
{
    const ndcl_array target = one_in(3) ? roll_target(r, shape, type) : (ndcl_array){0};
    return target.kind ? target : roll_new(r);
}

static ndcl_array roll_scalar(ndcl_type type)
{
    return holds_integers(type) ? ndcl_integer(roll(0, 1)) : ndcl_real((double)roll(-30, 30) / 7);
}

// A scope holds back a cast where a plain call converts as it reads. This puts those in the cache.
static void cast_inputs(const run *r, int count, const ndcl_array *inputs, ndcl_type type)
{
    for (int i = 0; i < count && type; i++) {
        ndcl_array cast = {0};
        if (inputs[i].kind != NDCL_KIND_DEVICE || inputs[i].type == (int)type) continue;
        expect_ok(ndcl_copy(r->stream, ndcl_new_as(&cast, type), inputs[i]) || ndcl_release(&cast));
    }
}

static void apply_function(run *r, ndcl_shape shape)
{
    static const ndcl_function usual[] = {NDCL_ADD,      NDCL_ADD,  NDCL_MULTIPLY, NDCL_MULTIPLY,
                                          NDCL_SUBTRACT, NDCL_LESS, NDCL_WHERE,    NDCL_EXP};
    const ndcl_function function = testing_in_full() && r->has_fp64 && one_in(2)
                                       ? (ndcl_function)roll(NDCL_ADD, NDCL_ERFC)
                                       : usual[roll(0, LENGTH_OF(usual) - 1)];
    const int count = ndcl_function_inputs(function);
    ndcl_array inputs[3] = {0};
    tell("; %s", ndcl_function_name(function));
    for (int i = 0; i < count; i++)
        inputs[i] = roll_input(r, shape, i == 0);
    if (count > 1 && one_in(4)) inputs[count - 1] = roll_scalar((ndcl_type)inputs[count - 2].type);
    const ndcl_type type = ndcl_function_type(function, count, inputs);
    if (!type) return;
    expect_ok(
        ndcl_apply(r->stream, roll_destination(r, shape, type), function, count, inputs, NULL));
    const int first = function == NDCL_WHERE;
    if (!r->is_scoped)
        cast_inputs(r, count - first, inputs + first,
                    type == NDCL_BOOL && count == 2 ? ndcl_function_type(NDCL_ADD, 2, inputs)
                                                    : type);
}

static void copy_or_fill(run *r, ndcl_shape shape)
{
    const bool fills = one_in(4);
    tell(fills ? "; fill" : "; copy");
    const ndcl_array source = roll_input(r, shape, true);
    ndcl_array target = roll_destination(r, shape, NDCL_NO_TYPE);
    if (target.kind == NDCL_KIND_NEW) target.type = (int32_t)roll_type(r);
    if (!fills)
        expect_ok(ndcl_copy(r->stream, target, source));
    else if (target.kind == NDCL_KIND_NEW)
        expect_ok(ndcl_ones(r->stream, target.payload.result, (ndcl_type)target.type, shape));
    else
        expect_ok(ndcl_fill(r->stream, target, roll_scalar((ndcl_type)target.type)));
}

static void call_map(run *r, ndcl_shape shape)
{
    tell("; a user's map");
    const ndcl_array x = roll_input(r, shape, true);
    const ndcl_type type = (ndcl_type)x.type;
    if (type != NDCL_F32 && (!testing_in_full() || strchr("bc", kind_letter(type)))) return;
    ndcl_array y = roll_target(r, shape, type);
    const int64_t kind = roll(0, 4);
    tell(" %d", (int)kind);
    if (kind == 0 && y.type == x.type) {
        expect_ok(ndcl_call(r->stream, blend, NDCL_ARGS(y, x, roll_scalar(type))));
        return;
    }
    if (y.type != x.type || one_in(2)) y = roll_new(r);
    uint8_t weights[] = {1, 2, (uint8_t)roll(0, 9)};
    if (kind == 1)
        expect_ok(ndcl_call(r->stream, split, NDCL_ARGS(y, roll_new(r), x)));
    else if (kind == 2)
        expect_ok(ndcl_call(r->stream, weigh,
                            NDCL_ARGS(y, x, ndcl_host(weights, NDCL_U8, NDCL_SHAPE(3)))));
    else
        expect_ok(ndcl_call(r->stream, kind == 3 ? ramp : soften, NDCL_ARGS(y, x)));
    memset(weights, 0, sizeof weights);
}

static record fetch(ndcl_stream *stream, ndcl_array view)
{
    record taken = {(ndcl_type)view.type, .count = ndcl_count(view)};
    taken.elements = allocate_items(taken.count, ndcl_type_size(taken.type));
    expect_ok(
        ndcl_download(stream, ndcl_host(taken.elements, taken.type, ndcl_shape_of(view)), view));
    return taken;
}

static void take_record(run *r, ndcl_stream *stream, int which)
{
    r->records[r->record_count] = fetch(stream, r->arrays[which]);
    r->records[r->record_count++].tolerance = r->tolerance[which];
}

// docs/reductions.md bounds a total's error by a few roundings of the sum of the magnitudes. Only
// the run outside a scope looks, since looking would compute the source.
static double bound_rounding(const run *r, ndcl_array source)
{
    if (r->is_scoped) return 1;
    const record values = fetch(r->stream, source);
    double total = 1e-30;
    for (int64_t i = 0; i < values.count; i++) {
        const number x = load_number(values.type, values.elements, i);
        total += fabs((double)x.real) + fabs((double)x.imaginary);
    }
    free(values.elements);
    return total < 1e4 ? total * (values.type == NDCL_F16 ? 2e-3 : 2e-6) : INFINITY;
}

static void reduce(run *r, ndcl_shape shape)
{
    static const ndcl_reduction usual[] = {NDCL_SUM, NDCL_SUM, NDCL_STD, NDCL_ARGMIN, NDCL_ANY};
    ndcl_reduction reduction = usual[roll(0, LENGTH_OF(usual) - 1)];
    if (testing_in_full() && one_in(2)) reduction = (ndcl_reduction)roll(NDCL_MIN, NDCL_NANARGMAX);
    tell("; %s", ndcl_reduction_name(reduction));
    const ndcl_array x = roll_input(r, shape, true);
    const ndcl_axes axes = one_in(4) ? NDCL_ALL_AXES : NDCL_AXES(roll_axis(shape.rank));
    if (x.type != NDCL_F32 && !(testing_in_full() && r->has_fp64)) return;

    const int64_t kind = roll(0, 5);
    const ndcl_find_options backwards = {sizeof backwards, .last = one_in(2)};
    const ndcl_array result = roll_new(r);
    if (kind == 0)
        expect_ok(ndcl_find(r->stream, result, x, NDCL_GT, ndcl_integer(1), axes, &backwards));
    else if (kind == 1 && x.type == NDCL_F32)
        expect_ok(ndcl_call_reduction(r->stream, spread, NDCL_ARGS(result, x, ndcl_real(0.3)), axes,
                                      NULL));
    else
        expect_ok(ndcl_reduce(r->stream, result, reduction, x, axes, NULL));

    // An index would bring in wide types, and a rounded total would spread its differences.
    const ndcl_type type = (ndcl_type)r->arrays[r->count - 1].type;
    if (type != NDCL_BOOL && !(kind == 1 && x.type == NDCL_F32))
        r->tolerance[r->count - 1] = holds_integers(type) ? 0.1 : bound_rounding(r, x);
}

// The first array is never released, so there is always an input.
static void interrupt(run *r)
{
    const int chosen = roll_array(r);
    const int64_t kind = roll(0, 5);
    ndcl_stream *stream = one_in(3) ? r->base : r->stream;
    tell("; interruption %d of #%d", (int)kind, chosen);
    ndcl_event *event = NULL;
    if (kind == 0) take_record(r, stream, chosen);
    if (kind == 1) expect_ok(ndcl_reverse(stream, r->arrays[chosen], NDCL_ALL_AXES));
    if (kind == 2) expect_ok(ndcl_wait(stream));
    if (kind == 3) expect_ok(ndcl_record_event(stream, &event, NULL));
    if (kind > 3 && chosen > 0) expect_ok(ndcl_release(&r->arrays[chosen]));
    ndcl_destroy_event(event);
}

static void begin_scope(run *r)
{
    tell("; {");
    r->first_of[r->depth] = r->count;
    r->outer[r->depth++] = r->stream;
    if (r->is_scoped) expect_ok(ndcl_begin_scope(r->stream, &r->stream, NULL));
}

static void end_scope(run *r)
{
    ndcl_array *kept[MOST_ARRAYS];
    int count = 0;
    tell("; } keeps");
    for (int i = r->first_of[--r->depth]; i < r->count; i++) {
        if (one_in(4) || i == r->count - 1 || r->tolerance[i] != 0) {
            tell(" #%d", i);
            kept[count++] = &r->arrays[i];
        } else if (r->is_scoped) {
            r->arrays[i] = (ndcl_array){0};
        } else {
            expect_ok(ndcl_release(&r->arrays[i]));
        }
    }
    if (r->is_scoped) expect_ok(ndcl_end_scope(r->stream, count, kept));
    r->stream = r->outer[r->depth];
}

static void add_input(run *r)
{
    const ndcl_type type = roll_type(r);
    const int64_t count = r->rows * r->columns;
    void *elements = allocate_items(count, ndcl_type_size(type));
    for (int64_t i = 0; i < count; i++) {
        const long double real = (long double)roll(holds_integers(type) ? 0 : -3000, 3000) / 977;
        store_number(type, elements, i, (number){real, .imaginary = (long double)roll(-9, 9) / 7});
    }
    tell(" %s", ndcl_type_name(type));
    expect_ok(ndcl_upload(r->stream, roll_new(r),
                          ndcl_host(elements, type, NDCL_SHAPE(r->rows, r->columns))));
    free(elements);
}

static void run_program(run *r, int seed)
{
    begin_case(seed);
    r->rows = roll(2, 40);
    r->columns = one_in(3) ? r->rows : roll(2, most_elements() / 40 < 70 ? 20 : 70);
    for (int i = 0; i < 3; i++)
        add_input(r);
    begin_scope(r);
    for (int64_t left = roll(2, MOST_CALLS); left > 0; left--) {
        static void (*const calls[])(run *, ndcl_shape) = {
            apply_function, apply_function, apply_function, apply_function, apply_function,
            copy_or_fill,   copy_or_fill,   call_map,       call_map,       reduce};
        if (one_in(10))
            interrupt(r);
        else if (r->depth < MOST_DEPTH && one_in(16))
            begin_scope(r);
        else if (r->depth > 1 && one_in(5))
            end_scope(r);
        else
            calls[roll(0, LENGTH_OF(calls) - 1)](r, roll_work_shape(r));
    }
    while (r->depth > 0)
        end_scope(r);
    for (int i = 0; i < r->count; i++) {
        if (r->arrays[i].kind) take_record(r, r->base, i);
        expect_ok(ndcl_release(&r->arrays[i]));
    }
}

// A NaN's sign and payload are the compiler's choice.
static bool is_same(long double a, long double b, double tolerance)
{
    if (tolerance != 0)
        return isinf(tolerance) || a == b || fabsl(a - b) <= tolerance || (a != a && b != b);
    return (a != a && b != b) || (a == b && !signbit(a) == !signbit(b));
}

static void compare_records(const record *found, const record *right, int which)
{
    assert_int_equal(found->type, right->type);
    assert_int_equal(found->count, right->count);
    for (int64_t i = 0; i < right->count; i++) {
        const number a = load_number(found->type, found->elements, i);
        const number b = load_number(right->type, right->elements, i);
        if (!is_same(a.real, b.real, right->tolerance) ||
            !is_same(a.imaginary, b.imaginary, right->tolerance))
            fail_case("element %d of record %d, of %s, is %La%+Lai, not %La%+Lai", (int)i, which,
                      ndcl_type_name(right->type), a.real, a.imaginary, b.real, b.imaginary);
    }
    free(found->elements);
    free(right->elements);
}

static void try_program(int seed, ndcl_device *plain, ndcl_device *scoped)
{
    static run runs[2];
    ndcl_device_info info = {.size = sizeof info};
    expect_ok(ndcl_get_device_info(plain, &info));
    for (int i = 0; i < 2; i++) {
        ndcl_stream *stream = ndcl_default_stream(i ? scoped : plain);
        runs[i] = (run){stream, stream, .is_scoped = i, .has_fp64 = info.has_fp64};
        run_program(&runs[i], seed);
    }
    assert_int_equal(runs[1].record_count, runs[0].record_count);
    for (int i = 0; i < runs[0].record_count; i++)
        compare_records(&runs[1].records[i], &runs[0].records[i], i);
    assert_int_equal(memory_of(scoped).in_use, 0);
}

// Nearly each chain is a new program, and so costs a compile.
TEST(any_program_gives_the_same_when_fused)
{
    define_kernels();
    const int cases = testing_in_full() ? 40 : 3;
    for (int seed = 0; seed < case_count(cases); seed++) {
        ndcl_device *device = variant_device(seed % 6 == 2 ? GPU_KERNELS : NATIVE_KERNELS);
        try_program(seed, device, device);
    }
}

// Here no chain has a program, so far more cases can test the order of reads and writes.
TEST(programs_give_the_same_when_their_chains_run_call_by_call)
{
    define_kernels();
    ndcl_device *plain = open_with((ndcl_open_options){0});
    ndcl_device *scoped = open_with((ndcl_open_options){.cache_only = 1});
    for (int seed = 1000; seed < 1000 + case_count(testing_in_full() ? 100 : 600); seed++)
        try_program(seed, plain, scoped);
    ndcl_close(scoped);
    ndcl_close(plain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_program_gives_the_same_when_fused),
        cmocka_unit_test(programs_give_the_same_when_their_chains_run_call_by_call),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
