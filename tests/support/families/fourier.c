#include "support/families/fourier.h"

#include "support/dice.h"
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

static number times(number a, number b)
{
    return (number){a.real * b.real - a.imaginary * b.imaginary,
                    a.real * b.imaginary + a.imaginary * b.real, false};
}

static number *list_roots(int64_t count, int sign)
{
    number *roots = allocate_items(count, sizeof *roots);
    for (int64_t k = 0; k < count; k++) {
        const long double angle = 8 * atanl(1) * (long double)k / (long double)count;
        roots[k] = (number){cosl(angle), sign * sinl(angle), false};
    }
    return roots;
}

// By the definition, after splitting off the smallest factor. A prime takes its square in time.
// NOLINTNEXTLINE(misc-no-recursion)
static void transform_line(number *to, const number *from, int64_t step, int64_t length,
                           const number *roots, int64_t root_step)
{
    int64_t factor = 2;
    while (factor < length && length % factor)
        factor++;
    const int64_t part = length / factor;
    if (length == 1) *to = *from;
    if (length == 1) return;
    for (int64_t t = 0; t < factor; t++)
        transform_line(to + t * part, from + t * step, step * factor, part, roots,
                       root_step * factor);

    number few[8], *terms = factor > 8 ? allocate_items(factor, sizeof *terms) : few;
    for (int64_t k = 0; k < part; k++) {
        for (int64_t t = 0; t < factor; t++)
            terms[t] = to[t * part + k];
        for (int64_t out = k; out < length; out += part) {
            number sum = {0};
            for (int64_t t = 0, turns = 0; t < factor;
                 t++, turns += turns + out < length ? out : out - length) {
                const number term = times(terms[t], roots[turns * root_step]);
                sum.real += term.real;
                sum.imaginary += term.imaginary;
            }
            to[out] = sum;
        }
    }
    if (terms != few) free(terms);
}

static int64_t count_inner(ndcl_shape shape, int axis)
{
    int64_t inner = 1;
    for (int later = axis + 1; later < shape.rank; later++)
        inner *= shape.length[later];
    return inner;
}

void model_resize(number **values, ndcl_shape *shape, int axis, int64_t length)
{
    const int64_t inner = count_inner(*shape, axis), old = shape->length[axis];
    shape->length[axis] = length;
    number *resized = allocate_items(shape_count(*shape), sizeof *resized);
    for (int64_t i = 0; i < shape_count(*shape); i++) {
        const int64_t k = i / inner % length;
        if (k < old) resized[i] = (*values)[(i / inner / length * old + k) * inner + i % inner];
    }
    free(*values);
    *values = resized;
}

void model_mirror(number **values, ndcl_shape *shape, int axis, int64_t length)
{
    model_resize(values, shape, axis, length);
    const int64_t inner = count_inner(*shape, axis);
    for (int64_t i = 0; i < shape_count(*shape); i++) {
        const int64_t k = i / inner % length;
        if (2 * k <= length) continue;
        (*values)[i] = (*values)[i + (length - 2 * k) * inner];
        (*values)[i].imaginary *= -1;
    }
}

void model_transform(number **values, ndcl_shape *shape, int axis, int64_t length, bool is_inverse)
{
    model_resize(values, shape, axis, length);
    const int64_t inner = count_inner(*shape, axis), lines = shape_count(*shape) / length;
    number *roots = list_roots(length, is_inverse ? 1 : -1),
           *line = allocate_items(length, sizeof *line);
    for (int64_t i = 0; i < lines; i++) {
        number *first = *values + i / inner * length * inner + i % inner;
        transform_line(line, first, inner, length, roots, 1);
        for (int64_t k = 0; k < length; k++)
            first[k * inner] = line[k];
    }
    free(line);
    free(roots);
}

static double relative_error(const number *found, const number *right, int64_t count)
{
    long double error = 0, size = 0;
    for (int64_t i = 0; i < count; i++) {
        const long double x = found[i].real - right[i].real,
                          y = found[i].imaginary - right[i].imaginary;
        error += x * x + y * y;
        size += right[i].real * right[i].real + right[i].imaginary * right[i].imaginary;
    }
    return isnan(error) ? INFINITY : (double)sqrtl(size > 0 ? error / size : error);
}

number *fill_with_noise(const specimen *sample)
{
    const guarded_memory *memory = &sample->memory;
    number *values = allocate_items(sample->view.count, sizeof *values);
    for (int64_t i = 0; i < sample->view.count; i++) {
        number drawn = {(long double)(int64_t)roll_bits() * 0x1p-63L, 0, false};
        drawn.imaginary = (long double)(int64_t)roll_bits() * 0x1p-63L;
        if (holds_integers(memory->type)) drawn = (number){(long double)roll(-9, 9), 0, true};
        store_number(memory->type, memory->expected, sample->view.place[i], drawn);
    }
    for (int64_t i = 0; i < sample->view.count; i++)
        values[i] = load_number(memory->type, memory->expected, sample->view.place[i]);
    write_expected(memory);
    return values;
}

double expect_near(const specimen *sample, const number *right, double bound)
{
    const guarded_memory *memory = &sample->memory;
    void *all = allocate_items(memory->capacity, ndcl_type_size(memory->type));
    number *found = allocate_items(sample->view.count, sizeof *found);
    expect_ok(ndcl_download(
        memory->stream, ndcl_host(all, memory->type, NDCL_SHAPE(memory->capacity)), memory->whole));
    for (int64_t i = 0; i < sample->view.count; i++) {
        found[i] = load_number(memory->type, all, sample->view.place[i]);
        store_number(memory->type, memory->expected, sample->view.place[i], found[i]);
    }
    const double error = relative_error(found, right, sample->view.count);
    if (error >= bound) fail_case("the relative error is %g", error);
    expect_contents(memory, SAME_BITS);
    free(found);
    free(all);
    return error;
}
