#include "support/arrays/literals.h"

#include "support/arrays/model.h"
#include "support/arrays/numbers.h"
#include "support/harness.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// Element i is values[i % values.count] + i * slope.
static ndcl_array upload_values(ndcl_stream *stream, ndcl_type type, ndcl_shape shape,
                                value_list values, int64_t slope)
{
    const int64_t count = shape_count(shape);
    need_elements(count);
    const int64_t period = slope || count == 0 ? count : values.count;
    const size_t width = ndcl_type_size(type), bytes = (size_t)count * width;
    char *elements = allocate_items(count, width);
    for (int64_t i = 0; i < period; i++) {
        const double value = values.items[i % values.count] + (double)(i * slope);
        store_number(type, elements, i, (number){value, .is_integer = holds_integers(type)});
    }
    for (size_t done = (size_t)period * width; done < bytes; done *= 2)
        memcpy(elements + done, elements, done < bytes - done ? done : bytes - done);

    ndcl_array array = {0};
    expect_ok(ndcl_upload(stream, ndcl_new(&array), ndcl_host(elements, type, shape)));
    free(elements);
    return array;
}

ndcl_array array_of(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, value_list values)
{
    assert_int_equal(values.count, shape_count(shape));
    return upload_values(stream, type, shape, values, 0);
}

ndcl_array array_counting(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, int64_t first)
{
    return upload_values(stream, type, shape, VALUES((double)first), 1);
}

ndcl_array array_filled(ndcl_stream *stream, ndcl_type type, ndcl_shape shape, double value)
{
    return upload_values(stream, type, shape, VALUES(value), 0);
}

void set_element(ndcl_stream *stream, ndcl_array matrix, int64_t row, int64_t column, double value)
{
    const ndcl_type type = (ndcl_type)matrix.type;
    double element[2];
    store_number(type, element, 0, (number){.real = value});
    expect_ok(ndcl_upload(stream, ndcl_select(ndcl_select(matrix, 0, row), 0, column),
                          ndcl_host(element, type, NDCL_RANK_0)));
}

int32_t *counting_integers(int32_t count)
{
    int32_t *values = allocate_items(count, sizeof *values);
    for (int32_t i = 0; i < count; i++)
        values[i] = i;
    return values;
}

void expect_values(ndcl_stream *stream, ndcl_array view, value_list values)
{
    expect_ok(ndcl_check(view));
    const ndcl_type type = (ndcl_type)view.type;
    const int64_t count = ndcl_count(view);
    if (values.count != 1 || !count) assert_int_equal(count, values.count);

    void *elements = allocate_items(count, ndcl_type_size(type));
    expect_ok(ndcl_download(stream, ndcl_host(elements, type, ndcl_shape_of(view)), view));
    for (int64_t i = 0; i < count; i++) {
        const number found = load_number(type, elements, i);
        const double right = values.items[i % values.count];
        if (!same_number(found, (number){.real = right}))
            fail_case("element %" PRId64 " is %.20Lg, not %.17g", i, found.real, right);
    }
    free(elements);
}
