// The programs that scopes make of chains. They have the kernels of a map, or of a user's
// reduction.
#include "families/map/family.h"
#include "base/status.h"
#include "declared/parsing/registry.h"
#include "families/fused/listing.h"
#include "families/fused/text.h"
#include "families/map_reduce/family.h"

static ndcl_status link_chain(signature *id)
{
    TRY(link_fused_kernel(id->kernel));
    const bool wide = id->wide;
    *id = kernel_signature(id->kernel, (int[MAX_GENERICS]){0});
    id->wide = wide;
    return NDCL_OK;
}

static const user_programs chains = {find_listing, define_listed_kernel, parse_kernel_signature,
                                     .link = link_chain};

static bool computes_in_fp64(signature id)
{
    const chain *all = id.kernel->chain;
    for (int number = 1; number <= all->statement_count; number++) {
        if (needs_fp64(statement_at(all, number)->program)) return true;
    }
    return declares_fp64(id);
}

static ndcl_status check_chain(ndcl_kernel *kernel)
{
    if (kernel->declared.generic_count)
        return refuse_parameter(kernel, 0, "no type may be generic");
    return (reduces(kernel) ? check_reduction : check_map)(kernel);
}

// The operator is that of the last statement. A kernel from a manifest has none until it is linked.
static void complete(signature *id)
{
    if (!id->kernel->chain) return;
    const signature last = last_program(id->kernel->chain);
    id->operation = last.operation;
    id->type = last.type;
}

static void write_types(FILE *out, signature id)
{
    write_reduction_types(out, id);
    if (last_program(id.kernel->chain).family == &search_family) define_number(out, "TESTED", 1);
}

static void write_reducing_kernels(FILE *out, signature id, const device_traits *traits)
{
    write_skeleton_with(out, id, traits, write_types);
}

#define FROM_CHAINS(rules)                                                                         \
    .declared = (rules), .users = &chains, .is_transient = true, .spell = spell_declared,          \
    .list_needed = list_argument_copies, .needs_fp64 = computes_in_fp64,                           \
    .assemble = assemble_chain

static const declared_rules map_rules = {
    .check = check_chain,
    .header_bytes = sizeof(map_header),
    .write_skeleton = write_map_skeleton,
};

const program_family fused_family = {
    .name = "fused",
    .size_kernel = size_map,
    .list_kernels = list_map_kernels,
    FROM_CHAINS(&map_rules),
};

static const declared_rules reduction_rules = {
    .check = check_chain,
    .complete = complete,
    .header_bytes = offsetof(reduce_parameters, axes),
    .reduces = true,
    .write_skeleton = write_reducing_kernels,
};

const program_family fused_reduce_family = {
    .name = "fused-reduce",
    .size_kernel = size_map_reduce,
    .list_kernels = list_map_reduce_kernels,
    FROM_CHAINS(&reduction_rules),
};
