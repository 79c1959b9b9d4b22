// The doctor's report: findings under headings, each written as soon as it is known.
#pragma once

#include <stdio.h>

typedef struct {
    FILE *out;
    int problems;
} report;

// A FIX or a DETAIL belongs to the finding before it.
typedef enum { FINE, NOTE, PROBLEM, FIX, DETAIL } finding;

// Writes the version, the system, and the variables that steer ndcl and the drivers.
report start_report(FILE *out);

void add_heading(report *to, const char *heading);

__attribute__((format(PRINTF_STYLE, 3, 4))) void add_line(report *to, finding kind,
                                                          const char *format, ...);

// Writes the verdict, and returns the exit status.
int finish_report(report *to);
