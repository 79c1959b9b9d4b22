// The steps that put elements in order.
#ifndef NDCL_CLI_RUN_STEPS_ORDER_STEPS_H
#define NDCL_CLI_RUN_STEPS_ORDER_STEPS_H

#include "cli/run/step.h"

exit_status apply_sort(const step *s, workpiece *work);
exit_status apply_argsort(const step *s, workpiece *work);
exit_status apply_top(const step *s, workpiece *work);
exit_status apply_unique(const step *s, workpiece *work);

#endif
