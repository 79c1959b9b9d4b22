// Writes one variable and its companions to the root of a NetCDF-4 file, the one NetCDF format that
// holds every integer type and stores floats without swapping their bytes.
#include "cli/files/netcdf/companions.h"
#include "cli/files/netcdf/writing/attributes.h"
#include "cli/files/netcdf/writing/markers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 22 };

typedef struct {
    const output *out;
    const netcdf_source *source; // Null if the input is in another format.
    int file;
    int dimensions[NDCL_MAX_RANK]; // Of the result's axes.
    int unlimited;                 // One of them, or -1.
    variable_list carried;
} writer;

exit_status check_netcdf_type(const char *name, ndcl_type type)
{
    if (type == NDCL_BOOL || type_to_netcdf(type)) return SUCCEEDED;
    return FAIL(WRONG_CALL, "cannot write %s: NetCDF has no %s; add a cast= step, or write .npy",
                name, ndcl_type_name(type));
}

// Takes the name, with underscores added while another dimension has it.
static int define_dimension(const writer *w, const char *name, size_t length, int *dimension)
{
    char unique[NAME_CAPACITY + 1] = "";
    size_t end = (size_t)snprintf(unique, NAME_CAPACITY, "%s", name);
    while (end < NAME_CAPACITY && !nc_inq_dimid(w->file, unique, dimension))
        unique[end++] = '_';
    return nc_def_dim(w->file, unique, length, dimension);
}

// A record dimension stays one as long as it comes first, which is where tools append to it.
static int define_axes(writer *w)
{
    const output *out = w->out;
    const bool first_is_unlimited =
        w->source && dimension_along(out->trace, 0) >= 0 &&
        is_unlimited(w->source->data.group,
                     w->source->data.dimensions[dimension_along(out->trace, 0)]);
    for (int axis = 0; axis < out->array.rank; axis++) {
        const int d = dimension_along(out->trace, axis);
        char name[NAME_CAPACITY];
        snprintf(name, sizeof name, "dim_%d", axis);
        if (d >= 0 && *out->source->names[d]) memcpy(name, out->source->names[d], sizeof name);
        const bool grows = !axis && first_is_unlimited;
        NC_TRY(define_dimension(w, name, grows ? NC_UNLIMITED : (size_t)out->array.shape[axis],
                                &w->dimensions[axis]));
    }
    w->unlimited = first_is_unlimited ? w->dimensions[0] : -1;
    return NC_NOERR;
}

// What can grow must be chunked. The default of one record a chunk is slow when records are small.
static int define_variable(const writer *w, const variable *v, variable_id *defined)
{
    const int rank = (int)v->shape.rank;
    defined->group = w->file;
    NC_TRY(nc_def_var(w->file, v->name, v->type, rank, v->dimensions, &defined->id));
    if (!rank || v->dimensions[0] != w->unlimited) return NC_NOERR;

    size_t size, chunk[NDCL_MAX_RANK];
    NC_TRY(nc_inq_type(w->file, v->type, NULL, &size));
    size_t room = CHUNK_BYTES / size;
    for (int axis = rank - 1; axis >= 0; axis--) {
        const size_t length = v->shape.length[axis] ? (size_t)v->shape.length[axis] : 1;
        const size_t pieces = (length - 1) / room + 1;
        chunk[axis] = (length - 1) / pieces + 1;
        room /= chunk[axis];
    }
    NC_TRY(nc_def_var_chunking(w->file, defined->id, NC_CHUNKED, chunk));
    // Each chunk is written once, so a cache would only add a copy.
    return nc_set_var_chunk_cache(w->file, defined->id, 1, 1, 1);
}

// The output's equivalent of one of a companion's dimensions.
static int place_dimension(const writer *w, const variable *companion, int d, int *placed)
{
    const int shared = shared_dimension(&w->source->data, companion->dimensions[d]);
    if (shared >= 0) {
        *placed = w->dimensions[w->out->trace->dimensions[shared].axis];
        return NC_NOERR;
    }
    char name[NC_MAX_NAME + 1];
    size_t length, existing;
    NC_TRY(nc_inq_dim(companion->group, companion->dimensions[d], name, &length));
    if (!nc_inq_dimid(w->file, name, placed) && !nc_inq_dimlen(w->file, *placed, &existing) &&
        existing == length)
        return NC_NOERR;
    return define_dimension(w, name, length, placed);
}

static int write_companion(const writer *w, variable_id id, variable_id data)
{
    variable from;
    NC_TRY(describe_variable(id, &from));
    const trace t = trace_companion(&from, &w->source->data, w->out->trace);
    variable copy = from;
    copy.shape.rank = 0;
    for (int d = 0; d < t.rank; d++) {
        const int axis = t.dimensions[d].axis;
        if (axis == AXIS_SELECTED) continue;
        NC_TRY(place_dimension(w, &from, d, &copy.dimensions[axis]));
        copy.shape.length[axis] = t.dimensions[d].length;
        copy.shape.rank++;
    }
    variable_id to, coordinate;
    const encoding raw = raw_encoding(&from);
    NC_TRY(define_variable(w, &copy, &to));
    NC_TRY(copy_attributes(
        &(attribute_copy){&from, &raw, MASK_NOTHING, &t, to, copy.type, &w->carried}));
    NC_TRY(copy_fill_mode(&from, to));

    // With its dimension gone, only the "coordinates" attribute ties a coordinate to the data.
    if (t.rank && t.dimensions[0].axis == AXIS_SELECTED &&
        find_coordinate(w->source->data.group, from.dimensions[0], &coordinate) &&
        is_same_variable(coordinate, id))
        NC_TRY(add_coordinate(data, from.name));
    const vertex_order order = order_vertices(&from, &t, &w->carried);
    return copy_companion(&from, &t, &order, to);
}

static int write_description(writer *w, variable_id data, nc_type type)
{
    const variable *from = &w->source->data;
    const trace *t = w->out->trace;
    NC_TRY(list_companions(from, t, &w->carried));
    NC_TRY(copy_global_attributes(from, t, w->file));
    return copy_attributes(
        &(attribute_copy){from, &w->source->encoding, w->out->masking, t, data, type, &w->carried});
}

static int write_contents(writer *w)
{
    const ndcl_array array = w->out->array;
    const bool is_bool = array.type == NDCL_BOOL;
    variable data = {.name = "data",
                     .type = is_bool ? NC_BYTE : type_to_netcdf((ndcl_type)array.type),
                     .shape = ndcl_shape_of(array)};
    variable_id id;
    NC_TRY(define_axes(w));
    memcpy(data.dimensions, w->dimensions, sizeof data.dimensions);
    if (w->source) memcpy(data.name, w->source->data.name, sizeof data.name);
    NC_TRY(define_variable(w, &data, &id));
    // xarray's sign for booleans.
    if (is_bool) NC_TRY(nc_put_att_text(w->file, id.id, "dtype", strlen("bool"), "bool"));

    if (w->source) NC_TRY(write_description(w, id, data.type));
    // Writing a companion's elements fixes every _FillValue.
    NC_TRY(mark_missing(w->out, w->source, id, data.type));
    for (size_t i = 1; w->source && i < w->carried.count; i++)
        NC_TRY(write_companion(w, w->carried.items[i], id));
    return write_whole(id, data.shape, array.payload.host);
}

static void exit_at_once(void)
{
    _Exit(FAILED);
}

exit_status write_netcdf(const output *out)
{
    TRY(check_netcdf_type(out->name, (ndcl_type)out->array.type));
    writer w = {.out = out,
                .source = out->source->format == &netcdf_format ? out->source->state : NULL};
    errno = 0;
    int status = nc_create(out->path, NC_NETCDF4 | NC_NOCLOBBER, &w.file);
    if (!status) {
        status = write_contents(&w);
        const int closed = nc_close(w.file);
        // HDF5's exit handler crashes on a file that it could not close. A later one runs first.
        if (closed) atexit(exit_at_once);
        if (!status) status = closed;
    }
    free(w.carried.items);
    // HDF5's errors hide their cause.
    if (status && (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) status = errno;
    return status ? FAIL(FAILED, "cannot write %s: %s", out->name, nc_strerror(status)) : SUCCEEDED;
}
