// Launching a user's raw kernel.
#include "base/integers.h"
#include "cl/raw/parameters.h"
#include "declared/binding/arguments.h"
#include "declared/family.h"
#include "families/table.h"

#include <inttypes.h>

// Some drivers count work-items along an axis, or all groups, in 32 bits.
static ndcl_status count_groups(const ndcl_kernel *kernel, const ndcl_shape *grid,
                                int64_t groups[GRID_AXES])
{
    if (grid->rank != kernel->grid_rank)
        return FAIL(NDCL_ERROR_SHAPE, "the grid has rank %" PRId64 ", but the group is %s",
                    grid->rank, format_shape(kernel->grid_rank, kernel->group).text);

    int64_t total = 1;
    for (int axis = 0; axis < GRID_AXES; axis++) {
        const int64_t length = axis < grid->rank ? grid->length[axis] : 1;
        const int64_t side = kernel->group[axis], most = UINT32_MAX / side * side;
        if (length < 0 || length > most)
            return FAIL(NDCL_ERROR_SHAPE, "the grid is %s, but axis %d must be from 0 to %" PRId64,
                        format_shape(grid->rank, grid->length).text, axis, most);
        groups[axis] = divide_up(length, side);
        total = smaller(total * groups[axis], INT64_C(1) + INT32_MAX);
    }
    if (total <= INT32_MAX) return NDCL_OK;
    return FAIL(NDCL_ERROR_SHAPE, "the grid is %s, which makes more than %d groups",
                format_shape(grid->rank, grid->length).text, INT32_MAX);
}

static ndcl_status call_raw(op_call *call, const ndcl_kernel *kernel, int count,
                            const ndcl_array *arguments, const ndcl_shape *grid)
{
    int64_t groups[GRID_AXES];
    argument_list list;
    TRY(take_arguments(call, &list, kernel, &raw_family, count, arguments));
    TRY(count_groups(kernel, grid, groups));
    TRY(bind_arguments(call, &list));

    launch_plan plan;
    begin_plan(&plan, list.program, whole_reach(&list) > NARROW_LIMIT, traits_of(call->stream));
    plan.arguments = list.block;
    plan.groups = groups[1] && groups[2] ? groups[0] : 0;
    plan.outer_groups[0] = groups[1];
    plan.outer_groups[1] = groups[2];
    for (int axis = 0; axis < GRID_AXES; axis++)
        PARAMETERS(raw_parameters, &plan)->length[axis] =
            axis < grid->rank ? grid->length[axis] : 1;
    TRY(add_step(call, &plan, list_buffers(&list)));
    return deliver_outputs(call, &list);
}

ndcl_status ndcl_call_raw(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                          const ndcl_array *arguments, ndcl_shape grid)
{
    op_call call;
    return RUN_CALL(&call, stream, call_raw(&call, kernel, count, arguments, &grid));
}

ndcl_status ndcl_define_raw(const ndcl_kernel **kernel, const char *declaration, const char *body,
                            ndcl_shape group, const ndcl_kernel_options *options)
{
    char lengths[NDCL_MAX_RANK * 21 + 1] = "", *end = lengths;
    for (int axis = 0; axis < group.rank && axis < NDCL_MAX_RANK; axis++)
        end += sprintf(end, "%s%" PRId64, axis ? " " : "", group.length[axis]);
    const kernel_texts texts = {
        &raw_family,
        {[PART_DECLARATION] = declaration, [PART_BODY] = body, [PART_GROUP] = lengths},
        NULL};
    return blame(__func__, define_users_kernel(kernel, texts, options));
}
