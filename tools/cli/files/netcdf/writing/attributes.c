#include "cli/files/netcdf/writing/attributes.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

// An attribute that speaks of the values, and the greatest change that it survives.
typedef struct {
    const char *name;
    value_change survives;
    enum {
        ABOUT_VALUES,
        ABOUT_STORAGE, // Given in stored numbers, so it is void once they are unpacked.
        RANGE,         // The same, and it is compared with them.
        MARKER,        // The same, and it is void once they are masked.
        SIGN,
        UNITS,
        ABOUT_DATES,  // Where the values are dates, it is void once they no longer are.
        ABOUT_METHOD, // It tells how the values were computed.
        PERIOD,       // Ferret's. Unless it is a number, the period is the axis's length.
        SPACING,      // Ferret's too. It may say that a coordinate's steps are even.
    } role;
} rule;

static const rule rules[] = {
    {"actual_range", VALUES_MOVED, ABOUT_VALUES},
    {"actual_min", VALUES_MOVED, ABOUT_VALUES},
    {"actual_max", VALUES_MOVED, ABOUT_VALUES},
    {"valid_range", VALUES_PICKED, RANGE},
    {"valid_min", VALUES_PICKED, RANGE},
    {"valid_max", VALUES_PICKED, RANGE},
    {"flag_values", VALUES_PICKED, ABOUT_STORAGE},
    {"flag_masks", VALUES_PICKED, ABOUT_STORAGE},
    {"flag_meanings", VALUES_PICKED, ABOUT_STORAGE},
    {"dtype", VALUES_PICKED, ABOUT_VALUES}, // Has xarray read bytes as bool.
    {"_FillValue", VALUES_CONVERTED, MARKER},
    {"missing_value", VALUES_CONVERTED, MARKER},
    {"scale_factor", VALUES_CONVERTED, ABOUT_STORAGE},
    {"add_offset", VALUES_CONVERTED, ABOUT_STORAGE},
    {"_Unsigned", VALUES_PICKED, SIGN},
    {"units", VALUES_SUMMED, UNITS},
    {"standard_name", VALUES_SUMMED, ABOUT_DATES},
    {"calendar", VALUES_AVERAGED, ABOUT_VALUES},
    {"time_origin", VALUES_AVERAGED, ABOUT_VALUES},
    {"axis", VALUES_AVERAGED, ABOUT_VALUES},
    {"positive", VALUES_SUMMED, ABOUT_VALUES},
    {"cell_methods", VALUES_CONVERTED, ABOUT_METHOD},
    {"modulo", VALUES_CONVERTED, PERIOD},
    {"point_spacing", VALUES_SUMMED, SPACING},
};

static int copy_plain(variable_id from, const char *name, variable_id to)
{
    nc_type type;
    NC_TRY(nc_inq_atttype(from.group, from.id, name, &type));
    // The output lacks the input's own types, and NetCDF-4 reserves a few names.
    if (type > NC_MAX_ATOMIC_TYPE) return NC_NOERR;
    const int status = nc_copy_att(from.group, from.id, name, to.group, to.id);
    return status == NC_ENAMEINUSE ? NC_NOERR : status;
}

static int put_text(variable_id to, const char *name, const char *text)
{
    return nc_put_att_text(to.group, to.id, name, strlen(text), text);
}

// The same bits, under the type that _Unsigned gave the data.
static int copy_with_sign(const attribute_copy *copy, const char *name, size_t count)
{
    void *values = calloc(count + 1, copy->from->element_size);
    int status = values ? nc_get_att(copy->from->group, copy->from->id, name, values) : NC_ENOMEM;
    if (!status) status = nc_put_att(copy->to.group, copy->to.id, name, copy->type, count, values);
    free(values);
    return status;
}

// The length of "days" in "days since 2000-01-01", or 0 if these are not the units of dates.
static size_t interval_length(const char *units)
{
    for (size_t i = 0; units && units[i]; i++)
        if (!strncasecmp(units + i, " since ", strlen(" since "))) return i;
    return 0;
}

static bool holds_dates(variable_id id)
{
    char *units = read_text(id.group, id.id, "units");
    const bool has_epoch = interval_length(units);
    free(units);
    return has_epoch;
}

// In the output's type. One that marked nothing must not begin to, so it is left out, as is one
// that the new type cannot hold.
static int convert_comparable(const attribute_copy *copy, const char *name)
{
    numbers n = read_comparable(copy->from, name);
    if (n.count > 1 && !strcmp(name, "_FillValue")) n.count = 1;
    for (size_t i = 0; i < n.count; i++)
        n.values[i] = with_sign(copy->from, copy->encoding->stored, n.values[i]);
    return put_numbers(copy->to, name, copy->type, &n);
}

// Whether the values were dates, and are dates no more.
static bool loses_dates(const attribute_copy *copy)
{
    return copy->trace->values > VALUES_AVERAGED &&
           holds_dates((variable_id){copy->from->group, copy->from->id});
}

// The spread of dates is an interval. Their sum has no units.
static int put_interval(const attribute_copy *copy)
{
    if (copy->trace->values != VALUES_SPREAD) return NC_NOERR;
    char *units = read_text(copy->from->group, copy->from->id, "units");
    if (!units) return NC_ENOMEM;
    units[interval_length(units)] = '\0';
    const int status = put_text(copy->to, "units", units);
    free(units);
    return status;
}

static bool still_holds(const attribute_copy *copy, const rule *r)
{
    const encoding *e = copy->encoding;
    if (copy->trace->values > r->survives) return false;
    switch (r->role) {
    case ABOUT_STORAGE:
        return !e->is_packed;
    case RANGE:
        return e->range_fits_values;
    case MARKER:
        return copy->masking != MASK_ALL;
    case SIGN:
        return !e->is_packed && e->stored == type_from_netcdf(copy->from->type);
    case ABOUT_DATES:
        return !loses_dates(copy);
    case ABOUT_METHOD:
        return !copy->trace->is_computed;
    case PERIOD:
        return copy->trace->values == VALUES_MOVED || dimension_along(copy->trace, 0) < 0 ||
               read_numbers(copy->from, r->name).count;
    case SPACING:
        return !copy->trace->dimensions[0].table;
    default:
        return true;
    }
}

static int copy_by_rule(const attribute_copy *copy, const rule *r)
{
    const variable *from = copy->from;
    nc_type type;
    size_t count;
    if (!still_holds(copy, r)) return NC_NOERR;
    if (r->role == UNITS && loses_dates(copy)) return put_interval(copy);
    NC_TRY(nc_inq_att(from->group, from->id, r->name, &type, &count));

    // NetCDF-4 takes no _FillValue but one of the variable's type.
    const bool is_refused = !strcmp(r->name, "_FillValue") && (type != copy->type || count != 1);
    const bool is_retyped = copy->type != from->type || type > NC_MAX_ATOMIC_TYPE;
    if ((r->role == MARKER || r->role == RANGE) && (is_retyped || is_refused))
        return convert_comparable(copy, r->name);
    if (type == from->type && is_retyped && copy->trace->values <= VALUES_PICKED &&
        !copy->encoding->is_packed)
        return copy_with_sign(copy, r->name, count);
    return copy_plain((variable_id){from->group, from->id}, r->name, copy->to);
}

// The output has no groups, so paths become names. A list of coordinates loses those that were not
// carried; any other list is of use only when whole.
static int copy_references(const attribute_copy *copy, const char *name, const char *text)
{
    char *kept = calloc(strlen(text) + 2, 1), *end = kept;
    if (!kept) return NC_ENOMEM;
    bool is_whole = true;
    for (reference next; next_reference(copy->from->group, name, &text, &next);) {
        const char *slash = strrchr(next.word, '/');
        if (next.is_found && !list_holds(copy->carried, next.id))
            is_whole = false;
        else
            end = copy_text(copy_text(end, end == kept ? "" : " "), slash ? slash + 1 : next.word);
    }
    const bool is_useful = is_whole || (*kept && !strcmp(name, "coordinates"));
    const int status = is_useful ? put_text(copy->to, name, kept) : NC_NOERR;
    free(kept);
    return status;
}

static int copy_attribute(const attribute_copy *copy, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (!strcmp(name, rules[i].name)) return copy_by_rule(copy, &rules[i]);
    if (!strcmp(name, "ancillary_variables")) return NC_NOERR; // They are data, and stay behind.

    const variable_id from = {copy->from->group, copy->from->id};
    char *text = is_reference(name) ? read_text(from.group, from.id, name) : NULL;
    const int status = text ? copy_references(copy, name, text) : copy_plain(from, name, copy->to);
    free(text);
    return status;
}

int copy_attributes(const attribute_copy *copy)
{
    int count;
    NC_TRY(nc_inq_varnatts(copy->from->group, copy->from->id, &count));
    for (int i = 0; i < count; i++) {
        char name[NC_MAX_NAME + 1];
        NC_TRY(nc_inq_attname(copy->from->group, copy->from->id, i, name));
        NC_TRY(copy_attribute(copy, name));
    }
    return NC_NOERR;
}

// Whether it tells what time or space the file covers (ACDD 1.3), and a step has cut that.
static bool is_stale_extent(const char *name, const variable *data, const trace *t)
{
    const bool is_of_time = !strncmp(name, "time_coverage_", strlen("time_coverage_"));
    if (!is_of_time && strncmp(name, "geospatial_", strlen("geospatial_")) != 0) return false;
    for (int d = 0; d < t->rank; d++) {
        variable_id coordinate;
        const bool is_time = find_coordinate(data->group, data->dimensions[d], &coordinate) &&
                             holds_dates(coordinate);
        if (is_time == is_of_time && is_cut(&t->dimensions[d], data->shape.length[d])) return true;
    }
    return false;
}

int copy_global_attributes(const variable *data, const trace *t, int file)
{
    for (int group = data->group; group >= 0; group = parent_of(group)) {
        int count;
        NC_TRY(nc_inq_natts(group, &count));
        for (int i = 0; i < count; i++) {
            char name[NC_MAX_NAME + 1];
            NC_TRY(nc_inq_attname(group, NC_GLOBAL, i, name));
            if (!strcmp(name, "coordinates") || is_stale_extent(name, data, t) ||
                !nc_inq_att(file, NC_GLOBAL, name, NULL, NULL))
                continue;
            NC_TRY(
                copy_plain((variable_id){group, NC_GLOBAL}, name, (variable_id){file, NC_GLOBAL}));
        }
    }
    return NC_NOERR;
}

int add_coordinate(variable_id to, const char *name)
{
    char *text = read_text(to.group, to.id, "coordinates");
    if (!text) return put_text(to, "coordinates", name);
    bool is_listed = false;
    const char *cursor = text;
    for (reference next; next_reference(to.group, "coordinates", &cursor, &next);)
        is_listed = is_listed || !strcmp(next.word, name);

    char *longer = malloc(strlen(text) + strlen(name) + 2);
    if (longer) sprintf(longer, "%s%s%s", text, *text ? " " : "", name);
    const int status = longer ? put_text(to, "coordinates", is_listed ? text : longer) : NC_ENOMEM;
    free(longer);
    free(text);
    return status;
}
