// A report of the doctor's, kept in memory.
#pragma once

#include "cli/doctor/report.h"

#include <stdbool.h>

// There is one at a time.
report *new_findings(void);

bool was_found(const char *words);

// The report has this many problems, and holds `words`.
void expect_findings(int problems, const char *words);
