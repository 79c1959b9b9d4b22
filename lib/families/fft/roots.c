#include "families/fft/roots.h"

#include "families/fft/factors.h"

#include <math.h>

typedef struct {
    int type, length;
    kernel_shape shape;
} table_request;

// exp(-2 pi i * steps / length). Whole quarters are taken off first, so that the angle's rounding
// does not grow with it.
static void find_root(int steps, int length, double root[2])
{
    const int quarters = (8 * steps + length) / (2 * length);
    const double quarter_turn = 1.5707963267948966;
    const double angle = quarter_turn * (4 * steps - quarters * length) / length;
    const double cosine = cos(angle), sine = sin(angle), sign = quarters & 2 ? -1 : 1;
    root[0] = sign * (quarters & 1 ? -sine : cosine);
    root[1] = sign * (quarters & 1 ? -cosine : -sine);
}

// Each pass sends the lowest digit of a result's index to the highest of its place.
static void fill_order(uint16_t *order, int length)
{
    int known = 1, span = length;
    order[0] = 0;
    for (uint64_t radices = choose_radices(length, SHAPE_CPU); radices; radices >>= RADIX_BITS) {
        const int radix = first_radix(radices);
        span /= radix;
        for (int k = known; k < known * radix; k++)
            order[k] = (uint16_t)(order[k - known] + span);
        known *= radix;
    }
}

static void store_root(void *contents, int type, int index, double real, double imaginary)
{
    if (type == NDCL_F64) {
        double *root = (double *)contents + (ptrdiff_t)2 * index;
        root[0] = real;
        root[1] = imaginary;
    } else {
        float *root = (float *)contents + (ptrdiff_t)2 * index;
        root[0] = (float)real;
        root[1] = (float)imaginary;
    }
}

static int64_t bytes_of_roots(const table_request *wanted)
{
    return INT64_C(2) * describe_type(wanted->type)->width * wanted->length;
}

static void fill_table(void *contents, const void *context)
{
    const table_request *wanted = context;
    const int length = wanted->length;
    for (int steps = 0; 2 * steps <= length; steps++) {
        double root[2];
        find_root(steps, length, root);
        store_root(contents, wanted->type, (length - steps) % length, root[0], -root[1]);
        store_root(contents, wanted->type, steps, root[0], root[1]);
    }
    if (wanted->shape == SHAPE_CPU)
        fill_order((uint16_t *)((char *)contents + bytes_of_roots(wanted)), length);
}

ndcl_status take_roots(op_call *call, int type, int length, buffer **roots)
{
    const table_request wanted = {type, length, traits_of(call->stream)->shape};
    const int64_t order_bytes = wanted.shape == SHAPE_CPU ? length * (int64_t)sizeof(uint16_t) : 0;
    const table_recipe recipe = {(uint64_t)length << 8 | (uint64_t)type,
                                 bytes_of_roots(&wanted) + order_bytes, fill_table, &wanted};
    return take_table(call, &recipe, roots);
}
