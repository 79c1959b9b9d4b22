// Measures the workloads of bench/algorithms, and their variants.
#pragma once

#include "cli/command.h"

bool names_an_algorithm(const char *prefix);

// Measures those that the line names, if any. One that fails does not stop the others.
exit_status measure_algorithms(const command_line *line, bool as_json);
