// Whether compiled programs can be kept.
#pragma once

#include "cli/doctor/report.h"

#include <ndcl.h>

void examine_our_cache(report *to, const ndcl_open_options *options);

// Without its own, PoCL shows no device or cannot compile. `severity` says how much that matters.
void examine_pocl_cache(report *to, finding severity);
