// The step that multiplies by the array in another file.
#pragma once

#include "cli/run/step.h"

exit_status apply_matmul(const step *s, workpiece *work);
