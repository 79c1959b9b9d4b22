// The public calls that define kernels.
#include "base/sized.h"
#include "base/status.h"
#include "source/registry.h"
#include "source/reserved.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static ndcl_status check_expression(const char *name, const char *text)
{
    TRY(check_pointer(name, text));
    if (text[strspn(text, " \t\r\n")]) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "%s is empty; expected an expression", name);
}

static ndcl_status check_texts(const kernel_texts *texts)
{
    TRY(check_pointer("declaration", texts->part[PART_DECLARATION]));
    if (texts->family == FAMILY_SEARCH) return check_expression("test", texts->part[PART_BODY]);
    TRY(check_pointer("body", texts->part[PART_BODY]));
    if (texts->family != FAMILY_MAP_REDUCE) return NDCL_OK;
    TRY(check_expression("combine", texts->part[PART_COMBINE]));
    return check_expression("identity", texts->part[PART_IDENTITY]);
}

static ndcl_status define(const ndcl_kernel **kernel, kernel_texts texts,
                          const ndcl_kernel_options *given)
{
    ndcl_kernel_options options;
    TRY(check_pointer("kernel", kernel));
    *kernel = NULL;
    TRY(check_texts(&texts));
    TRY(READ_UNRESERVED(&options, given));
    TRY(check_unreserved(&texts));
    texts.part[PART_PREAMBLE] = options.preamble;
    texts.part[PART_CHECKS] = options.check_bounds ? CHECKS_BOUNDS : NULL;
    return define_kernel(&texts, kernel);
}

ndcl_status ndcl_define_map(const ndcl_kernel **kernel, const char *declaration, const char *body,
                            const ndcl_kernel_options *options)
{
    const kernel_texts texts = {
        FAMILY_MAP, {[PART_DECLARATION] = declaration, [PART_BODY] = body}, NULL};
    return blame(__func__, define(kernel, texts, options));
}

ndcl_status ndcl_define_reduction(const ndcl_kernel **kernel, const char *declaration,
                                  const char *body, const char *combine, const char *identity,
                                  const ndcl_kernel_options *options)
{
    const kernel_texts texts = {.family = FAMILY_MAP_REDUCE,
                                .part[PART_DECLARATION] = declaration,
                                .part[PART_BODY] = body,
                                .part[PART_COMBINE] = combine,
                                .part[PART_IDENTITY] = identity};
    return blame(__func__, define(kernel, texts, options));
}

ndcl_status ndcl_define_search(const ndcl_kernel **kernel, const char *declaration,
                               const char *test, const ndcl_kernel_options *options)
{
    const kernel_texts texts = {
        FAMILY_SEARCH, {[PART_DECLARATION] = declaration, [PART_BODY] = test}, NULL};
    return blame(__func__, define(kernel, texts, options));
}

ndcl_status ndcl_define_raw(const ndcl_kernel **kernel, const char *declaration, const char *body,
                            ndcl_shape group, const ndcl_kernel_options *options)
{
    char lengths[NDCL_MAX_RANK * 21 + 1] = "", *end = lengths;
    for (int axis = 0; axis < group.rank && axis < NDCL_MAX_RANK; axis++)
        end += sprintf(end, "%s%" PRId64, axis ? " " : "", group.length[axis]);
    const kernel_texts texts = {
        FAMILY_RAW,
        {[PART_DECLARATION] = declaration, [PART_BODY] = body, [PART_GROUP] = lengths},
        NULL};
    return blame(__func__, define(kernel, texts, options));
}
