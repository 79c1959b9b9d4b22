#include "families/sets/plan.h"

#include "base/integers.h"
#include "families/sort/order.h"
#include "view/array.h"

#include <string.h>

enum {
    // A tree costs a launch, and a pass over the table.
    MIN_TREE_VALUES = 1024,
    MAX_TREE_KEYS_PER_VALUE = 16,
    // A group that has this many rounds of values has repaid its copy of the tree's top,
    MAX_ROUNDS = 16,
    // but it has fewer if the device would have fewer groups than this for each compute unit.
    GROUPS_PER_UNIT = 16,
    // A search takes a CPU about as long as moving so many bytes.
    SEARCH_BYTES = 64,
};

// For a kernel that loops with FOR_EACH. Returns the share.
static int64_t deal_indices(launch_plan *plan, int kernel, int64_t count,
                            const device_traits *traits)
{
    plan->kernel = kernel;
    if (count == 0) return 0;
    if (traits->shape == SHAPE_CPU) return share_jobs(plan, count, plan->program.width, traits);
    const kernel_sizes sizes = size_kernel(plan->program, kernel, traits);
    plan->groups = divide_up(count, (int64_t)sizes.group * sizes.depth);
    return sizes.depth;
}

void plan_unique(launch_plan *plan, int kernel, int64_t count, const unique_parameters *common,
                 int type, const device_traits *traits)
{
    begin_plan(plan, sets_signature(SETS_UNIQUE, type), common->length > NARROW_LIMIT, traits);
    unique_parameters *p = PARAMETERS(unique_parameters, plan);
    *p = *common;
    p->count = count;
    p->share = deal_indices(plan, kernel, count, traits);
    plan->strategy = "heads";
}

static bool repays_tree(int64_t values, int64_t length)
{
    return values >= larger(MIN_TREE_VALUES, length / MAX_TREE_KEYS_PER_VALUE) &&
           length <= NARROW_LIMIT;
}

static void shape_tree(search_parameters *p, int near_room)
{
    int64_t span = 1; // The keys under a node of the level in hand, and one more.
    while (span <= p->length)
        span *= CHILDREN;
    for (; span > 1; span /= CHILDREN) {
        p->start[p->levels++] = (uint32_t)p->nodes;
        p->nodes += (int32_t)(p->length / span + 1);
        if (p->nodes > near_room) continue;
        p->near_levels = p->levels;
        p->near_nodes = p->nodes;
    }
}

static void deal_values(launch_plan *plan, kernel_sizes sizes, const device_traits *traits)
{
    search_parameters *p = PARAMETERS(search_parameters, plan);
    if (traits->shape == SHAPE_CPU) {
        p->share = share_jobs(plan, p->all.count, SEARCH_BYTES, traits);
        return;
    }
    const int64_t per_round = (int64_t)sizes.group * sizes.depth;
    const int64_t rounds = p->all.count / (per_round * traits->compute_units * GROUPS_PER_UNIT);
    p->share = per_round * clamp(rounds, 1, MAX_ROUNDS);
    plan->groups = divide_up(p->all.count, p->share);
}

void plan_search(search_plan *plan, search_request request, const ndcl_array *result,
                 const ndcl_array *values, const ndcl_array *table, const device_traits *traits)
{
    layout all;
    lay_out_move(&all, result, values);
    const int64_t length = table->shape[0], stride = length > 1 ? table->strides[0] : 0;
    const bool wide =
        needs_wide_indices(&all) || length * larger(magnitude(stride), 1) > NARROW_LIMIT;
    launch_plan *search = &plan->search;
    begin_plan(search, sets_signature(request.operation, table->type), wide, traits);
    search->kernel = SETS_SEARCH;
    plan->tree_bytes = plan->tree.groups = 0;
    if (all.count == 0) return;

    search_parameters *p = PARAMETERS(search_parameters, search);
    p->order = describe_order(table->type, ASCENDING);
    p->table_offset = table->offset;
    p->table_stride = stride;
    p->length = length;
    p->right = request.right;
    if (values->type != table->type) p->beyond = values->type == NDCL_U64 ? 1 : -1;
    memcpy(p->offset, all.offset, sizeof p->offset);
    p->all = walk_layout(&(axis_store){p->axes, 0}, &all);

    const kernel_sizes sizes = size_kernel(search->program, SETS_SEARCH, traits);
    if (repays_tree(all.count, length)) shape_tree(p, sizes.volume);
    search->strategy = p->levels ? "tree" : "bisection";
    deal_values(search, sizes, traits);
    if (!p->levels) return;

    const int64_t keys = (int64_t)p->nodes * NODE_KEYS;
    plan->tree = *search;
    PARAMETERS(search_parameters, &plan->tree)->share =
        deal_indices(&plan->tree, SETS_MAKE_TREE, keys, traits);
    plan->tree_bytes = keys * element_width(table);
}
