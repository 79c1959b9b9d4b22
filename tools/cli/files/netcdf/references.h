// How variables are named, and how they name each other in the CF conventions.
#pragma once

#include "cli/files/netcdf/variable.h"

// Distinct variables, in the order of their arrival. Free `items`.
typedef struct {
    variable_id *items;
    size_t count;
} variable_list;

bool list_holds(const variable_list *list, variable_id id);
int list_add(variable_list *list, variable_id id);

// A path is absolute or starts at `group`. A bare name is also sought in the groups around it.
bool find_variable(int group, const char *path, variable_id *found);

// The variable that has a dimension's name and gives its coordinates.
bool find_coordinate(int group, int dimension, variable_id *found);

// Whether this attribute is a list of variables that say where the data lies, such as "bounds".
bool is_reference(const char *attribute);

// One word of such a list. It may name a variable, or be a key such as "area:".
typedef struct {
    char word[1024];
    bool is_found;
    variable_id id;
} reference;

// Reads the next word from `*cursor`, which points into an attribute of a variable in `group`.
bool next_reference(int group, const char *attribute, const char **cursor, reference *next);

// The one variable that an attribute such as "bounds" names.
bool find_named(variable_id owner, const char *attribute, variable_id *found);

// Adds the variables that the attributes of `owner` name.
int list_references(variable_id owner, variable_list *list);

// Lists those of a group and of the groups in it.
int list_variables(int group, variable_list *list);

// Lists the numeric variables of all groups that are not there to describe another.
int list_data_variables(int root, variable_list *list);
