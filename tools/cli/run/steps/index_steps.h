// The steps that choose elements by their indices, and the one that lists indices.
#ifndef NDCL_CLI_RUN_STEPS_INDEX_STEPS_H
#define NDCL_CLI_RUN_STEPS_INDEX_STEPS_H

#include "cli/run/step.h"

exit_status apply_roll(const step *s, workpiece *work);
exit_status apply_take(const step *s, workpiece *work);
exit_status apply_mask(const step *s, workpiece *work);
exit_status apply_argwhere(const step *s, workpiece *work);

#endif
