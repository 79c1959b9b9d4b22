// Each name on the command line selects the workloads whose names begin with it.
#pragma once

#include "cli/command.h"

#include <string.h>

static inline bool has_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static inline bool is_named(const char *name, const command_line *line)
{
    for (int i = 0; i < line->count; i++)
        if (has_prefix(name, line->operands[i])) return true;
    return false;
}
