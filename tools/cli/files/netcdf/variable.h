// A variable of an open NetCDF file. Throughout this directory, a function that returns int
// returns a netCDF status and prints nothing.
#pragma once

#include "cli/files/trace.h"

#include <netcdf.h>

#define NC_TRY(call)                                                                               \
    do {                                                                                           \
        const int tried = (call);                                                                  \
        if (tried) return tried;                                                                   \
    } while (0)

typedef struct {
    int group, id;
} variable_id;

static inline bool is_same_variable(variable_id a, variable_id b)
{
    return a.group == b.group && a.id == b.id;
}

typedef struct {
    int group, id;
    char name[NC_MAX_NAME + 1];
    nc_type type; // For an enumeration, that of its integers.
    size_t element_size;
    ndcl_shape shape;
    int dimensions[NDCL_MAX_RANK];
} variable;

// NC_EMAXDIMS if its rank is past NDCL_MAX_RANK.
int describe_variable(variable_id id, variable *v);

// The group around this one, or -1.
int parent_of(int group);

bool is_unlimited(int group, int dimension);

// The shape is given because an unlimited dimension has no length until it is written.
int write_whole(variable_id to, ndcl_shape shape, const void *elements);

// NDCL_NO_TYPE and NC_NAT where there is no equivalent.
ndcl_type type_from_netcdf(nc_type type);
nc_type type_to_netcdf(ndcl_type type);

// An attribute of characters or of one string, to be freed. Null if there is no such attribute.
char *read_text(int group, int id, const char *attribute);
