// The steps that combine elements along axes: reductions, searches and scans.
#pragma once

#include "cli/run/step.h"

exit_status apply_reduction(const step *s, workpiece *work);
exit_status apply_scan(const step *s, workpiece *work);
exit_status apply_find_first(const step *s, workpiece *work);
exit_status apply_find_last(const step *s, workpiece *work);
