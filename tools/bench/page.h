// The page of `ndcl bench --report`: one HTML file that needs no other.
#pragma once

#include "cli/command.h"

// Each suite notes its figures, whether or not there will be a page. `share` is NAN if the figure
// has none, and `ms` is NAN if the workload failed.
void note_figure(const char *name, double ms, double share);

// Runs the doctor's checks of the kernels, and writes the page. `outcome` is the benchmark's.
exit_status write_page(FILE *out, ndcl_open_options options, exit_status outcome);
