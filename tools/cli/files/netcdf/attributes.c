#include "cli/files/netcdf/attributes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// An attribute that speaks of the values, and the greatest change that it survives.
typedef struct {
    const char *name;
    value_change survives;
    enum {
        ABOUT_VALUES,
        ABOUT_STORAGE, // Given in stored numbers, so it is void once they are unpacked.
        MARKER,        // The same, and it must have the variable's type.
        PACKING,
        SIGN,
    } role;
} rule;

static const rule rules[] = {
    {"actual_range", VALUES_MOVED, ABOUT_VALUES},
    {"valid_range", VALUES_PICKED, ABOUT_STORAGE},
    {"valid_min", VALUES_PICKED, ABOUT_STORAGE},
    {"valid_max", VALUES_PICKED, ABOUT_STORAGE},
    {"flag_values", VALUES_PICKED, ABOUT_STORAGE},
    {"flag_masks", VALUES_PICKED, ABOUT_STORAGE},
    {"flag_meanings", VALUES_PICKED, ABOUT_STORAGE},
    {"dtype", VALUES_PICKED, ABOUT_VALUES}, // Has xarray read bytes as bool.
    {"_FillValue", VALUES_CONVERTED, MARKER},
    {"missing_value", VALUES_CONVERTED, MARKER},
    {"scale_factor", VALUES_CONVERTED, PACKING},
    {"add_offset", VALUES_CONVERTED, PACKING},
    {"_Unsigned", VALUES_PICKED, SIGN},
    {"units", VALUES_COMPUTED, ABOUT_VALUES},
    {"standard_name", VALUES_COMPUTED, ABOUT_VALUES},
};

bool keeps_markers(const encoding *e, value_change values)
{
    return e->is_masked && !e->is_packed && values <= VALUES_PICKED;
}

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

// A marker that the new type cannot hold marks nothing, and is left out.
static int convert_marker(const attribute_copy *copy, const char *name, size_t count)
{
    const variable *from = copy->from;
    double values[MAX_MARKERS] = {copy->encoding->markers[0]};
    if (count > MAX_MARKERS || nc_get_att_double(from->group, from->id, name, values)) {
        if (!copy->encoding->marker_count) return NC_NOERR;
        count = 1;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = marker_as_stored(copy->encoding, from, values[i]);
    const int status =
        nc_put_att_double(copy->to.group, copy->to.id, name, copy->type, count, values);
    if (status == NC_ERANGE) nc_del_att(copy->to.group, copy->to.id, name);
    return status == NC_ERANGE || status == NC_EINVAL ? NC_NOERR : status;
}

static bool still_holds(const attribute_copy *copy, const rule *r)
{
    const encoding *e = copy->encoding;
    if (copy->values > r->survives) return false;
    if (r->role == ABOUT_VALUES) return true;
    if (r->role == MARKER && e->is_masked) return keeps_markers(e, copy->values);
    return !e->is_packed && (r->role != SIGN || e->stored == type_from_netcdf(copy->from->type));
}

static int copy_by_rule(const attribute_copy *copy, const rule *r)
{
    const variable *from = copy->from;
    nc_type type;
    size_t count;
    if (!still_holds(copy, r)) return NC_NOERR;
    NC_TRY(nc_inq_att(from->group, from->id, r->name, &type, &count));
    if (type == from->type && type != copy->type && copy->values <= VALUES_PICKED &&
        !copy->encoding->is_packed)
        return copy_with_sign(copy, r->name, count);
    if (r->role == MARKER && type != copy->type) return convert_marker(copy, r->name, count);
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
            end = stpcpy(stpcpy(end, end == kept ? "" : " "), slash ? slash + 1 : next.word);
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
    if (!copy->encoding->is_masked || keeps_markers(copy->encoding, copy->values)) return NC_NOERR;
    if (copy->type != NC_FLOAT && copy->type != NC_DOUBLE) return NC_NOERR;
    return nc_put_att_double(copy->to.group, copy->to.id, "_FillValue", copy->type, 1,
                             &(double){NAN});
}

int copy_global_attributes(int group, int file)
{
    for (; group >= 0; group = parent_of(group)) {
        int count;
        NC_TRY(nc_inq_natts(group, &count));
        for (int i = 0; i < count; i++) {
            char name[NC_MAX_NAME + 1];
            NC_TRY(nc_inq_attname(group, NC_GLOBAL, i, name));
            if (!strcmp(name, "coordinates") || !nc_inq_att(file, NC_GLOBAL, name, NULL, NULL))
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
