// How long the first operation of a new process takes, its context excluded.
#pragma once

#include "cli/command.h"

bool names_a_first_call(const char *prefix);

// Measures those that the line names, if any. It forks, so this process must not yet have used
// OpenCL. The user's caches are left alone.
exit_status measure_first_calls(const command_line *line, bool as_json);
