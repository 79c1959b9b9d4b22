#include "cli/files/netcdf/writing/markers.h"

#include <math.h>

static int put_marker_attribute(variable_id to, const char *name, nc_type type, exact_real marker)
{
    return put_numbers(to, name, type, &(numbers){type, 1, {marker}});
}

static bool has_attribute(variable_id id, const char *name)
{
    return !nc_inq_att(id.group, id.id, name, NULL, NULL);
}

static int leave_unfilled(variable_id to)
{
    return nc_def_var_fill(to.group, to.id, NC_NOFILL, NULL);
}

int copy_fill_mode(const variable *from, variable_id to)
{
    if (!type_from_netcdf(from->type) || has_attribute(to, "_FillValue")) return NC_NOERR;
    return uses_default_fill(from) ? NC_NOERR : leave_unfilled(to);
}

// Without a _FillValue, readers take a value that equals the default one for missing.
static int disown_default_fill(const output *out, variable_id to, nc_type type)
{
    const ndcl_array *array = &out->array;
    if (array->type == NDCL_BOOL || !array_holds(array, NULL, default_fill(type))) return NC_NOERR;
    if (type == NC_BYTE || type == NC_UBYTE) return leave_unfilled(to);
    const exact_real spare = is_integer((ndcl_type)array->type)
                                 ? unused_integer(array, NULL, exactly(NAN))
                                 : exactly(NAN);
    return put_marker_attribute(to, "_FillValue", type, spare);
}

static void replace_nan(const ndcl_array *array, double marker)
{
    float *singles = array->payload.host;
    double *doubles = array->payload.host;
    const int64_t count = ndcl_count(*array);
    if (array->type == NDCL_F32)
        for (int64_t i = 0; i < count; i++)
            singles[i] = isnan(singles[i]) ? (float)marker : singles[i];
    else
        for (int64_t i = 0; i < count; i++)
            doubles[i] = isnan(doubles[i]) ? marker : doubles[i];
}

// For floats with NaNs that are not missing. No value equals the marker.
static exact_real mark_missing_nans(const output *out, nc_type type)
{
    const ndcl_array *array = &out->array;
    exact_real marker = out->source->marker;
    if (isnan(marker.nearest) || !type_holds((ndcl_type)array->type, marker))
        marker = default_fill(type);
    while (array_holds(array, NULL, marker)) {
        marker = isinf(marker.nearest) ? default_fill(type)
                 : type == NC_FLOAT    ? exactly(nextafterf((float)marker.nearest, INFINITY))
                                       : exactly(nextafter(marker.nearest, INFINITY));
    }
    put_marker(array, out->missing_nans, marker);
    return marker;
}

static int declare_marker(const output *out, const netcdf_source *source, variable_id to,
                          nc_type type)
{
    // Floats that were only picked cannot equal the file's own marker, so they go back to it.
    const exact_real own = out->source->marker;
    const bool is_restored = !isnan(own.nearest) && !out->missing_nans &&
                             out->trace->values <= VALUES_PICKED &&
                             !is_integer((ndcl_type)out->array.type);
    const exact_real marker = out->missing_nans ? mark_missing_nans(out, type)
                              : is_restored     ? own
                                                : out->marker;
    if (is_restored) replace_nan(&out->array, own.nearest);
    if (source && is_same(marker, own) && read_numbers(&source->data, "missing_value").count)
        NC_TRY(put_marker_attribute(to, "missing_value", type, marker));
    return put_marker_attribute(to, "_FillValue", type, marker);
}

int mark_missing(const output *out, const netcdf_source *source, variable_id to, nc_type type)
{
    if (out->has_marker) return declare_marker(out, source, to, type);
    if (has_attribute(to, "_FillValue")) return NC_NOERR;
    if (!source || out->masking == MASK_ALL || out->trace->values > VALUES_CONVERTED)
        return disown_default_fill(out, to, type);

    const variable *from = &source->data;
    if (type == from->type) return copy_fill_mode(from, to);
    // The old type's default fill is an ordinary number in the new one.
    const exact_real fill = with_sign(from, source->encoding.stored, default_fill(from->type));
    if (source->encoding.has_default_fill && out->array.type != NDCL_BOOL &&
        type_holds((ndcl_type)out->array.type, fill) && array_holds(&out->array, NULL, fill))
        return put_marker_attribute(to, "_FillValue", type, fill);
    return disown_default_fill(out, to, type);
}
