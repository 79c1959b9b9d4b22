// The users' kernels that this process has defined, and their form in a manifest.
#pragma once

#include "declared/parsing/definition.h"

// Copies the texts. Those that differ only in the spaces that end their lines give one kernel.
ndcl_status define_kernel(const kernel_texts *texts, const ndcl_kernel **kernel);

// The same for a kernel that stays out of the registry, and that the caller destroys.
ndcl_status create_kernel(const kernel_texts *texts, ndcl_kernel **created);
void destroy_kernel(ndcl_kernel *kernel);

// The one in the registry that has the same texts, or null.
const ndcl_kernel *find_twin(const ndcl_kernel *kernel);

// Defines the kernel whose listing stands under the signature `name` in a manifest.
ndcl_status define_listed_kernel(const program_family *family, const char *name,
                                 const char *listing);

// The inverse of name_signature, for a kernel that has been defined.
bool parse_kernel_signature(const program_family *family, const char *name, signature *id);

// Reads the kernel's generic types from a list such as "f32,i64". Returns what follows them, or
// null if there are too few.
const char *parse_bound_types(const ndcl_kernel *kernel, const char *list, char separator,
                              signature *id);
