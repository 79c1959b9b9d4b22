#include "cli/files/netcdf/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

encoding raw_encoding(const variable *v)
{
    const ndcl_type type = type_from_netcdf(v->type);
    return (encoding){
        .stored = type,
        .decoded = type,
        .scale = 1,
        .has_default_fill = !read_comparable(v, "_FillValue").count && uses_default_fill(v),
        .range_fits_values = true,
    };
}

static ndcl_type apply_sign(const variable *v, ndcl_type type)
{
    char *text = read_text(v->group, v->id, "_Unsigned");
    if (text && is_integer(type)) {
        const ndcl_type signed_type = is_unsigned(type) ? type - NDCL_U8 + NDCL_I8 : type;
        if (!strcasecmp(text, "true")) type = signed_type - NDCL_I8 + NDCL_U8;
        if (!strcasecmp(text, "false")) type = signed_type;
    }
    free(text);
    return type;
}

// Leaves `*value` alone if the attribute is absent. Some writers store the number as text.
static exit_status read_packing(const variable *v, const char *attribute, nc_type *type,
                                double *value)
{
    numbers n = read_numbers(v, attribute);
    *type = n.type;
    if (n.type == NC_NAT) return SUCCEEDED;
    char *end, *text = read_text(v->group, v->id, attribute);
    if (text) {
        n.values[0] = exactly(strtod(text, &end));
        n.count = end > text && !end[strspn(end, "fF ")];
    }
    free(text);
    if (n.count != 1)
        return FAIL(FAILED, "the %s of %s is not one number; --raw ignores it", attribute, v->name);
    *value = n.values[0].nearest;
    return SUCCEEDED;
}

static ndcl_type unpacked_type(ndcl_type stored, nc_type scale, nc_type offset)
{
    const bool fits_f32 = stored == NDCL_F32 || ndcl_type_size(stored) <= 2;
    return fits_f32 && scale == NC_FLOAT && (offset == NC_FLOAT || offset == NC_NAT) ? NDCL_F32
                                                                                     : NDCL_F64;
}

bool uses_default_fill(const variable *v)
{
    // Bytes have no number to spare, so their writer may opt out.
    int is_unfilled = false;
    nc_inq_var_fill(v->group, v->id, &is_unfilled, NULL);
    return v->element_size > 1 || !is_unfilled;
}

static void add_markers(const variable *v, const numbers *n, encoding *e)
{
    for (size_t i = 0; i < n->count; i++) {
        const exact_real marker = with_sign(v, e->stored, n->values[i]);
        if (!e->marker_count || !is_same(marker, e->markers[0]))
            e->markers[e->marker_count++] = marker;
    }
}

static exit_status read_markers(const variable *v, encoding *e)
{
    numbers fill = read_comparable(v, "_FillValue"), missing = read_numbers(v, "missing_value");
    if (missing.count > MAX_NUMBERS)
        return FAIL(FAILED, "%s has more than %d missing values; --raw ignores them", v->name,
                    MAX_NUMBERS);
    // Many writers give f32 data a marker such as 1e20 in f64, and mean the nearest f32.
    for (size_t i = 0; e->stored == NDCL_F32 && i < missing.count; i++)
        missing.values[i] = exactly(nearest_float(missing.values[i]));
    if (e->stored != NDCL_F32) missing = read_comparable(v, "missing_value");
    if (fill.count > 1) fill.count = 1;
    add_markers(v, &fill, e);
    add_markers(v, &missing, e);
    e->has_own_marker = e->marker_count;

    // A signed type's default is negative, so no element that _Unsigned applies to equals it.
    const exact_real fallback = default_fill(v->type);
    e->has_default_fill &= type_holds(e->range_type, fallback);
    if (e->has_default_fill) add_markers(v, &(numbers){v->type, 1, {fallback}}, e);
    return SUCCEEDED;
}

static void read_range(const variable *v, encoding *e)
{
    numbers low = read_comparable(v, "valid_range"), high = {v->type, 1, {low.values[1]}};
    if (low.count != 2) {
        low = read_comparable(v, "valid_min");
        high = read_comparable(v, "valid_max");
    }
    e->least = low.count ? with_sign(v, e->range_type, low.values[0]) : exactly(-INFINITY);
    e->greatest = high.count ? with_sign(v, e->range_type, high.values[0]) : exactly(INFINITY);
    e->has_range = low.count || high.count;
    e->range_fits_values = !e->is_packed && (!e->has_range || e->range_type == e->stored);
}

exit_status read_encoding(const variable *v, encoding *e)
{
    *e = raw_encoding(v);
    const ndcl_type declared = e->stored;
    e->stored = e->decoded = apply_sign(v, declared);
    e->range_type = is_unsigned(declared) ? declared : e->stored;

    nc_type scale, offset;
    TRY(read_packing(v, "scale_factor", &scale, &e->scale));
    TRY(read_packing(v, "add_offset", &offset, &e->offset));
    e->is_packed = scale != NC_NAT || offset != NC_NAT;
    if (e->is_packed) e->decoded = unpacked_type(e->stored, scale, offset);
    read_range(v, e);
    return read_markers(v, e);
}
