#include "cli/files/netcdf/vertices.h"

#include "cli/files/netcdf/region.h"

#include <string.h>

static bool find_bounds(variable_id owner, variable *bounds)
{
    variable_id id;
    return find_named(owner, "bounds", &id) && !describe_variable(id, bounds);
}

// Whether it has the dimensions of some bounds. The terms of their formula have too, and count.
static bool is_shaped_as_bounds(const variable *v, const variable_list *carried)
{
    variable bounds;
    variable_id climatology;
    bool is_found = false;
    for (size_t i = 0; i < carried->count; i++) {
        if (find_named(carried->items[i], "climatology", &climatology) &&
            is_same_variable(climatology, (variable_id){v->group, v->id}))
            return false;
        is_found |= find_bounds(carried->items[i], &bounds) && bounds.shape.rank == v->shape.rank &&
                    !memcmp(bounds.dimensions, v->dimensions, sizeof v->dimensions);
    }
    return is_found;
}

static bool has_corners(const variable *v)
{
    return v->shape.rank == 3 && v->shape.length[2] == 4 && type_from_netcdf(v->type);
}

// Whether the middle cell meets its neighbours at the corners where CF has it meet them.
static bool corners_follow_axes(const variable *v)
{
    if (v->shape.length[0] < 2 || v->shape.length[1] < 2) return false;
    const region part = {
        NDCL_SHAPE(2, 2, 4), {v->shape.length[0] / 2 - 1, v->shape.length[1] / 2 - 1}, {1, 1, 1}};
    uint64_t cells[2 * 2 * 4];
    if (read_region(v, &part, cells)) return false;
    // The point that all four cells share.
    const size_t size = v->element_size, places[] = {2, 4 + 3, 8 + 1, 12 + 0};
    for (int i = 1; i < 4; i++)
        if (memcmp((char *)cells + places[i] * size, (char *)cells + places[0] * size, size) != 0)
            return false;
    return true;
}

// Many grids list corners from another start, or merely anticlockwise, which no step makes untrue.
// Latitudes and longitudes must be treated alike.
static bool all_corners_follow_axes(const variable_list *carried)
{
    variable bounds;
    for (size_t i = 0; i < carried->count; i++)
        if (find_bounds(carried->items[i], &bounds) && has_corners(&bounds) &&
            !corners_follow_axes(&bounds))
            return false;
    return true;
}

static vertex_order order_corners(const trace *t)
{
    static const int corner_at[2][2] = {{0, 1}, {3, 2}};
    const dimension_trace *rows = &t->dimensions[0], *columns = &t->dimensions[1];
    const bool is_transposed = columns->axis >= 0 && columns->axis < rows->axis;
    vertex_order order = {.count = 4};
    for (int j = 0; j < 2; j++)
        for (int i = 0; i < 2; i++)
            order.from[is_transposed ? corner_at[i][j] : corner_at[j][i]] =
                corner_at[j ^ is_backward(rows)][i ^ is_backward(columns)];
    return order;
}

vertex_order order_vertices(const variable *v, const trace *t, const variable_list *carried)
{
    const vertex_order kept = {0};
    if (v->shape.rank < 2 || !is_shaped_as_bounds(v, carried)) return kept;
    // The data may have the vertices' dimension too, and then its steps decide.
    const dimension_trace *vertices = &t->dimensions[t->rank - 1];
    if (vertices->length != v->shape.length[t->rank - 1] || vertices->step != 1 || vertices->table)
        return kept;
    for (int d = 0; d < t->rank; d++)
        if (t->dimensions[d].axis > vertices->axis) return kept;

    if (t->rank == 2 && vertices->length == 2 && is_backward(&t->dimensions[0]))
        return (vertex_order){2, {1, 0}};
    return has_corners(v) && all_corners_follow_axes(carried) ? order_corners(t) : kept;
}

void reorder_vertices(const vertex_order *order, void *elements, size_t count, size_t size)
{
    uint64_t old[MAX_VERTICES];
    for (size_t first = 0; order->count && first < count; first += (size_t)order->count) {
        char *cell = (char *)elements + first * size;
        memcpy(old, cell, (size_t)order->count * size);
        for (int i = 0; i < order->count; i++)
            memcpy(cell + (size_t)i * size, (char *)old + (size_t)order->from[i] * size, size);
    }
}
