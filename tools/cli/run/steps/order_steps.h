// The steps that put elements in order.
#pragma once

#include "cli/run/step.h"

exit_status apply_sort(const step *s, workpiece *work);
exit_status apply_argsort(const step *s, workpiece *work);
exit_status apply_top(const step *s, workpiece *work);
exit_status apply_unique(const step *s, workpiece *work);
