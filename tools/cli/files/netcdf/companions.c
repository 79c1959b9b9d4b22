#include "cli/files/netcdf/companions.h"

#include "cli/files/host.h"
#include "cli/files/netcdf/region.h"

#include <stdlib.h>

int shared_dimension(const variable *data, int dimension)
{
    for (int d = 0; d < data->shape.rank; d++)
        if (data->dimensions[d] == dimension) return d;
    return -1;
}

static bool can_follow(variable_id id, const variable *data, const trace *t)
{
    variable v;
    if (describe_variable(id, &v) || v.type > NC_MAX_ATOMIC_TYPE) return false;
    for (int d = 0; d < v.shape.rank; d++) {
        const int shared = shared_dimension(data, v.dimensions[d]);
        if (shared >= 0 && t->dimensions[shared].axis == AXIS_LOST) return false;
    }
    return is_addressable(NDCL_U64, v.shape);
}

// Ferret's cell edges lie along a dimension of their own, so they fit only an untouched axis.
static bool has_stale_edges(variable_id owner, variable_id named, const variable *data,
                            const trace *t)
{
    variable v;
    variable_id edges;
    const bool are_edges = find_named(owner, "edges", &edges) && is_same_variable(edges, named);
    if (!are_edges || describe_variable(owner, &v) || v.shape.rank != 1) return false;
    const int shared = shared_dimension(data, v.dimensions[0]);
    if (shared < 0) return false;
    const dimension_trace *dimension = &t->dimensions[shared];
    return dimension->table || dimension->step != 1 || dimension->length != v.shape.length[0];
}

// If the data is itself a coordinate, its cells do not bound what is computed from it.
static bool has_stale_cells(variable_id owner, variable_id named, const variable *data,
                            const trace *t)
{
    static const char *const attributes[] = {"bounds", "climatology", "edges"};
    if (!t->is_computed || !is_same_variable(owner, (variable_id){data->group, data->id}))
        return false;
    variable_id cells;
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        if (find_named(owner, attributes[i], &cells) && is_same_variable(cells, named)) return true;
    return false;
}

static int add_companions_of(variable_id owner, const variable *data, const trace *t,
                             variable_list *list)
{
    variable v;
    variable_list named = {0};
    int status = describe_variable(owner, &v);
    for (int d = 0; !status && d < v.shape.rank; d++) {
        variable_id coordinate;
        if (find_coordinate(v.group, v.dimensions[d], &coordinate))
            status = list_add(&named, coordinate);
    }
    if (!status) status = list_references(owner, &named);
    for (size_t i = 0; !status && i < named.count; i++)
        if (can_follow(named.items[i], data, t) &&
            !has_stale_edges(owner, named.items[i], data, t) &&
            !has_stale_cells(owner, named.items[i], data, t))
            status = list_add(list, named.items[i]);
    free(named.items);
    return status;
}

int list_companions(const variable *data, const trace *t, variable_list *list)
{
    NC_TRY(list_add(list, (variable_id){data->group, data->id}));
    for (size_t i = 0; i < list->count; i++)
        NC_TRY(add_companions_of(list->items[i], data, t, list));
    return NC_NOERR;
}

trace trace_companion(const variable *companion, const variable *data, const trace *t)
{
    trace own = untouched_trace(companion->shape);
    for (int d = 0; d < own.rank; d++) {
        const int shared = shared_dimension(data, companion->dimensions[d]);
        own.dimensions[d].axis += NDCL_MAX_RANK;
        if (shared >= 0) own.dimensions[d] = t->dimensions[shared];
        if (is_cut(&own.dimensions[d], companion->shape.length[d])) own.values = VALUES_SLICED;
    }
    // Number the axes from 0, in the same order.
    const trace sparse = own;
    for (int axis = 0, next = 0; axis < 2 * NDCL_MAX_RANK; axis++)
        for (int d = 0; d < own.rank; d++)
            if (sparse.dimensions[d].axis == axis) own.dimensions[d].axis = next++;
    return own;
}

static ndcl_shape traced_shape(const trace *t)
{
    ndcl_shape shape = {0};
    for (int d; (d = dimension_along(t, (int)shape.rank)) >= 0;)
        shape.length[shape.rank++] = t->dimensions[d].length;
    return shape;
}

int copy_companion(const variable *companion, const trace *t, const vertex_order *order,
                   variable_id to)
{
    const region part = region_of(t);
    const ndcl_shape shape = traced_shape(t);
    if (!is_addressable(NDCL_U64, shape)) return NC_ENOMEM;
    const size_t size = companion->element_size;
    const size_t stored_count = (size_t)ndcl_count(stand_in(NDCL_U8, part.shape));
    const size_t count = (size_t)ndcl_count(stand_in(NDCL_U8, shape));
    if (!count) return NC_NOERR;
    char *stored = calloc(stored_count + count, size);
    if (!stored) return NC_ENOMEM;
    char *arranged = stored + stored_count * size;

    int status = read_region(companion, &part, stored);
    if (!status) {
        gather_region(arranged, stored, size, t);
        reorder_vertices(order, arranged, count, size);
        status = write_whole(to, shape, arranged);
    }
    if (companion->type == NC_STRING) nc_free_string(stored_count, (char **)stored);
    free(stored);
    return status;
}
