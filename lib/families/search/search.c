// Defining and running a user's search.
#include "base/sized.h"
#include "families/map_reduce/map_reduce.h"

static ndcl_status run_search(op_call *call, argument_list *list, const void *context)
{
    const given_settings *given = context;
    ndcl_find_options options;
    TRY(read_sized("options", &options, sizeof options, given->options));
    return reduce_computed(call, list, given->axes, options.keep_axes, options.last);
}

ndcl_status ndcl_call_search(ndcl_stream *stream, const ndcl_kernel *kernel, int count,
                             const ndcl_array *arguments, ndcl_axes axes,
                             const ndcl_find_options *options)
{
    const given_settings given = {axes, options};
    return call_kernel(stream, kernel, count, arguments,
                       (kernel_call){&search_family, run_search, &given});
}

ndcl_status ndcl_define_search(const ndcl_kernel **kernel, const char *declaration,
                               const char *test, const ndcl_kernel_options *options)
{
    const kernel_texts texts = {
        &search_family, {[PART_DECLARATION] = declaration, [PART_BODY] = test}, NULL};
    TRY(blame(__func__, begin_definition(kernel, declaration)));
    TRY(blame(__func__, check_expression("test", test)));
    return blame(__func__, define_users_kernel(kernel, texts, options));
}
