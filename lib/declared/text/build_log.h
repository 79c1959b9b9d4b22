// Finding the user's own line in a compiler's log.
#pragma once

#include "declared/parsing/definition.h"

// The latest message holds the log of a failed build of `program`. If its first error lies in the
// kernel's own texts, puts that line before it.
void quote_failed_line(signature id, const char *program);
