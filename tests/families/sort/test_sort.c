#include "support/arrays/guarded.h"
#include "support/arrays/literals.h"
#include "support/arrays/numbers.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_sort.h>
#include <stdlib.h>
#include <string.h>

typedef enum { SORT, ARGSORT, BY_KEY, VALUES_BY_KEY, OPERATIONS } operation;

// A program serves a width, with indices or without. These have each kind of entry and of key.
static const struct {
    size_t width;
    bool with_indices;
    int variants;
} everyday[] = {
    {4, false, ON_BOTH | IN_SAMPLE},
    {4, true, ON_BOTH},
    {8, true, ON_CPU | ON_WIDE},

};

static int variants_for(ndcl_type type, operation what)
{
    for (int i = 0; i < LENGTH_OF(everyday); i++)
        if (everyday[i].width == ndcl_type_size(type) && everyday[i].with_indices == (what != SORT))
            return everyday[i].variants;
    return 0;
}

typedef struct {
    int nans; // NumPy's order: none, the imaginary part, the real part, both.
    long double first, second;
    int64_t index;
} ranked;

static ranked rank_number(number value, int64_t index, bool descending)
{
    const long double sign = descending ? -1 : 1;
    const bool real_nan = isnan(value.real), imaginary_nan = isnan(value.imaginary);
    return (ranked){2 * real_nan + imaginary_nan, real_nan ? 0 : sign * value.real,
                    imaginary_nan ? 0 : sign * value.imaginary, index};
}

static int compare_ranked(const void *left, const void *right)
{
    const ranked *a = left, *b = right;
    if (a->nans != b->nans) return a->nans - b->nans;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    if (a->second != b->second) return a->second < b->second ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static int64_t step_along(ndcl_shape shape, int axis)
{
    int64_t step = 1;
    for (int inner = axis + 1; inner < shape.rank; inner++)
        step *= shape.length[inner];
    return step;
}

// In row-major order, for the caller to free.
static int64_t *model_argsort(const specimen *keys, int axis, bool descending)
{
    const int64_t length = keys->view.shape.length[axis], step = step_along(keys->view.shape, axis);
    int64_t *order = allocate_items(keys->view.count, sizeof *order);
    ranked *line = allocate_items(length, sizeof *line);
    for (int64_t first = 0; first < keys->view.count; first++) {
        if (first / step % length) continue;
        for (int64_t i = 0; i < length; i++) {
            const int64_t place = keys->view.place[first + i * step];
            line[i] = rank_number(load_number(keys->memory.type, keys->memory.expected, place), i,
                                  descending);
        }
        qsort(line, (size_t)length, sizeof *line, compare_ranked);
        for (int64_t i = 0; i < length; i++)
            order[first + i * step] = line[i].index;
    }
    free(line);
    return order;
}

static void model_move(const specimen *to, const specimen *from, int axis, const int64_t *order)
{
    const int64_t length = from->view.shape.length[axis], step = step_along(from->view.shape, axis);
    const int64_t width = (int64_t)ndcl_type_size(from->memory.type);
    char *moved = allocate_items(from->view.count, (size_t)width);
    for (int64_t i = 0; i < from->view.count; i++) {
        const int64_t place = from->view.place[i + (order[i] - i / step % length) * step];
        memcpy(moved + i * width, (char *)from->memory.expected + place * width, (size_t)width);
    }
    for (int64_t i = 0; i < from->view.count; i++)
        memcpy((char *)to->memory.expected + to->view.place[i] * width, moved + i * width,
               (size_t)width);
    free(moved);
}

typedef enum { ANY_BITS, SPECIAL, CLOSE, OUTLIERS, SOME_BYTES, EQUAL, KINDS_OF_KEYS } kind_of_keys;

static long double roll_special(void)
{
    static const long double special[] = {0.0L,      -0.0L, NAN, -NAN,  INFINITY,
                                          -INFINITY, 1,     -1,  1e-40L};
    return special[roll(0, LENGTH_OF(special) - 1)];
}

// The memory holds random bits, which include NaNs of every payload.
static void roll_keys(const specimen *keys)
{
    const ndcl_type type = keys->memory.type;
    const kind_of_keys kind = (kind_of_keys)roll(0, KINDS_OF_KEYS - 1);
    const int64_t width = (int64_t)ndcl_type_size(type);
    const uint64_t varying = kind == EQUAL        ? 0
                             : kind == SOME_BYTES ? roll_bits()
                                                  : (UINT64_C(1) << roll(1, width)) - 1;
    const uint64_t fixed = roll_bits();
    tell(" keys of kind %d", kind);
    for (int64_t i = 0; i < keys->view.count; i++) {
        const int64_t place = keys->view.place[i];
        unsigned char *bytes = (unsigned char *)keys->memory.expected + place * width;
        if (type == NDCL_BOOL) {
            *bytes = kind != EQUAL && one_in(2);
        } else if (kind == SPECIAL) {
            if (!one_in(4))
                store_number(type, keys->memory.expected, place,
                             (number){roll_special(), roll_special(), false});
        } else if (kind != ANY_BITS && !(kind == OUTLIERS && one_in(500))) {
            for (int64_t byte = 0; byte < width; byte++)
                if (!(varying >> byte & 1)) bytes[byte] = (unsigned char)(fixed >> byte % 8 * 8);
        }
    }
    write_expected(&keys->memory);
}

// An input and its sorted output, which may be the same.
typedef struct {
    specimen from, to;
    bool in_place;
} column;

static column roll_column(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    column made = {.in_place = one_in(3)};
    tell(made.in_place ? " in place" : " apart");
    made.from = any_specimen(stream, type, shape, made.in_place ? WRITABLE : MAY_REPEAT);
    made.to = made.in_place ? made.from : any_specimen(stream, type, shape, WRITABLE);
    return made;
}

static void check_and_free(column *checked)
{
    expect_contents(&checked->from.memory, SAME_BITS);
    free_specimen(&checked->from);
    if (checked->in_place) return;
    expect_contents(&checked->to.memory, SAME_BITS);
    free_specimen(&checked->to);
}

static ndcl_type roll_value_type(void)
{
    if (!testing_in_full()) return one_in(2) ? NDCL_F32 : NDCL_I64;
    return (ndcl_type)roll(FIRST_TESTED_TYPE + 1, LAST_TESTED_TYPE);
}

static void check_sort(kernel_variant variant, operation what, ndcl_type type, ndcl_shape shape,
                       int axis)
{
    ndcl_stream *stream = variant_stream(variant);
    const ndcl_sort_options options = {sizeof options, .descending = one_in(2)};
    tell(" operation %d along %d, descending %d", what, axis, options.descending);
    column keys = roll_column(stream, type, shape);
    roll_keys(&keys.from);
    int64_t *order = model_argsort(&keys.from, axis, options.descending);
    const ndcl_array source = keys.from.view.array, sorted = keys.to.view.array;
    const int spelled = one_in(3) ? axis - (int)shape.rank : axis;

    if (what == SORT) {
        expect_ok(ndcl_sort(stream, sorted, source, spelled, &options));
    } else if (what == ARGSORT) {
        specimen indices = any_specimen(stream, one_in(3) ? NDCL_I32 : NDCL_I64, shape, WRITABLE);
        expect_ok(ndcl_argsort(stream, indices.view.array, source, spelled, &options));
        for (int64_t i = 0; i < indices.view.count; i++)
            store_number(indices.memory.type, indices.memory.expected, indices.view.place[i],
                         (number){(long double)order[i], .is_integer = true});
        expect_contents(&indices.memory, SAME_BITS);
        free_specimen(&indices);
    } else {
        column values = roll_column(stream, roll_value_type(), shape);
        expect_ok(ndcl_sort_by_key(stream, what == BY_KEY ? sorted : (ndcl_array){0},
                                   values.to.view.array, source, values.from.view.array, spelled,
                                   &options));
        model_move(&values.to, &values.from, axis, order);
        check_and_free(&values);
    }
    if (what == SORT || what == BY_KEY) model_move(&keys.to, &keys.from, axis, order);
    check_and_free(&keys);
    free(order);
}

static bool is_simulated(void)
{
    return most_elements() < 100000;
}

// With `every_type` clear, f32 and i64 stand for the rest.
static void check_each(int cases, bool every_type, ndcl_shape (*roll_lines)(int *axis))
{
    for (EACH_VARIANT(variant)) {
        for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
            if (!every_type && type != NDCL_F32 && type != NDCL_I64) continue;
            for (operation what = SORT; what < OPERATIONS; what++) {
                if (!is_tested(variant, variants_for(type, what))) continue;
                for (int i = 0; i < case_count(what == SORT ? 3 * cases : cases); i++) {
                    begin_case(((i * 16 + (int)type) * OPERATIONS + (int)what) * 4 + (int)variant);
                    int axis;
                    const ndcl_shape shape = roll_lines(&axis);
                    check_sort(variant, what, type, shape, axis);
                }
            }
        }
    }
}

static ndcl_shape roll_any_lines(int *axis)
{
    ndcl_shape shape = roll_shape();
    while (shape.rank == 0 || shape_count(shape) > 20000)
        shape = roll_shape();
    *axis = roll_axis(shape.rank);
    return shape;
}

SAMPLE_TEST(any_view_is_sorted_along_any_axis)
{
    check_each(4, !is_simulated(), roll_any_lines);
}

// Near a power of two, where one kernel or one round of merges gives way to the next.
static ndcl_shape roll_long_lines(int *axis)
{
    const int64_t most = is_simulated() ? 6000 : 100000;
    int64_t length = INT64_C(1) << (one_in(2) ? roll(3, 12) : roll(12, 16));
    length = one_in(2) ? length + roll(-1, 1) : length + roll(0, length / 2);
    if (length > most) length = roll(most / 2, most);
    const int64_t lines = roll(1, most / length < 9 ? most / length : 9);
    *axis = !one_in(3);
    return *axis ? NDCL_SHAPE(lines, length) : NDCL_SHAPE(length, lines);
}

TEST(lines_of_any_length_are_sorted)
{
    check_each(2, !is_simulated(), roll_long_lines);
}

// Each chunk of a GPU's line has several tiles, and a CPU's buckets may outgrow its cache.
static ndcl_shape roll_very_long_line(int *axis)
{
    *axis = 0;
    return NDCL_SHAPE(roll(300000, 400000));
}

TEST(very_long_lines_are_sorted)
{
    need_elements(400000);
    check_each(1, testing_in_full(), roll_very_long_line);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_is_sorted_along_any_axis),
        cmocka_unit_test(lines_of_any_length_are_sorted),
        cmocka_unit_test(very_long_lines_are_sorted),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
