// A report of the doctor's, kept in memory.
#ifndef NDCL_TESTS_FINDINGS_H
#define NDCL_TESTS_FINDINGS_H

#include "cli/doctor/report.h"

#include <stdbool.h>

// There is one at a time.
report *new_findings(void);

bool was_found(const char *words);

// The report has this many problems, and holds `words`.
void expect_findings(int problems, const char *words);

#endif
