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

static exact_real count_of_integers(ndcl_type type)
{
    return ldexpl(1, 8 * (int)ndcl_type_size(type));
}

bool type_holds(ndcl_type type, exact_real value)
{
    if (!is_integer(type))
        return isnan(value) || value == (type == NDCL_F32 ? (float)value : (double)value);
    const exact_real least = is_unsigned(type) ? 0 : -count_of_integers(type) / 2;
    return value == floorl(value) && value >= least && value < least + count_of_integers(type);
}

void store_number(ndcl_type type, exact_real value, void *element)
{
    const size_t size = ndcl_type_size(type);
    if (!is_integer(type)) {
        memcpy(element, size == 4 ? (void *)&(float){(float)value} : &(double){(double)value},
               size);
        return;
    }
    const uint64_t bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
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
    const exact_real end =
        is_unsigned(type) ? count_of_integers(type) - 1 : -count_of_integers(type) / 2;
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
            if (!is_taken[i]) return end + direction * (exact_real)(first + i);
    }
    return NAN;
}

void put_marker(const ndcl_array *array, const bool *mask, exact_real marker)
{
    const size_t size = ndcl_type_size((ndcl_type)array->type);
    uint64_t element;
    store_number((ndcl_type)array->type, marker, &element);
    for (int64_t i = 0, count = ndcl_count(*array); i < count; i++)
        if (mask[i]) memcpy((char *)array->payload.host + (size_t)i * size, &element, size);
}
