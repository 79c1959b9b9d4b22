// The step that computes an expression of the user's.
#ifndef NDCL_CLI_RUN_STEPS_MAP_STEP_H
#define NDCL_CLI_RUN_STEPS_MAP_STEP_H

#include "cli/run/step.h"

exit_status apply_map(const step *s, workpiece *work);

#endif
