// The steps that choose elements by their indices, and the one that lists indices.
#pragma once

#include "cli/run/step.h"

exit_status apply_roll(const step *s, workpiece *work);
exit_status apply_take(const step *s, workpiece *work);
exit_status apply_mask(const step *s, workpiece *work);
exit_status apply_argwhere(const step *s, workpiece *work);
