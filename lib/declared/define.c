// What the public calls that define kernels share.
#include "base/sized.h"
#include "base/status.h"
#include "declared/family.h"
#include "declared/parsing/registry.h"
#include "declared/parsing/reserved.h"
#include "runtime/programs/manifest.h"

#include <string.h>

static ndcl_status check_expression(const char *name, const char *text)
{
    TRY(check_pointer(name, text));
    if (text[strspn(text, " \t\r\n")]) return NDCL_OK;
    return FAIL(NDCL_ERROR_ARGUMENT, "%s is empty; expected an expression", name);
}

ndcl_status define_users_kernel(const ndcl_kernel **kernel, kernel_texts texts,
                                const ndcl_kernel_options *options)
{
    ndcl_kernel_options settings;
    TRY(check_pointer("kernel", kernel));
    *kernel = NULL;
    TRY(check_pointer("declaration", texts.part[PART_DECLARATION]));
    for (int part = 0; part < PART_COUNT; part++) {
        const char *name = texts.family->declared->expressions[part];
        if (name) TRY(check_expression(name, texts.part[part]));
    }
    TRY(check_pointer("body", texts.part[PART_BODY]));
    TRY(READ_UNRESERVED(&settings, options));
    TRY(check_unreserved(&texts));
    texts.part[PART_PREAMBLE] = settings.preamble;
    texts.part[PART_CHECKS] = settings.check_bounds ? CHECKS_BOUNDS : NULL;
    return define_kernel(&texts, kernel);
}

ndcl_role ndcl_argument_role(const ndcl_kernel *kernel, int index)
{
    static const ndcl_role roles[] = {[ROLE_SCALAR] = NDCL_ROLE_SCALAR,
                                      [ROLE_IN] = NDCL_ROLE_IN,
                                      [ROLE_OUT] = NDCL_ROLE_OUT,
                                      [ROLE_INOUT] = NDCL_ROLE_INOUT};
    if (!kernel || index < 0 || index >= kernel->declared.argument_count) return NDCL_NO_ROLE;
    return roles[kernel->declared.parameters[index].role];
}

ndcl_status ndcl_add_kernel(ndcl_manifest *manifest, const ndcl_kernel *kernel, const char *types)
{
    TRY(blame(__func__, check_pointer("manifest", manifest)));
    TRY(blame(__func__, check_pointer("kernel", kernel)));
    signature id;
    if (!types) types = "";
    const char *rest = parse_bound_types(kernel, types, ',', &id);
    if (rest && !*rest) return add_to_manifest(manifest, id);
    return FAIL(NDCL_ERROR_TYPE,
                "%s: \"%s\" does not name one type for each of the %d generic ones of %s", __func__,
                types, kernel->declared.generic_count, kernel->declared.name.text);
}
