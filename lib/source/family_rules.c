#include "source/family_rules.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

// No device comes near this, and a product of three cannot overflow.
enum { LONGEST_GROUP_SIDE = 1 << 20 };

static ndcl_status refuse(const ndcl_kernel *kernel, int n, const char *rule)
{
    set_message("%s", rule);
    return blame_declaration(kernel->texts.part[PART_DECLARATION],
                             kernel->declared.parameters[n].position);
}

static const char *text_of(const ndcl_kernel *kernel, kernel_part part)
{
    return kernel->texts.part[part] ? kernel->texts.part[part] : "";
}

static ndcl_status check_map(const ndcl_kernel *kernel)
{
    bool writes = false, maps_an_array = false;
    for (int n = 0; n < kernel->declared.count; n++) {
        const parameter *declared = &kernel->declared.parameters[n];
        writes |= is_written(declared);
        maps_an_array |= is_array(declared) && declared->is_mapped;
    }
    if (!writes) return refuse(kernel, 0, "a map needs an out or inout parameter");
    if (maps_an_array) return NDCL_OK;
    return refuse(kernel, 0, "a map needs an array to run over, declared without [:] or with ...");
}

static ndcl_status check_reduction(const ndcl_kernel *kernel)
{
    const parameter *all = kernel->declared.parameters;
    const bool searches = kernel->texts.family == FAMILY_SEARCH;
    if (all[0].role != ROLE_OUT || !is_plain(&all[0]) || (searches && all[0].type != NDCL_I64))
        return refuse(kernel, 0,
                      searches ? "a search begins with its result, as in \"out i64 first\""
                               : "a reduction begins with its result, as in \"out T total\"");

    bool maps_an_array = false;
    for (int n = 1; n < kernel->declared.count; n++) {
        if (is_written(&all[n])) return refuse(kernel, n, "only the first parameter is written");
        maps_an_array |= is_array(&all[n]) && all[n].is_mapped;
    }
    if (maps_an_array) return NDCL_OK;
    return refuse(kernel, 0, "it needs an input to run over, declared without [:] or with ...");
}

static ndcl_status read_group(ndcl_kernel *kernel)
{
    const char *text = text_of(kernel, PART_GROUP), *rest = text;
    bool is_sound = *text;
    for (int axis = 0; axis < GRID_AXES; axis++) {
        char *end = NULL;
        kernel->grid_rank += *rest != '\0';
        kernel->group[axis] = *rest ? strtoll(rest, &end, 10) : 1;
        is_sound &= kernel->group[axis] >= 1 && kernel->group[axis] <= LONGEST_GROUP_SIDE;
        if (end) rest = end;
    }
    if (is_sound && !*rest) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE, "the group is \"%s\"; expected 1 to %d lengths from 1 to %d",
                text, GRID_AXES, LONGEST_GROUP_SIDE);
}

static ndcl_status check_raw(const ndcl_kernel *kernel)
{
    bool writes = false;
    for (int n = 0; n < kernel->declared.count; n++) {
        if (kernel->declared.parameters[n].is_mapped)
            return refuse(kernel, n,
                          "a raw kernel takes only whole arrays, as in \"in T a[:]\", and "
                          "scalars, as in \"T alpha\"");
        writes |= is_written(&kernel->declared.parameters[n]);
    }
    return writes ? NDCL_OK : refuse(kernel, 0, "a raw kernel needs an out or inout parameter");
}

ndcl_status apply_family_rules(ndcl_kernel *kernel)
{
    kernel->checks_bounds = strcmp(text_of(kernel, PART_CHECKS), CHECKS_BOUNDS) == 0;
    if (reduces(kernel)) return check_reduction(kernel);
    if (kernel->texts.family != FAMILY_RAW) return check_map(kernel);
    TRY(check_raw(kernel));
    return read_group(kernel);
}
