// The public calls that define kernels.
#include "base/sized.h"
#include "base/status.h"
#include "source/registry.h"

static ndcl_status define(const ndcl_kernel **kernel, kernel_texts texts,
                          const ndcl_kernel_options *given)
{
    ndcl_kernel_options options;
    TRY(check_pointer("kernel", kernel));
    *kernel = NULL;
    TRY(check_pointer("declaration", texts.part[PART_DECLARATION]));
    TRY(check_pointer("body", texts.part[PART_BODY]));
    TRY(read_sized("options", &options, sizeof options, given));
    texts.part[PART_PREAMBLE] = options.preamble;
    return define_kernel(&texts, kernel);
}

ndcl_status ndcl_define_map(const ndcl_kernel **kernel, const char *declaration, const char *body,
                            const ndcl_kernel_options *options)
{
    const kernel_texts texts = {
        FAMILY_MAP, {[PART_DECLARATION] = declaration, [PART_BODY] = body}, NULL};
    return blame(__func__, define(kernel, texts, options));
}
