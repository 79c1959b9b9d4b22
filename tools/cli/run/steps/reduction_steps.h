// The steps that combine elements along axes: reductions, searches and scans.
#ifndef NDCL_CLI_RUN_STEPS_REDUCTION_STEPS_H
#define NDCL_CLI_RUN_STEPS_REDUCTION_STEPS_H

#include "cli/run/step.h"

exit_status apply_reduction(const step *s, workpiece *work);
exit_status apply_scan(const step *s, workpiece *work);
exit_status apply_find_first(const step *s, workpiece *work);
exit_status apply_find_last(const step *s, workpiece *work);

#endif
