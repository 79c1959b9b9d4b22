// Finding the user's own line in a compiler's log.
#ifndef NDCL_DECLARED_TEXT_BUILD_LOG_H
#define NDCL_DECLARED_TEXT_BUILD_LOG_H

#include "declared/parsing/definition.h"

// The latest message holds the log of a failed build of `program`. If its first error lies in the
// kernel's own texts, puts that line before it.
void quote_failed_line(signature id, const char *program);

#endif
