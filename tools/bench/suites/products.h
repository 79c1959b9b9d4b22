// Matrix products, which are measured in operations a second and not against a copy.
#pragma once

#include "cli/command.h"

bool names_a_product(const char *prefix);

// Measures those that the line names, if any.
exit_status measure_products(const command_line *line, bool as_json);
