#include "cli/files/missing.h"

#include <math.h>
#include <string.h>

enum { WINDOW = 1 << 16 }; // How many integers one pass over an array tries.

bool is_unsigned(ndcl_type type)
{
    return type >= NDCL_U8 && type <= NDCL_U64;
}

bool is_integer(ndcl_type type)
{
    return type == NDCL_BOOL || (type >= NDCL_I8 && type <= NDCL_I64) || is_unsigned(type);
}

static uint64_t greatest_bits(ndcl_type type)
{
    return type == NDCL_BOOL ? 1
                             : UINT64_MAX >> (64 - 8 * ndcl_type_size(type) + !is_unsigned(type));
}

exact_real least_integer(ndcl_type type)
{
    return exact_integer(type == NDCL_BOOL || is_unsigned(type) ? 0 : ~greatest_bits(type), true);
}

exact_real greatest_integer(ndcl_type type)
{
    return exact_integer(greatest_bits(type), false);
}

bool type_holds(ndcl_type type, exact_real value)
{
    const double x = value.nearest;
    if (!is_integer(type))
        return isnan(x) || is_same(value, exactly(type == NDCL_F32 ? (float)x : x));
    return x == floor(x) && value.rest == floor(value.rest) &&
           is_at_most(least_integer(type), value) && is_at_most(value, greatest_integer(type));
}

void store_number(ndcl_type type, exact_real value, void *element)
{
    const size_t size = ndcl_type_size(type);
    if (!is_integer(type)) {
        memcpy(element, size == 4 ? (void *)&(float){nearest_float(value)} : &value.nearest, size);
        return;
    }
    const uint64_t bits = integer_bits(value);
    if (size == 1) memcpy(element, &(uint8_t){(uint8_t)bits}, size);
    if (size == 2) memcpy(element, &(uint16_t){(uint16_t)bits}, size);
    if (size == 4) memcpy(element, &(uint32_t){(uint32_t)bits}, size);
    if (size == 8) memcpy(element, &bits, size);
}

static inline uint64_t bits_at(const void *elements, size_t size, int64_t index)
{
    const char *element = (const char *)elements + (size_t)index * size;
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    if (size == 1) return *(const uint8_t *)element;
    if (size == 2) return *(uint16_t *)memcpy(&two, element, sizeof two);
    if (size == 4) return *(uint32_t *)memcpy(&four, element, sizeof four);
    return *(uint64_t *)memcpy(&eight, element, sizeof eight);
}

int64_t integer_at(const ndcl_array *array, int64_t index)
{
    const ndcl_type type = (ndcl_type)array->type;
    const uint64_t sign = type == NDCL_BOOL || is_unsigned(type) ? 0 : greatest_bits(type) + 1;
    const uint64_t bits = bits_at(array->payload.host, ndcl_type_size(type), array->offset + index);
    return (int64_t)((bits ^ sign) - sign);
}

static uint64_t bits_of(ndcl_type type, exact_real value)
{
    uint64_t element = 0;
    store_number(type, value, &element);
    return bits_at(&element, ndcl_type_size(type), 0);
}

bool array_holds(const ndcl_array *array, const bool *mask, exact_real value)
{
    const size_t size = ndcl_type_size((ndcl_type)array->type);
    const uint64_t bits = bits_of((ndcl_type)array->type, value);
    for (int64_t i = 0, count = ndcl_count(*array); i < count; i++)
        if (bits_at(array->payload.host, size, i) == bits && !(mask && mask[i])) return true;
    return false;
}

exact_real unused_integer(const ndcl_array *array, const bool *mask, exact_real preferred)
{
    const ndcl_type type = (ndcl_type)array->type;
    if (type_holds(type, preferred) && !array_holds(array, mask, preferred)) return preferred;

    // Counts inwards from the end that data is least likely to reach.
    const size_t size = ndcl_type_size(type);
    const int direction = is_unsigned(type) ? -1 : 1;
    const exact_real end = is_unsigned(type) ? greatest_integer(type) : least_integer(type);
    const uint64_t end_bits = bits_of(type, end), greatest = UINT64_MAX >> (64 - 8 * size);
    for (uint64_t first = 0; first <= greatest; first += WINDOW) {
        bool is_taken[WINDOW] = {0};
        for (int64_t i = 0, count = ndcl_count(*array); i < count; i++) {
            const uint64_t bits = bits_at(array->payload.host, size, i);
            const uint64_t distance =
                (direction < 0 ? end_bits - bits : bits - end_bits) & greatest;
            if (distance - first < WINDOW && !(mask && mask[i])) is_taken[distance - first] = true;
        }
        for (uint64_t i = 0; i < WINDOW && first + i <= greatest; i++)
            if (!is_taken[i])
                return exact_integer(integer_bits(end) + (uint64_t)direction * (first + i),
                                     direction > 0);
    }
    return exactly(NAN);
}

// The bytes in one real number of a type that is not an integer.
static size_t real_size(ndcl_type type)
{
    return ndcl_type_size(type) / (type == NDCL_C64 || type == NDCL_C128 ? 2 : 1);
}

// A NaN's bits, less the sign, exceed these.
static uint64_t infinity_bits(size_t size)
{
    return size == 2 ? 0x7c00 : size == 4 ? 0x7f800000 : 0x7ff0000000000000;
}

void find_equal(const ndcl_array *array, exact_real value, bool *mask)
{
    const ndcl_type type = (ndcl_type)array->type;
    const int64_t count = ndcl_count(*array);
    if (is_integer(type)) {
        const size_t size = ndcl_type_size(type);
        const uint64_t bits = bits_of(type, value);
        for (int64_t i = 0; i < count; i++)
            mask[i] = bits_at(array->payload.host, size, i) == bits;
        return;
    }
    const size_t size = real_size(type);
    const int64_t parts = (int64_t)(ndcl_type_size(type) / size);
    const uint64_t magnitude = UINT64_MAX >> (65 - 8 * size), infinity = infinity_bits(size);
    for (int64_t i = 0; i < count; i++)
        mask[i] = (bits_at(array->payload.host, size, i * parts) & magnitude) > infinity ||
                  (bits_at(array->payload.host, size, (i + 1) * parts - 1) & magnitude) > infinity;
}

void put_marker(const ndcl_array *array, const bool *mask, exact_real marker)
{
    const ndcl_type type = (ndcl_type)array->type;
    const size_t size = ndcl_type_size(type);
    uint64_t element[2] = {0};
    if (type == NDCL_F16)
        memcpy(element, &(uint16_t){0x7e00}, size);
    else
        store_number(type == NDCL_C64    ? NDCL_F32
                     : type == NDCL_C128 ? NDCL_F64
                                         : type,
                     marker, element);
    for (int64_t i = 0, count = ndcl_count(*array); i < count; i++)
        if (mask[i]) memcpy((char *)array->payload.host + (size_t)i * size, element, size);
}

void make_real(ndcl_array *array, ndcl_type real)
{
    const ndcl_type type = (ndcl_type)array->type;
    const size_t size = ndcl_type_size(type), new_size = ndcl_type_size(real);
    const uint64_t sign = -integer_bits(least_integer(type));
    for (int64_t done = 0, count = ndcl_count(*array); done < count; done++) {
        // In this order, no element is overwritten before it is read.
        const int64_t i = new_size > size ? count - 1 - done : done;
        const uint64_t bits = bits_at(array->payload.host, size, i);
        store_number(real, exact_integer((bits ^ sign) - sign, sign != 0),
                     (char *)array->payload.host + (size_t)i * new_size);
    }
    array->type = (int32_t)real;
}
