// For a family whose programs are made from a declaration and a body.
#pragma once

#include "declared/text/user_text.h"

signature_name spell_declared(signature id);
void list_argument_copies(signature id, signature_list *needed);
bool declares_fp64(signature id);
const char *find_listing(signature id);
extern const user_programs users_kernels;

// The members of such a family's descriptor that follow from its rules.
#define FROM_DECLARATIONS(rules)                                                                   \
    .declared = (rules), .users = &users_kernels, .spell = spell_declared,                         \
    .list_needed = list_argument_copies, .needs_fp64 = declares_fp64, .assemble = assemble_kernel

// The whole of a public call that defines a kernel. A failure leaves `*kernel` null.
ndcl_status define_users_kernel(const ndcl_kernel **kernel, kernel_texts texts,
                                const ndcl_kernel_options *options);
