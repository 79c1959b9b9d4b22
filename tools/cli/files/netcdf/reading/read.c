#include "cli/files/netcdf/companions.h"
#include "cli/files/netcdf/reading/classic_size.h"
#include "cli/files/netcdf/reading/decoding.h"
#include "cli/files/netcdf/region.h"
#include "cli/files/netcdf/source.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static exit_status reading(const input *in, int status)
{
    return status ? FAIL(FAILED, "cannot read %s: %s", in->path, nc_strerror(status)) : SUCCEEDED;
}

enum { LIST_BYTES = 8192 }; // An error line holds no more.

static void append_path(char list[LIST_BYTES], variable_id id)
{
    size_t length = 0;
    nc_inq_grpname_len(id.group, &length);
    char name[NC_MAX_NAME + 1] = "", *group = calloc(length + 1, 1);
    const bool has_group = group && length > 1 && !nc_inq_grpname_full(id.group, NULL, group);
    nc_inq_varname(id.group, id.id, name);
    const size_t used = strlen(list);
    snprintf(list + used, LIST_BYTES - used, "%s%s%s%s", used ? ", " : "",
             has_group ? group + 1 : "", has_group ? "/" : "", name);
    free(group);
}

static exit_status refuse_choice(const input *in, const variable_list *choices)
{
    char list[LIST_BYTES] = "";
    for (size_t i = 0; i < choices->count; i++)
        append_path(list, choices->items[i]);
    const char *names = *list ? list : "no data variable";
    if (in->variable)
        return FAIL(FAILED, "%s has no variable \"%s\"; it has %s", in->path, in->variable, names);
    return FAIL(FAILED, "name a variable as in %s:NAME; it has %s", in->path, names);
}

static exit_status choose_variable(const input *in, int file, variable_id *chosen)
{
    if (in->variable && find_variable(file, in->variable, chosen)) return SUCCEEDED;
    variable_list choices = {0};
    exit_status status = reading(in, list_data_variables(file, &choices));
    if (!status && !in->variable && choices.count == 1)
        *chosen = choices.items[0];
    else if (!status)
        status = refuse_choice(in, &choices);
    free(choices.items);
    return status;
}

static exit_status open_file(const input *in, int *file)
{
    // netCDF-C would fetch a name that looks like a URL. A resolved path never does.
    char path[PATH_BYTES];
    if (!resolve_path(in->path, path)) return reading(in, errno);
    const int status = nc_open(path, NC_NOWRITE, file);
    if (status) *file = -1;
    if (status == NC_ENOTNC)
        return FAIL(FAILED, "%s is neither a .npy nor a NetCDF file", in->path);
    if (status)
        return FAIL(FAILED,
                    "cannot open %s (%s): it may be damaged, truncated or locked by a writer",
                    in->path, nc_strerror(status));

    double least;
    TRY(reading(in, least_classic_size(*file, in->descriptor, &least)));
    if ((double)in->file_size < least)
        return FAIL(FAILED, "%s is truncated: it has %" PRId64 " of at least %.0f bytes", in->path,
                    in->file_size, least);
    return SUCCEEDED;
}

// A dimension that is used twice gets a second name, since its axes can now go different ways.
static int name_dimensions(input *in, const variable *v)
{
    for (int axis = 0; axis < v->shape.rank; axis++) {
        char *name = in->names[axis];
        NC_TRY(nc_inq_dimname(v->group, v->dimensions[axis], name));
        for (int earlier = 0; earlier < axis; earlier++)
            if (!strcmp(name, in->names[earlier]) && strlen(name) <= NC_MAX_NAME)
                sprintf(name + strlen(name), "_%d", axis);
    }
    return NC_NOERR;
}

static exit_status open_netcdf(input *in)
{
    netcdf_source *source = in->state = malloc(sizeof *source);
    if (!source) return OUT_OF_MEMORY();
    *source = (netcdf_source){.file = -1};
    variable *v = &source->data;
    variable_id id = {0};
    TRY(open_file(in, &source->file));
    TRY(choose_variable(in, source->file, &id));

    const int status = describe_variable(id, v);
    if (status == NC_EMAXDIMS)
        return FAIL(FAILED, "%s:%s has more than %d axes", in->path, v->name, NDCL_MAX_RANK);
    TRY(reading(in, status));
    source->encoding = raw_encoding(v);
    if (!source->encoding.stored)
        return FAIL(FAILED, "%s:%s holds %s, not plain numbers", in->path, v->name,
                    v->type == NC_CHAR || v->type == NC_STRING ? "text" : "a user-defined type");
    if (!in->raw) TRY(read_encoding(v, &source->encoding));

    const encoding *e = &source->encoding;
    in->type = e->decoded;
    in->has_marker = e->has_own_marker;
    in->marker = e->has_own_marker && !e->is_packed ? e->markers[0] : exactly(NAN);
    in->needs_masking = !e->range_fits_values;
    in->shape = v->shape;
    if (!is_addressable(in->type, in->shape))
        return FAIL(FAILED, "%s:%s has a shape whose size overflows", in->path, v->name);
    return reading(in, name_dimensions(in, v));
}

static exit_status read_netcdf(const input *in, const region *part, host_buffer *buffer,
                               ndcl_array *elements)
{
    const netcdf_source *source = in->state;
    const encoding *e = &source->encoding;
    const size_t count = (size_t)ndcl_count(stand_in(in->type, part->shape));
    TRY(reserve_host_buffer(buffer, decoding_bytes(e, count)));
    TRY(reading(in, read_region(&source->data, part, stored_numbers(e, buffer->data, count))));
    *elements = ndcl_host(buffer->data, in->type, part->shape);
    return SUCCEEDED;
}

static exit_status decode_netcdf(const input *in, masking wanted, const ndcl_array *elements,
                                 findings *found)
{
    const netcdf_source *source = in->state;
    return decode(&source->encoding, wanted, elements->payload.host, (size_t)ndcl_count(*elements),
                  found);
}

static bool holds_more(const input *in, const output *out)
{
    const netcdf_source *source = in->state;
    const bool is_followed = out->source == in;
    variable_list all = {0}, kept = {0};
    const bool is_unsure = list_variables(source->file, &all) ||
                           (is_followed && list_companions(&source->data, out->trace, &kept));
    free(all.items);
    free(kept.items);
    return is_unsure || all.count > (is_followed ? kept.count : 1);
}

static void close_netcdf(input *in)
{
    netcdf_source *source = in->state;
    if (source && source->file >= 0) nc_close(source->file);
    free(source);
}

const file_format netcdf_format = {
    .open = open_netcdf,
    .read = read_netcdf,
    .decode = decode_netcdf,
    .holds_more = holds_more,
    .close = close_netcdf,
    .check_type = check_netcdf_type,
    .write = write_netcdf,
};
