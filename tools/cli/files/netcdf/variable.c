#include "cli/files/netcdf/variable.h"

#include <stdlib.h>
#include <string.h>

enum { SPAN_BYTES = 1 << 16 };

static const nc_type netcdf_types[NDCL_C128 + 1] = {
    [NDCL_I8] = NC_BYTE,   [NDCL_I16] = NC_SHORT,  [NDCL_I32] = NC_INT,  [NDCL_I64] = NC_INT64,
    [NDCL_U8] = NC_UBYTE,  [NDCL_U16] = NC_USHORT, [NDCL_U32] = NC_UINT, [NDCL_U64] = NC_UINT64,
    [NDCL_F32] = NC_FLOAT, [NDCL_F64] = NC_DOUBLE,
};

ndcl_type type_from_netcdf(nc_type type)
{
    for (ndcl_type candidate = NDCL_NO_TYPE; candidate <= NDCL_C128; candidate++)
        if (netcdf_types[candidate] == type) return candidate;
    return NDCL_NO_TYPE;
}

nc_type type_to_netcdf(ndcl_type type)
{
    return netcdf_types[type];
}

int describe_variable(variable_id id, variable *v)
{
    *v = (variable){.group = id.group, .id = id.id};
    int rank;
    NC_TRY(nc_inq_var(v->group, v->id, v->name, &v->type, &rank, NULL, NULL));
    if (rank > NDCL_MAX_RANK) return NC_EMAXDIMS;
    NC_TRY(nc_inq_vardimid(v->group, v->id, v->dimensions));
    for (; v->shape.rank < rank; v->shape.rank++) {
        size_t length;
        NC_TRY(nc_inq_dimlen(v->group, v->dimensions[v->shape.rank], &length));
        v->shape.length[v->shape.rank] = (int64_t)length;
    }
    if (v->type > NC_MAX_ATOMIC_TYPE) {
        nc_type base;
        int class;
        NC_TRY(nc_inq_user_type(v->group, v->type, NULL, NULL, &base, NULL, &class));
        if (class == NC_ENUM) v->type = base;
    }
    return nc_inq_type(v->group, v->type, NULL, &v->element_size);
}

// A region in netCDF's terms, and the place for its next element.
typedef struct {
    const variable *v;
    size_t start[NDCL_MAX_RANK], count[NDCL_MAX_RANK];
    ptrdiff_t step[NDCL_MAX_RANK];
    char *target;
} slab;

// Reads stretches of one row, and picks the elements out of them.
static int read_strided_row(slab *s, int axis)
{
    const size_t size = s->v->element_size, step = (size_t)s->step[axis];
    const size_t first = s->start[axis], count = s->count[axis];
    const size_t batch = (SPAN_BYTES / size - 1) / step + 1;
    _Alignas(max_align_t) char span[SPAN_BYTES];
    for (size_t done = 0; done < count; done += batch) {
        const size_t wanted = count - done < batch ? count - done : batch;
        s->start[axis] = first + done * step;
        s->count[axis] = (wanted - 1) * step + 1;
        NC_TRY(nc_get_vara(s->v->group, s->v->id, s->start, s->count, span));
        for (size_t i = 0; i < wanted; i++, s->target += size)
            memcpy(s->target, span + i * step * size, size);
    }
    s->start[axis] = first;
    s->count[axis] = count;
    return NC_NOERR;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the rank.
static int read_runs(slab *s, int axis)
{
    const int rank = (int)s->v->shape.rank;
    bool is_dense = true;
    size_t bytes = s->v->element_size;
    for (int inner = axis; inner < rank; inner++) {
        is_dense = is_dense && s->step[inner] == 1;
        bytes *= s->count[inner];
    }
    if (is_dense) {
        s->target += bytes;
        return nc_get_vara(s->v->group, s->v->id, s->start, s->count, s->target - bytes);
    }
    if (axis == rank - 1) return read_strided_row(s, axis);

    const size_t first = s->start[axis], count = s->count[axis];
    s->count[axis] = 1;
    for (size_t i = 0; i < count; i++) {
        s->start[axis] = first + i * (size_t)s->step[axis];
        NC_TRY(read_runs(s, axis + 1));
    }
    s->start[axis] = first;
    s->count[axis] = count;
    return NC_NOERR;
}

int read_region(const variable *v, const region *part, void *target)
{
    slab s = {.v = v, .target = target};
    for (int axis = 0; axis < v->shape.rank; axis++) {
        if (!part->shape.length[axis]) return NC_NOERR;
        s.start[axis] = (size_t)part->start[axis];
        s.count[axis] = (size_t)part->shape.length[axis];
        s.step[axis] = part->step[axis];
    }
    // Given a step, netCDF-C reads a classic file one element at a time. HDF5 knows its chunks.
    int format;
    NC_TRY(nc_inq_format_extended(v->group, &format, NULL));
    if (format == NC_FORMATX_NC3) return read_runs(&s, 0);
    return nc_get_vars(v->group, v->id, s.start, s.count, s.step, target);
}

int write_whole(variable_id to, ndcl_shape shape, const void *elements)
{
    size_t start[NDCL_MAX_RANK] = {0}, count[NDCL_MAX_RANK] = {0};
    for (int axis = 0; axis < shape.rank; axis++)
        count[axis] = (size_t)shape.length[axis];
    return nc_put_vara(to.group, to.id, start, count, elements);
}

char *read_text(int group, int id, const char *attribute)
{
    nc_type type;
    size_t length;
    char *text = NULL;
    if (nc_inq_att(group, id, attribute, &type, &length)) return NULL;
    if (type == NC_CHAR) {
        text = calloc(length + 1, 1);
        if (text && nc_get_att_text(group, id, attribute, text)) *text = '\0';
    }
    char *string;
    if (type == NC_STRING && length == 1 && !nc_get_att_string(group, id, attribute, &string)) {
        text = strdup(string ? string : "");
        nc_free_string(1, &string);
    }
    return text;
}
