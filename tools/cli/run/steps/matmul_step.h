// The step that multiplies by the array in another file.
#ifndef NDCL_CLI_RUN_STEPS_MATMUL_STEP_H
#define NDCL_CLI_RUN_STEPS_MATMUL_STEP_H

#include "cli/run/step.h"

exit_status apply_matmul(const step *s, workpiece *work);

#endif
