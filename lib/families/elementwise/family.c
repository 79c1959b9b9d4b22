// The built-in functions and generators. Their programs are maps, so this family only lists them.
#include "families/copy/family.h"
#include "families/elementwise/maps.h"

static catalogue_row *add_map(const char *family, const char *operation, int type, int map,
                              int computing)
{
    return add_row(family, operation, type, builtin_signature(map, computing));
}

static void list_function(int function, int type)
{
    const char *name = describe_function(function)->name;
    const int computing = computing_type(function, type);
    if (!computing) return;

    const int map = map_of_function(function, computing);
    catalogue_row *row =
        add_map("map", name, type, map,
                map == MAP_FILL ? function_result_type(function, computing) : computing);
    if (computing != type) row->cast = copy_signature(type, computing);
    if (map == MAP_COMPARE && type == NDCL_U64) add_map("map", name, type, MAP_COMPARE_SIGNS, type);
}

static void list_generator(const char *name, int type, int map)
{
    const int computing = map == MAP_INTEGERS ? drawn_integer_type(type) : generated_type(type);
    catalogue_row *row = add_map("create", name, type, map, computing);
    if (computing != type) row->cast = copy_signature(computing, type);
}

static void list_rows(void)
{
    for (int type = FIRST_TYPE; type <= LAST_TYPE; type++) {
        for (int function = FIRST_FUNCTION; function <= LAST_FUNCTION; function++)
            list_function(function, type);
        add_map("create", "fill", type, MAP_FILL, type);
        add_map("create", "eye", type, MAP_FILL, type);
        if (!is_inexact(type)) list_generator("integers", type, MAP_INTEGERS);
        if (type == NDCL_BOOL) continue;

        add_map("map", "weighted_sum", type, MAP_WEIGHTED_SUM, type);
        add_map("map", "stacked_sum", type, MAP_STACKED_SUM, type);
        list_generator("arange", type, MAP_RAMP);
        if (is_inexact(type)) list_generator("linspace", type, MAP_RAMP);
        if (!is_among(type, FLOATS)) continue;

        list_generator("uniform", type, MAP_UNIFORM);
        list_generator("normal", type, MAP_NORMAL);
    }
}

const program_family elementwise_family = {.name = "elementwise", .list_rows = list_rows};
