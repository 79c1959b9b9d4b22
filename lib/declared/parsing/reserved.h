// The names that OpenCL C lets no variable have.
#pragma once

#include "declared/parsing/definition.h"

// Refuses a declaration that gives such a name to something that the body sees. It is no part of
// parsing, since a manifest may list such a kernel and must still open.
ndcl_status check_unreserved(const kernel_texts *texts);
