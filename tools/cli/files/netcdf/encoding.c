#include "cli/files/netcdf/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Unpacking makes several passes over a block, which stays in the nearest cache.
enum { BLOCK = 1024 };

static bool is_float(ndcl_type type)
{
    return type == NDCL_F32 || type == NDCL_F64;
}

static bool is_unsigned(ndcl_type type)
{
    return type >= NDCL_U8 && type <= NDCL_U64;
}

encoding raw_encoding(const variable *v)
{
    const ndcl_type type = type_from_netcdf(v->type);
    return (encoding){.stored = type, .decoded = type, .scale = 1};
}

static ndcl_type apply_sign(const variable *v, ndcl_type type)
{
    char *text = read_text(v->group, v->id, "_Unsigned");
    if (text && !is_float(type)) {
        const ndcl_type signed_type = is_unsigned(type) ? type - NDCL_U8 + NDCL_I8 : type;
        if (!strcasecmp(text, "true")) type = signed_type - NDCL_I8 + NDCL_U8;
        if (!strcasecmp(text, "false")) type = signed_type;
    }
    free(text);
    return type;
}

// An attribute's numbers. Some writers store a number as text.
typedef struct {
    nc_type type; // NC_NAT if the attribute is absent.
    size_t count; // 0 if it holds no numbers. Past MAX_MARKERS, none has been read.
    double values[MAX_MARKERS];
} numbers;

static numbers read_numbers(const variable *v, const char *attribute)
{
    numbers n = {NC_NAT};
    if (nc_inq_att(v->group, v->id, attribute, &n.type, &n.count)) return (numbers){NC_NAT};
    char *end, *text = read_text(v->group, v->id, attribute);
    if (text) {
        n.values[0] = strtod(text, &end);
        n.count = end > text && !end[strspn(end, "fF ")];
    } else if (n.count <= MAX_MARKERS && nc_get_att_double(v->group, v->id, attribute, n.values)) {
        n.count = 0;
    }
    free(text);
    return n;
}

double marker_as_stored(const encoding *e, const variable *v, double marker)
{
    if (e->stored == NDCL_F32) return (float)marker;
    if (e->stored == type_from_netcdf(v->type)) return marker;
    const double range = ldexp(1, 8 * (int)v->element_size);
    if (is_unsigned(e->stored)) return marker < 0 ? marker + range : marker;
    return marker >= range / 2 ? marker - range : marker;
}

static exit_status read_markers(const variable *v, const char *attribute, encoding *e)
{
    const numbers n = read_numbers(v, attribute);
    if (n.count > (size_t)(MAX_MARKERS - e->marker_count))
        return FAIL(FAILED, "%s has more than %d missing values; --raw ignores them", v->name,
                    MAX_MARKERS);
    for (size_t i = 0; i < n.count; i++) {
        const double marker = marker_as_stored(e, v, n.values[i]);
        if (!e->marker_count || marker != e->markers[0]) e->markers[e->marker_count++] = marker;
    }
    return SUCCEEDED;
}

// The first of the two packing attributes to be read gives the values their type.
static exit_status read_packing(const variable *v, const char *attribute, encoding *e,
                                double *value)
{
    const numbers n = read_numbers(v, attribute);
    if (n.type == NC_NAT) return SUCCEEDED;
    if (n.count != 1)
        return FAIL(FAILED, "the %s of %s is not one number; --raw ignores it", attribute, v->name);
    if (!e->is_packed)
        e->decoded = n.type == NC_FLOAT && e->stored != NDCL_F64 ? NDCL_F32 : NDCL_F64;
    e->is_packed = true;
    *value = n.values[0];
    return SUCCEEDED;
}

exit_status read_encoding(const variable *v, encoding *e)
{
    *e = raw_encoding(v);
    e->stored = e->decoded = apply_sign(v, e->stored);
    TRY(read_packing(v, "scale_factor", e, &e->scale));
    TRY(read_packing(v, "add_offset", e, &e->offset));
    TRY(read_markers(v, "_FillValue", e));
    TRY(read_markers(v, "missing_value", e));
    e->is_masked = e->marker_count && is_float(e->decoded);
    return SUCCEEDED;
}

size_t decoding_bytes(const encoding *e, size_t count)
{
    const size_t stored = ndcl_type_size(e->stored), decoded = ndcl_type_size(e->decoded);
    return count * (stored > decoded ? stored : decoded);
}

// At the end of the buffer, no number is overwritten before it has been decoded.
void *stored_numbers(const encoding *e, void *buffer, size_t count)
{
    return (char *)buffer + decoding_bytes(e, count) - count * ndcl_type_size(e->stored);
}

static void widen(ndcl_type type, const void *stored, size_t count, double *wide)
{
#define WIDEN(c_type)                                                                              \
    for (size_t i = 0; i < count; i++)                                                             \
        wide[i] = (double)((const c_type *)stored)[i];                                             \
    return
    switch (type) {
    case NDCL_I8:
        WIDEN(int8_t);
    case NDCL_I16:
        WIDEN(int16_t);
    case NDCL_I32:
        WIDEN(int32_t);
    case NDCL_I64:
        WIDEN(int64_t);
    case NDCL_U8:
        WIDEN(uint8_t);
    case NDCL_U16:
        WIDEN(uint16_t);
    case NDCL_U32:
        WIDEN(uint32_t);
    case NDCL_U64:
        WIDEN(uint64_t);
    case NDCL_F32:
        WIDEN(float);
    default:
        WIDEN(double);
    }
#undef WIDEN
}

static void mask(ndcl_type type, void *values, size_t count, double marker)
{
    float *singles = values;
    double *doubles = values;
    if (type == NDCL_F32)
        for (size_t i = 0; i < count; i++)
            singles[i] = singles[i] == (float)marker ? NAN : singles[i];
    else
        for (size_t i = 0; i < count; i++)
            doubles[i] = doubles[i] == marker ? NAN : doubles[i];
}

// The arithmetic is done in the values' type, so that they round as they do in xarray.
static void unpack_block(const encoding *e, const void *stored, size_t count, void *values)
{
    double wide[BLOCK];
    float narrow[BLOCK];
    widen(e->stored, stored, count, wide);
    for (int m = 0; m < e->marker_count; m++)
        mask(NDCL_F64, wide, count, e->markers[m]);
    if (e->decoded == NDCL_F32)
        for (size_t i = 0; i < count; i++)
            narrow[i] = (float)wide[i] * (float)e->scale + (float)e->offset;
    else
        for (size_t i = 0; i < count; i++)
            wide[i] = wide[i] * e->scale + e->offset;
    // Only a copy of bytes may overwrite numbers of another type.
    memcpy(values, e->decoded == NDCL_F32 ? (void *)narrow : wide,
           count * ndcl_type_size(e->decoded));
}

void decode(const encoding *e, void *buffer, size_t count)
{
    if (!e->is_packed) {
        for (int m = 0; e->is_masked && m < e->marker_count; m++)
            if (!isnan(e->markers[m])) mask(e->decoded, buffer, count, e->markers[m]);
        return;
    }
    const char *stored = stored_numbers(e, buffer, count);
    for (size_t done = 0; done < count; done += BLOCK)
        unpack_block(e, stored + done * ndcl_type_size(e->stored),
                     count - done < BLOCK ? count - done : BLOCK,
                     (char *)buffer + done * ndcl_type_size(e->decoded));
}

void restore_markers(const encoding *e, void *values, size_t count)
{
    const double marker = e->markers[0];
    float *singles = values;
    double *doubles = values;
    if (isnan(marker)) return;
    if (e->decoded == NDCL_F32)
        for (size_t i = 0; i < count; i++)
            singles[i] = isnan(singles[i]) ? (float)marker : singles[i];
    else
        for (size_t i = 0; i < count; i++)
            doubles[i] = isnan(doubles[i]) ? marker : doubles[i];
}
