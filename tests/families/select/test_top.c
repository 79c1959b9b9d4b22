#include "support/arrays/literals.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/families/ranks.h"
#include "support/harness.h"

#include <math.h>
#include <ndcl_sort.h>
#include <stdlib.h>
#include <string.h>

static int variants_for(ndcl_type type)
{
    return type == NDCL_F32 ? ON_BOTH : type == NDCL_I32 || type == NDCL_C64 ? ON_CPU : 0;
}

typedef struct {
    number value;
    int64_t index;
    int sign;
} entry;

static int compare_entries(const void *first, const void *second)
{
    const entry *a = first, *b = second;
    const int by_value = a->sign * compare_numbers(a->value, b->value);
    return by_value ? by_value : (a->index > b->index) - (a->index < b->index);
}

static void model_top(const specimen *values, const specimen *indices, const specimen *from,
                      int axis, bool smallest)
{
    const ndcl_type type = from->memory.type;
    const size_t width = ndcl_type_size(type);
    const int64_t length = from->view.shape.length[axis], k = values->view.shape.length[axis];
    int64_t step = 1;
    for (int inner = axis + 1; inner < from->view.shape.rank; inner++)
        step *= from->view.shape.length[inner];

    entry *line = allocate_items(length, sizeof *line);
    for (int64_t n = 0; n * k < values->view.count; n++) {
        const int64_t *places = from->view.place + n / step * step * length + n % step;
        for (int64_t i = 0; i < length; i++)
            line[i] = (entry){load_number(type, from->memory.expected, places[i * step]), i,
                              smallest ? 1 : -1};
        qsort(line, (size_t)length, sizeof *line, compare_entries);
        for (int64_t i = 0, at = n / step * step * k + n % step; i < k; i++, at += step) {
            memcpy((char *)values->memory.expected + (size_t)values->view.place[at] * width,
                   (char *)from->memory.expected + (size_t)places[line[i].index * step] * width,
                   width);
            ((int64_t *)indices->memory.expected)[indices->view.place[at]] = line[i].index;
        }
    }
    free(line);
}

static void check_top(ndcl_stream *stream, ndcl_type type)
{
    ndcl_shape shape = roll_ranked_shape();
    if (shape.rank == 0) shape = NDCL_SHAPE(1);
    int axis = roll_axis(shape.rank);
    if (shape.length[0] > shape.length[axis] && !one_in(4)) axis = 0;
    specimen from = roll_ranked(stream, type, shape);

    const int64_t length = shape.length[axis];
    const int64_t k = one_in(8) ? length : roll(0, one_in(2) || length < 8 ? length : 8);
    const ndcl_top_options options = {sizeof options, .smallest = one_in(2)};
    const bool has_values = !one_in(5), has_indices = !has_values || !one_in(5);
    tell(" the %s %d along %d", options.smallest ? "smallest" : "largest", (int)k, axis);
    shape.length[axis] = k;
    specimen values = any_specimen(stream, type, shape, WRITABLE);
    specimen indices = any_specimen(stream, NDCL_I64, shape, WRITABLE);

    expect_ok(ndcl_top_k(stream, has_values ? values.view.array : (ndcl_array){0},
                         has_indices ? indices.view.array : (ndcl_array){0}, from.view.array, k,
                         one_in(3) ? axis - (int)shape.rank : axis, &options));
    model_top(&values, &indices, &from, axis, options.smallest);
    if (has_indices) expect_contents(&indices.memory, SAME_BITS);
    if (has_values) expect_contents(&values.memory, SAME_BITS);
    expect_contents(&from.memory, SAME_BITS);
    free_specimen(&indices);
    free_specimen(&values);
    free_specimen(&from);
}

TEST(any_view_gives_its_top_k_in_order_with_the_first_of_each_tie)
{
    enum { CASES = 60 };
    int seed = 0;
    for (ndcl_type type = FIRST_TESTED_TYPE; type <= LAST_TESTED_TYPE; type++) {
        for (EACH_VARIANT(variant), seed += CASES) {
            if (!is_tested(variant, variants_for(type))) continue;
            for (int i = 0; i < case_count(CASES); i++) {
                begin_case(seed + i);
                check_top(variant_stream(variant), type);
            }
        }
    }
}

TEST(nan_is_the_largest_and_the_zeros_tie)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    float elements[] = {-0.0F, INFINITY, 0, NAN, -1};
    ndcl_array a = {0}, indices = {0};
    expect_ok(ndcl_upload(stream, ndcl_new(&a), ndcl_host(elements, NDCL_F32, NDCL_SHAPE(5))));
    expect_ok(ndcl_top_k(stream, (ndcl_array){0}, ndcl_new(&indices), a, 5, 0, NULL));
    expect_values(stream, indices, VALUES(3, 1, 0, 2, 4));
    const ndcl_top_options options = {sizeof options, .smallest = 1};
    expect_ok(ndcl_top_k(stream, (ndcl_array){0}, indices, a, 5, 0, &options));
    expect_values(stream, indices, VALUES(4, 0, 2, 1, 3));
    expect_ok(ndcl_release(&indices));
    expect_ok(ndcl_release(&a));
}

TEST(the_values_may_overwrite_the_source)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_counting(stream, NDCL_F32, NDCL_SHAPE(4), 1);
    expect_ok(ndcl_top_k(stream, ndcl_slice(a, 0, 0, 3, 1), (ndcl_array){0}, a, 3, 0, NULL));
    expect_values(stream, a, VALUES(4, 3, 2, 4));
    expect_ok(ndcl_release(&a));
}

TEST(a_wrong_k_axis_or_destination_is_refused)
{
    ndcl_stream *stream = variant_stream(CPU_KERNELS);
    ndcl_array a = array_filled(stream, NDCL_I64, NDCL_SHAPE(2, 3), 1), result = {0};
    const ndcl_array made = ndcl_new(&result), unset = {0};
    expect_error(ndcl_top_k(stream, made, unset, a, 4, -1, NULL), NDCL_ERROR_SHAPE,
                 "k is 4, but axis 1 of shape (2, 3) has only 3 elements");
    expect_error(ndcl_top_k(stream, made, unset, a, -1, 0, NULL), NDCL_ERROR_ARGUMENT, "k is -1");
    expect_error(ndcl_top_k(stream, made, unset, a, 1, 2, NULL), NDCL_ERROR_AXIS, "axis 2");
    expect_error(ndcl_top_k(stream, unset, unset, a, 1, 0, NULL), NDCL_ERROR_ARGUMENT, "unset");
    expect_error(ndcl_top_k(stream, made, a, a, 2, 1, NULL), NDCL_ERROR_SHAPE, "indices has shape");
    expect_error(ndcl_top_k(stream, a, a, a, 3, 1, NULL), NDCL_ERROR_ARGUMENT, "overlap");
    assert_int_equal(result.kind, NDCL_KIND_UNSET);
    expect_ok(ndcl_release(&a));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_view_gives_its_top_k_in_order_with_the_first_of_each_tie),
        cmocka_unit_test(nan_is_the_largest_and_the_zeros_tie),
        cmocka_unit_test(the_values_may_overwrite_the_source),
        cmocka_unit_test(a_wrong_k_axis_or_destination_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, close_variants);
}
