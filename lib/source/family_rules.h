// What each family of declared kernels asks of a definition.
#ifndef NDCL_SOURCE_FAMILY_RULES_H
#define NDCL_SOURCE_FAMILY_RULES_H

#include "source/definition.h"

// Checks the parsed declaration, and reads the parts that hold settings.
ndcl_status apply_family_rules(ndcl_kernel *kernel);

#endif
