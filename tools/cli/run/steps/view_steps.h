// The steps that rearrange an array.
#pragma once

#include "cli/run/step.h"

exit_status apply_slice(const step *s, workpiece *work);
exit_status apply_permute(const step *s, workpiece *work);
exit_status apply_transpose(const step *s, workpiece *work);
exit_status apply_reshape(const step *s, workpiece *work);
exit_status apply_flip(const step *s, workpiece *work);
exit_status apply_reverse(const step *s, workpiece *work);
exit_status apply_rot90(const step *s, workpiece *work);
