#include "cli/files/netcdf/variable.h"

#include <stdlib.h>
#include <string.h>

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

int parent_of(int group)
{
    int parent;
    return nc_inq_grp_parent(group, &parent) ? -1 : parent;
}

bool is_unlimited(int group, int dimension)
{
    for (; group >= 0; group = parent_of(group)) {
        int count, unlimited[NC_MAX_DIMS];
        if (nc_inq_unlimdims(group, &count, NULL) || count > NC_MAX_DIMS) continue;
        if (nc_inq_unlimdims(group, &count, unlimited)) continue;
        for (int i = 0; i < count; i++)
            if (unlimited[i] == dimension) return true;
    }
    return false;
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
