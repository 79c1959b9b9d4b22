// The programs that a command is asked about.
#pragma once

#include "cli/command.h"

#include <ndcl_cache.h>

// The values of --types, --ops and --manifest, or null.
typedef struct {
    const char *types, *operations, *file;
} selection;

// Adds those programs and the signatures among the operands, or else every built-in one.
exit_status select_programs(const selection *wanted, const command_line *line,
                            ndcl_manifest *manifest);
