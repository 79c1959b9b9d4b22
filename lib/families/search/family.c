// Users' searches: a user's reduction that looks for a value that is true.
#include "families/map_reduce/family.h"

static void write_search(FILE *out, signature id, const device_traits *traits)
{
    (void)traits;
    fputs("ndcl_inline bool ndcl_compute(ndcl_values *ndcl_in)\n{\n", out);
    write_names(out, id.kernel, 1);
    write_return(out, id, PART_BODY);
}

static void write_types(FILE *out, signature id)
{
    write_reduction_types(out, id);
    define_number(out, "TESTED", 1);
}

static void write_skeleton(FILE *out, signature id, const device_traits *traits)
{
    write_skeleton_with(out, id, traits, write_types);
}

static ndcl_status check(ndcl_kernel *kernel)
{
    const parameter *result = &kernel->declared.parameters[0];
    if (result->role == ROLE_OUT && is_plain(result) && result->type == NDCL_I64)
        return check_reduced_inputs(kernel);
    return refuse_parameter(kernel, 0, "a search begins with its result, as in \"out i64 first\"");
}

static void complete(signature *id)
{
    id->operation = OPERATOR_FIND;
    id->type = NDCL_BOOL;
}

static const declared_rules rules = {
    .caller = "ndcl_call_search",
    .check = check,
    .complete = complete,
    .expressions[PART_BODY] = "test",
    .header_bytes = offsetof(reduce_parameters, axes),
    .reduces = true,
    .hides_result = true,
    .write_skeleton = write_skeleton,
    .write_functions = write_search,
};

const program_family search_family = {
    .name = "search",
    .size_kernel = size_map_reduce,
    .list_kernels = list_map_reduce_kernels,
    FROM_DECLARATIONS(&rules),
};
