// The files that a user's text includes. The compiler reads them, where the cache cannot see.
#pragma once

#include "declared/parsing/definition.h"

#include <stdio.h>

// Writes a comment with the digest of each file that the kernel may include, so that a program's
// text changes when they do. Where macros compute the name of a file, the comment is one that no
// other process writes.
ndcl_status write_include_digests(FILE *out, const ndcl_kernel *kernel);
