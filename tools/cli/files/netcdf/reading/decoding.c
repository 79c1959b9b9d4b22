#include "cli/files/netcdf/reading/decoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Decoding makes several passes over a block, which stays in the nearest cache.
enum { BLOCK = 1024 };

size_t decoding_bytes(const encoding *e, size_t count)
{
    return count * ndcl_type_size(e->decoded);
}

// At the end of the buffer, no number is overwritten before it has been decoded.
void *stored_numbers(const encoding *e, void *buffer, size_t count)
{
    return (char *)buffer + decoding_bytes(e, count) - count * ndcl_type_size(e->stored);
}

// Runs LOOP(its C type) for a type that NetCDF has.
#define FOR_TYPE(type, LOOP)                                                                       \
    do {                                                                                           \
        if ((type) == NDCL_I8) LOOP(int8_t);                                                       \
        if ((type) == NDCL_I16) LOOP(int16_t);                                                     \
        if ((type) == NDCL_I32) LOOP(int32_t);                                                     \
        if ((type) == NDCL_I64) LOOP(int64_t);                                                     \
        if ((type) == NDCL_U8) LOOP(uint8_t);                                                      \
        if ((type) == NDCL_U16) LOOP(uint16_t);                                                    \
        if ((type) == NDCL_U32) LOOP(uint32_t);                                                    \
        if ((type) == NDCL_U64) LOOP(uint64_t);                                                    \
        if ((type) == NDCL_F32) LOOP(float);                                                       \
        if ((type) == NDCL_F64) LOOP(double);                                                      \
    } while (0)

typedef struct {
    const void *stored;
    size_t count;
    uint8_t is_missing[BLOCK];
} block;

typedef enum { EQUAL, BELOW, ABOVE } relation;

static void mark(block *b, ndcl_type type, relation wanted, exact_real limit)
{
    const size_t count = b->count;
    uint8_t *restrict is_missing = b->is_missing;
    const bool seeks_nan = wanted == EQUAL && isnan(limit.nearest);
#define MARK_WHERE(test)                                                                           \
    for (size_t i = 0; i < count; i++)                                                             \
    is_missing[i] = (uint8_t)(is_missing[i] | (test))
#define MARK(c_type)                                                                               \
    do {                                                                                           \
        const c_type *x = b->stored;                                                               \
        c_type y;                                                                                  \
        store_number(type, limit, &y);                                                             \
        if (seeks_nan) MARK_WHERE(isnan((double)x[i]) != 0);                                       \
        if (wanted == EQUAL) MARK_WHERE(x[i] == y);                                                \
        if (wanted == BELOW) MARK_WHERE(x[i] < y);                                                 \
        if (wanted == ABOVE) MARK_WHERE(x[i] > y);                                                 \
    } while (0)
    FOR_TYPE(type, MARK);
#undef MARK
#undef MARK_WHERE
}

static int count_missing(const block *b)
{
    int count = 0;
    for (size_t i = 0; i < b->count; i++)
        count += b->is_missing[i];
    return count;
}

// Returns how many are missing.
static int find_missing(const encoding *e, masking wanted, block *b, findings *found)
{
    for (int m = 0; m < e->marker_count; m++)
        mark(b, e->stored, EQUAL, e->markers[m]);
    const int marked = count_missing(b);
    if (wanted != MASK_ALL || !e->has_range) return marked;
    if (e->least.nearest > -INFINITY) mark(b, e->range_type, BELOW, e->least);
    if (e->greatest.nearest < INFINITY) mark(b, e->range_type, ABOVE, e->greatest);
    const int missing = count_missing(b);
    found->out_of_range += missing - marked;
    return missing;
}

// The arithmetic is done in the values' type, so that they round as they do in xarray.
static void unpack(const encoding *e, const block *b, void *values)
{
    double wide[BLOCK] = {0};
    float narrow[BLOCK];
#define WIDEN(c_type)                                                                              \
    for (size_t i = 0; i < b->count; i++)                                                          \
    wide[i] = (double)((const c_type *)b->stored)[i]
    FOR_TYPE(e->stored, WIDEN);
#undef WIDEN
    if (e->decoded == NDCL_F32)
        for (size_t i = 0; i < b->count; i++)
            narrow[i] = (float)wide[i] * (float)e->scale + (float)e->offset;
    else
        for (size_t i = 0; i < b->count; i++)
            wide[i] = wide[i] * e->scale + e->offset;
    // Only a copy of bytes may overwrite numbers of another type.
    memcpy(values, e->decoded == NDCL_F32 ? (void *)narrow : wide,
           b->count * ndcl_type_size(e->decoded));
}

static void put_nan(ndcl_type type, const block *b, void *values)
{
    float *singles = values;
    double *doubles = values;
    if (type == NDCL_F32)
        for (size_t i = 0; i < b->count; i++)
            singles[i] = b->is_missing[i] ? NAN : singles[i];
    else
        for (size_t i = 0; i < b->count; i++)
            doubles[i] = b->is_missing[i] ? NAN : doubles[i];
}

// Whether the block holds a NaN that is not missing.
static bool has_stray_nan(ndcl_type stored, const block *b, int missing)
{
    if (is_integer(stored)) return false;
    block with_nan = *b;
    mark(&with_nan, stored, EQUAL, exactly(NAN));
    return count_missing(&with_nan) > missing;
}

// Of the `done` values that needed none, only floats can be missing, and those are the NaNs.
static exit_status begin_mask(ndcl_type type, void *values, size_t done, size_t count, bool **mask)
{
    *mask = calloc(count, sizeof **mask);
    if (!*mask) return OUT_OF_MEMORY();
    const ndcl_array earlier = ndcl_host(values, type, NDCL_SHAPE((int64_t)done));
    if (!is_integer(type)) find_equal(&earlier, exactly(NAN), *mask);
    return SUCCEEDED;
}

exit_status decode(const encoding *e, masking wanted, void *buffer, size_t count, findings *found)
{
    const bool gives_integers = is_integer(e->decoded);
    if (wanted == MASK_NOTHING || (wanted == MASK_FLOAT_MARKERS && gives_integers))
        return SUCCEEDED;
    const char *stored = stored_numbers(e, buffer, count);
    for (size_t done = 0; done < count; done += BLOCK) {
        block b = {.stored = stored + done * ndcl_type_size(e->stored),
                   .count = count - done < BLOCK ? count - done : BLOCK};
        void *values = (char *)buffer + done * ndcl_type_size(e->decoded);
        const int missing = find_missing(e, wanted, &b, found);
        found->missing += missing;
        const bool needs_mask =
            gives_integers ? missing : wanted == MASK_ALL && has_stray_nan(e->stored, &b, missing);
        if (needs_mask && !found->mask)
            TRY(begin_mask(e->decoded, buffer, done, count, &found->mask));
        if (found->mask) memcpy(found->mask + done, b.is_missing, b.count);
        if (e->is_packed) unpack(e, &b, values);
        if (missing && !gives_integers) put_nan(e->decoded, &b, values);
    }
    return SUCCEEDED;
}
