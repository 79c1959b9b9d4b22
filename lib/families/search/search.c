// Defining and running a user's search.
#include "base/sized.h"
#include "families/map_reduce/map_reduce.h"

static ndcl_status call_search(op_call *call, const ndcl_kernel *kernel, int count,
                               const ndcl_array *arguments, ndcl_axes axes,
                               const ndcl_find_options *given)
{
    ndcl_find_options options;
    argument_list list;
    TRY(take_arguments(call, &list, kernel, &search_family, count, arguments));
    TRY(read_sized("options", &options, sizeof options, given));
    return reduce_computed(call, &list, axes, options.keep_axes, options.last);
}

ndcl_status ndcl_call_search(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                             const ndcl_array *arguments, ndcl_axes axes,
                             const ndcl_find_options *options)
{
    op_call call;
    return RUN_CALL(&call, stream, call_search(&call, kernel, count, arguments, axes, options));
}

ndcl_status ndcl_define_search(const ndcl_kernel **kernel, const char *declaration,
                               const char *test, const ndcl_kernel_options *options)
{
    const kernel_texts texts = {
        &search_family, {[PART_DECLARATION] = declaration, [PART_BODY] = test}, NULL};
    return blame(__func__, define_users_kernel(kernel, texts, options));
}
