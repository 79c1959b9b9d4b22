// The step that computes an expression of the user's.
#pragma once

#include "cli/run/step.h"

exit_status apply_map(const step *s, workpiece *work);
