#include "cli/files/netcdf/references.h"

#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

// "edges" is Ferret's forerunner of "bounds".
static const char *const reference_attributes[] = {
    "coordinates",   "bounds",        "climatology", "grid_mapping",
    "cell_measures", "formula_terms", "edges",
};

bool list_holds(const variable_list *list, variable_id id)
{
    for (size_t i = 0; i < list->count; i++)
        if (is_same_variable(list->items[i], id)) return true;
    return false;
}

int list_add(variable_list *list, variable_id id)
{
    if (list_holds(list, id)) return NC_NOERR;
    variable_id *items = realloc(list->items, (list->count + 1) * sizeof *items);
    if (!items) return NC_ENOMEM;
    list->items = items;
    items[list->count++] = id;
    return NC_NOERR;
}

static bool follow_path(int group, const char *path, variable_id *found)
{
    while (*path == '/' && parent_of(group) >= 0)
        group = parent_of(group);
    for (const char *slash; (slash = strchr(path, '/')); path = slash + 1) {
        char name[NC_MAX_NAME + 1];
        snprintf(name, sizeof name, "%.*s", (int)(slash - path), path);
        if (!strcmp(name, ".."))
            group = parent_of(group);
        else if (*name && strcmp(name, ".") != 0 && nc_inq_grp_ncid(group, name, &group))
            return false;
    }
    found->group = group;
    return group >= 0 && !nc_inq_varid(group, path, &found->id);
}

bool find_variable(int group, const char *path, variable_id *found)
{
    if (strchr(path, '/')) return follow_path(group, path, found);
    for (; group >= 0; group = parent_of(group))
        if (follow_path(group, path, found)) return true;
    return false;
}

bool find_coordinate(int group, int dimension, variable_id *found)
{
    char name[NC_MAX_NAME + 1];
    variable v;
    if (nc_inq_dimname(group, dimension, name) || !find_variable(group, name, found) ||
        describe_variable(*found, &v))
        return false;
    // Labels in a classic file have a second dimension, for their characters.
    return v.shape.rank && v.shape.rank <= 1 + (v.type == NC_CHAR) && v.dimensions[0] == dimension;
}

bool is_reference(const char *attribute)
{
    for (size_t i = 0; i < COUNT_OF(reference_attributes); i++)
        if (!strcmp(attribute, reference_attributes[i])) return true;
    return false;
}

bool next_reference(int group, const char *attribute, const char **cursor, reference *next)
{
    const char *word = *cursor + strspn(*cursor, SPACE);
    const int length = (int)strcspn(word, SPACE);
    if (!length) return false;
    *cursor = word + length;
    snprintf(next->word, sizeof next->word, "%.*s", length, word);

    // Only in "crs: x y" is the key a variable.
    const bool is_key = word[length - 1] == ':';
    char path[sizeof next->word];
    snprintf(path, sizeof path, "%.*s", length - is_key, word);
    next->is_found =
        (!is_key || !strcmp(attribute, "grid_mapping")) && find_variable(group, path, &next->id);
    return true;
}

bool find_named(variable_id owner, const char *attribute, variable_id *found)
{
    char *name = read_text(owner.group, owner.id, attribute);
    const bool is_found = name && find_variable(owner.group, name, found);
    free(name);
    return is_found;
}

int list_references(variable_id owner, variable_list *list)
{
    int status = NC_NOERR;
    for (size_t i = 0; i < COUNT_OF(reference_attributes); i++) {
        const char *attribute = reference_attributes[i];
        char *text = read_text(owner.group, owner.id, attribute);
        const char *cursor = text;
        reference next;
        while (text && !status && next_reference(owner.group, attribute, &cursor, &next))
            if (next.is_found) status = list_add(list, next.id);
        free(text);
    }
    return status;
}

static int sort_variable(variable_id id, variable_list *numeric, variable_list *describing)
{
    variable v;
    variable_id coordinate;
    const int status = describe_variable(id, &v);
    if (status == NC_EMAXDIMS) return list_add(numeric, id);
    if (status) return status;
    if (v.shape.rank && find_coordinate(v.group, v.dimensions[0], &coordinate))
        NC_TRY(list_add(describing, coordinate));
    NC_TRY(list_references(id, describing));
    // xarray notes here the coordinates that no variable uses.
    NC_TRY(list_references((variable_id){id.group, NC_GLOBAL}, describing));
    return type_from_netcdf(v.type) ? list_add(numeric, id) : NC_NOERR;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the groups.
int list_variables(int group, variable_list *list)
{
    int count;
    NC_TRY(nc_inq_nvars(group, &count));
    for (int id = 0; id < count; id++)
        NC_TRY(list_add(list, (variable_id){group, id}));

    NC_TRY(nc_inq_grps(group, &count, NULL));
    int *children = calloc((size_t)count + 1, sizeof *children);
    int status = children ? nc_inq_grps(group, NULL, children) : NC_ENOMEM;
    for (int i = 0; !status && i < count; i++)
        status = list_variables(children[i], list);
    free(children);
    return status;
}

int list_data_variables(int root, variable_list *list)
{
    variable_list all = {0}, numeric = {0}, describing = {0};
    int status = list_variables(root, &all);
    for (size_t i = 0; !status && i < all.count; i++)
        status = sort_variable(all.items[i], &numeric, &describing);
    for (size_t i = 0; !status && i < numeric.count; i++)
        if (!list_holds(&describing, numeric.items[i])) status = list_add(list, numeric.items[i]);
    free(all.items);
    free(numeric.items);
    free(describing.items);
    return status;
}
