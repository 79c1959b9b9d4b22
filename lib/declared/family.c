#include "declared/family.h"

#include "base/types.h"
#include "declared/parsing/registry.h"
#include "declared/text/build_log.h"
#include "families/copy/family.h"

signature_name spell_declared(signature id)
{
    signature_name name = name_kernel(id.kernel);
    for (int generic = 0; generic < id.kernel->declared.generic_count; generic++)
        append_word(&name, describe_type(id.bound[generic])->name);
    return name;
}

void list_argument_copies(signature id, signature_list *needed)
{
    for (int n = 0; n < id.kernel->declared.count; n++) {
        if (!is_array(&id.kernel->declared.parameters[n])) continue;
        const int type = parameter_type(id, n);
        if (type == TYPE_BLOCK) {
            // Blocks are copied as the elements that they hold.
            need_copies(needed, id.bound[0]);
            continue;
        }
        need(needed, copy_signature(type, launched_type(id, n)));
        need(needed, copy_signature(launched_type(id, n), type));
    }
}

bool declares_fp64(signature id)
{
    for (int n = 0; n < id.kernel->declared.count; n++) {
        if (describe_type(parameter_type(id, n))->needs_fp64) return true;
    }
    return false;
}

const char *find_listing(signature id)
{
    return id.kernel->listing;
}

const user_programs users_kernels = {find_listing, define_listed_kernel, parse_kernel_signature,
                                     .explain_failure = quote_failed_line};
