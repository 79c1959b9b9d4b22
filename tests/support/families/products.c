#include "support/families/products.h"
#include "families/table.h"

#include "support/arrays/guarded.h"
#include "support/dice.h"

#include <math.h>
#include <stdlib.h>

// A negative length leaves that factor a vector.
static product_case with_lengths(int64_t rows, int64_t terms, int64_t columns, int batch_rank)
{
    product_case made = {0};
    for (int axis = 0; axis < batch_rank; axis++) {
        const int64_t length = roll(one_in(20) ? 0 : 2, 3);
        if (rows >= 0 && (made.a.rank || !one_in(4)))
            made.a.length[made.a.rank++] = one_in(4) ? 1 : length;
        if (columns >= 0 && (made.b.rank || !one_in(3)))
            made.b.length[made.b.rank++] = one_in(4) ? 1 : length;
    }
    if (rows >= 0) made.a.length[made.a.rank++] = rows;
    made.a.length[made.a.rank++] = made.b.length[made.b.rank++] = terms;
    if (columns >= 0) made.b.length[made.b.rank++] = columns;
    return made;
}

static product_case roll_large_product(void)
{
    switch (roll(0, 3)) {
    case 0:
        return with_lengths(roll(120, 260), roll(1, 40), roll(120, 260), 0);
    case 1:
        return with_lengths(roll(8, 40), roll(500, 1500), roll(16, 40), one_in(2));
    case 2:
        return with_lengths(roll(-1, 2), roll(5000, 140000), roll(-1, 1), 0);
    default:
        return with_lengths(roll(-1, 1), roll(100, 200), roll(500, 2500), 0);
    }
}

product_case roll_product(bool is_large)
{
    const int64_t most = one_in(2) ? 5 : 40;
    product_case made = is_large && most_elements() > 1 << 18
                            ? roll_large_product()
                            : with_lengths(roll(-2, most), roll(0, most), roll(-2, most),
                                           (int)roll(0, most > 5 ? 2 : 4));
    made.views = one_in(3) ? PLAIN_VIEWS : one_in(2) ? BLAS_VIEWS : ANY_VIEWS;
    return made;
}

static int64_t roll_side(int64_t least)
{
    return one_in(4) ? least : one_in(3) ? 32 * roll(1, 4) : roll(1, 80);
}

product_case roll_blas_product(void)
{
    product_case made = with_lengths(roll_side(-1), roll_side(1), roll_side(-1), one_in(5));
    made.views = one_in(3) ? PLAIN_VIEWS : BLAS_VIEWS;
    made.kernels = NDCL_MATMUL_CLBLAST;
    return made;
}

static specimen roll_blas_view(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    const int last = (int)shape.rank - 1;
    if (last < 0 || shape_count(shape) == 0) return plain_specimen(stream, type, shape);
    const bool is_transposed = last > 0 && one_in(2);
    const int64_t stride = last == 0 ? roll(1, 3) : 1, first = roll(0, 2);

    ndcl_shape inner = shape;
    ndcl_axes order = {.count = last + 1};
    for (int axis = 0; axis <= last; axis++) {
        order.axis[axis] = is_transposed && axis >= last - 1 ? 2 * last - 1 - axis : axis;
        inner.length[axis] = shape.length[order.axis[axis]];
    }
    ndcl_shape outer = inner;
    outer.length[last] = first + inner.length[last] * stride;

    specimen made = plain_specimen(stream, type, outer);
    take_step(&made.view, (view_step){STEP_SLICE, .axis = last, .first = first, .stride = stride,
                                      .start = first, .stop = NDCL_OMIT, .shape = inner});
    take_step(&made.view, (view_step){STEP_PERMUTE, .axes = order});
    return made;
}

// Without guards before it: CLBlast has kernels that only an offset of zero reaches.
static specimen leading_specimen(ndcl_stream *stream, ndcl_type type, ndcl_shape shape)
{
    const guarded_memory memory = make_guarded(stream, type, shape_count(shape) + GUARD);
    return (specimen){memory, model_rows(memory.whole, 0, shape)};
}

static number roll_number(ndcl_type type, int64_t one_in_each)
{
    const char kind = kind_letter(type);
    const int64_t least = kind == 'b' || kind == 'u' ? 0 : -2, most = kind == 'b' ? 1 : 3;
    if (!one_in(one_in_each)) return (number){.is_integer = holds_integers(type)};
    return (number){roll(least, most), kind == 'c' ? roll(-2, 2) : 0, holds_integers(type)};
}

static specimen roll_operand(ndcl_stream *stream, ndcl_type type, ndcl_shape shape,
                             view_family views, view_use use)
{
    specimen made = views == ANY_VIEWS    ? roll_specimen(stream, type, shape, use)
                    : views == BLAS_VIEWS ? roll_blas_view(stream, type, shape)
                                          : leading_specimen(stream, type, shape);
    // Or else nearly every sum of truths would be true.
    const int64_t sparseness = type == NDCL_BOOL ? 3 : 1;
    for (int64_t i = 0; i < made.view.count; i++)
        store_number(type, made.memory.expected, made.view.place[i], roll_number(type, sparseness));
    write_expected(&made.memory);
    return made;
}

static int64_t from_end(ndcl_shape shape, int back)
{
    return back < shape.rank ? shape.length[shape.rank - 1 - back] : 1;
}

static ndcl_shape batch_of(product_case shapes)
{
    ndcl_shape batch = {0};
    for (int back = NDCL_MAX_RANK - 1; back >= 2; back--) {
        if (back >= shapes.a.rank && back >= shapes.b.rank) continue;
        const int64_t length = from_end(shapes.a, back);
        batch.length[batch.rank++] = length == 1 ? from_end(shapes.b, back) : length;
    }
    return batch;
}

// Which of a factor's own matrices stands at `index` of the broadcast batch.
static int64_t own_matrix(ndcl_shape factor, ndcl_shape batch, int64_t index)
{
    int64_t own = 0, step = 1;
    for (int back = 0; back < batch.rank; index /= from_end(batch, back++)) {
        own += index % from_end(batch, back) % from_end(factor, back + 2) * step;
        step *= from_end(factor, back + 2);
    }
    return own;
}

typedef struct {
    int32_t real, imaginary;
} whole;

// Transposes each matrix of `rows` and `columns`, so that the terms of a sum can be neighbours.
static whole *load_factor(const specimen *factor, bool conjugates, int64_t rows, int64_t columns)
{
    whole *values = allocate_items(factor->view.count, sizeof *values);
    for (int64_t i = 0; i < factor->view.count; i++) {
        const number value =
            load_number(factor->memory.type, factor->memory.expected, factor->view.place[i]);
        const int64_t within = i % (rows * columns);
        values[i - within + within % columns * rows + within / columns] =
            (whole){(int32_t)value.real, (int32_t)value.imaginary * (conjugates ? -1 : 1)};
    }
    return values;
}

static number add_product(number sum, number a, number b)
{
    return (number){sum.real + a.real * b.real - a.imaginary * b.imaginary,
                    sum.imaginary + a.real * b.imaginary + a.imaginary * b.real, sum.is_integer};
}

static void model_product(const specimen *c, number alpha, const specimen *a, const specimen *b,
                          number beta, const ndcl_matmul_options *options)
{
    const product_case shapes = {a->view.shape, b->view.shape, .views = ANY_VIEWS};
    const ndcl_shape batch = batch_of(shapes);
    const int64_t rows = from_end(shapes.a, 1), terms = from_end(shapes.a, 0);
    const int64_t columns = shapes.b.rank > 1 ? from_end(shapes.b, 0) : 1;
    const ndcl_type type = c->memory.type;
    whole *lefts = load_factor(a, options->conjugate_a, 1, 1),
          *rights = load_factor(b, options->conjugate_b, terms, columns);

    for (int64_t i = 0; i < c->view.count; i++) {
        const int64_t matrix = i / columns / rows;
        const whole *x =
            lefts + (own_matrix(shapes.a, batch, matrix) * rows + i / columns % rows) * terms;
        const whole *y =
            rights + (own_matrix(shapes.b, batch, matrix) * columns + i % columns) * terms;
        whole sum = {0, 0};
        for (int64_t k = 0; k < terms; k++) {
            sum.real += x[k].real * y[k].real - x[k].imaginary * y[k].imaginary;
            sum.imaginary += x[k].real * y[k].imaginary + x[k].imaginary * y[k].real;
        }
        number result = add_product((number){.is_integer = holds_integers(type)}, alpha,
                                    (number){sum.real, sum.imaginary, false});
        if (beta.real != 0 || beta.imaginary != 0)
            result =
                add_product(result, beta, load_number(type, c->memory.expected, c->view.place[i]));
        store_number(type, c->memory.expected, c->view.place[i], result);
    }
    free(lefts);
    free(rights);
}

static ndcl_array scalar_of(ndcl_type type, number value)
{
    long double element[1] = {0};
    store_number(type, element, 0, value);
    return ndcl_scalar(type, element);
}

void check_product(ndcl_stream *stream, ndcl_type type, product_case shapes)
{
    ndcl_shape shape = batch_of(shapes);
    if (shapes.a.rank > 1) shape.length[shape.rank++] = from_end(shapes.a, 1);
    if (shapes.b.rank > 1) shape.length[shape.rank++] = from_end(shapes.b, 0);
    const bool is_gemm = one_in(2);
    const number alpha = is_gemm ? roll_number(type, 1) : (number){1, 0, true};
    const number beta = is_gemm ? roll_number(type, 1) : (number){0};
    const ndcl_matmul_options options = {sizeof options, one_in(5), one_in(5), shapes.kernels};
    tell(" %s, alpha %Lg, beta %Lg, conjugates %d %d:", ndcl_type_name(type), alpha.real, beta.real,
         options.conjugate_a, options.conjugate_b);
    tell_shape(shapes.a);
    tell_shape(shapes.b);

    specimen a = roll_operand(stream, type, shapes.a, shapes.views, MAY_REPEAT);
    specimen b = roll_operand(stream, type, shapes.b, shapes.views, MAY_REPEAT);
    specimen c = roll_operand(stream, type, shape, shapes.views, WRITABLE);
    for (int64_t i = 0; i < c.view.count && beta.real == 0 && beta.imaginary == 0; i++)
        store_number(type, c.memory.expected, c.view.place[i], (number){NAN, NAN, false});
    write_expected(&c.memory);

    if (is_gemm)
        expect_ok(ndcl_gemm(stream, c.view.array, scalar_of(type, alpha), a.view.array,
                            b.view.array, scalar_of(type, beta), &options));
    else
        expect_ok(ndcl_matmul(stream, c.view.array, a.view.array, b.view.array, &options));
    model_product(&c, alpha, &a, &b, beta, &options);
    expect_contents(&c.memory, SAME_VALUES);
    expect_contents(&a.memory, SAME_BITS);
    expect_contents(&b.memory, SAME_BITS);
    free_specimen(&a);
    free_specimen(&b);
    free_specimen(&c);
}
