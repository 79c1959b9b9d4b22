// The calls that return their result. The scope keeps any failure, so they need not report it.
#include "call/call.h"

#include <ndcl_scope.h>
#include <string.h>

// Anywhere else, nothing would own the result or keep the failure.
static bool is_scope(const ndcl_stream *scope, const char *function)
{
    if (find_object(HANDLE_SCOPE, scope)) return true;
    (void)conclude(scope, function, explain_stale(HANDLE_SCOPE, "scope", scope));
    return false;
}

static ndcl_status take_over(op_call *call, const ndcl_array *owner)
{
    buffer *owned;
    TRY(borrow_buffer("owner", owner, &owned));
    release_buffer(owned);
    if (owner->flags & NDCL_FLAG_OWNER) return scopes.adopt(call->scope, owner->payload.handle);
    return FAIL(NDCL_ERROR_ARGUMENT, "this is a view; give the array that it was made from");
}

// A scope that has failed takes it too, or the caller would lose track of it.
ndcl_array ndcl_adopted(ndcl_stream *scope, ndcl_array owner)
{
    if (!is_scope(scope, __func__)) return owner;
    op_call call;
    (void)begin_call(&call, scope);
    (void)end_call(&call, __func__, take_over(&call, &owner));
    return owner;
}

ndcl_array ndcl_applied(ndcl_stream *scope, ndcl_function function, int count,
                        const ndcl_array *inputs)
{
    ndcl_array result = {0};
    if (is_scope(scope, __func__))
        ndcl_apply(scope, ndcl_new(&result), function, count, inputs, NULL);
    return result;
}

ndcl_array ndcl_add(ndcl_stream *scope, ndcl_array x, ndcl_array y)
{
    return ndcl_applied(scope, NDCL_ADD, NDCL_ARGS(x, y));
}

ndcl_array ndcl_subtract(ndcl_stream *scope, ndcl_array x, ndcl_array y)
{
    return ndcl_applied(scope, NDCL_SUBTRACT, NDCL_ARGS(x, y));
}

ndcl_array ndcl_multiply(ndcl_stream *scope, ndcl_array x, ndcl_array y)
{
    return ndcl_applied(scope, NDCL_MULTIPLY, NDCL_ARGS(x, y));
}

ndcl_array ndcl_divide(ndcl_stream *scope, ndcl_array x, ndcl_array y)
{
    return ndcl_applied(scope, NDCL_DIVIDE, NDCL_ARGS(x, y));
}

ndcl_array ndcl_reduced(ndcl_stream *scope, ndcl_reduction reduction, ndcl_array source,
                        ndcl_axes axes, const ndcl_reduce_options *options)
{
    ndcl_array result = {0};
    if (is_scope(scope, __func__))
        ndcl_reduce(scope, ndcl_new(&result), reduction, source, axes, options);
    return result;
}

ndcl_array ndcl_copied(ndcl_stream *scope, ndcl_array source, ndcl_type type)
{
    ndcl_array result = {0};
    if (is_scope(scope, __func__)) ndcl_copy(scope, ndcl_new_as(&result, type), source);
    return result;
}

ndcl_array ndcl_uploaded(ndcl_stream *scope, ndcl_array host)
{
    ndcl_array result = {0};
    if (is_scope(scope, __func__)) ndcl_upload(scope, ndcl_new(&result), host);
    return result;
}

static ndcl_status check_others(int count, const ndcl_array *arguments)
{
    if (count < 0 || count >= NDCL_MAX_PARAMETERS)
        return FAIL(NDCL_ERROR_ARGUMENT, "count is %d, but a kernel has 0 to %d beside its result",
                    count, NDCL_MAX_PARAMETERS - 1);
    return count ? check_pointer("arguments", arguments) : NDCL_OK;
}

ndcl_array ndcl_called(ndcl_stream *scope, const ndcl_kernel *kernel, int count,
                       const ndcl_array *arguments)
{
    ndcl_array result = {0}, all[NDCL_MAX_PARAMETERS];
    if (!is_scope(scope, __func__) || conclude(scope, __func__, check_others(count, arguments)))
        return result;
    all[0] = ndcl_new(&result);
    if (count) memcpy(all + 1, arguments, (size_t)count * sizeof *arguments);
    ndcl_call(scope, kernel, count + 1, all);
    return result;
}
