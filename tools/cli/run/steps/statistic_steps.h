// The steps that tell how values are distributed.
#pragma once

#include "cli/run/step.h"

exit_status apply_median(const step *s, workpiece *work);
exit_status apply_nanmedian(const step *s, workpiece *work);
exit_status apply_quantile(const step *s, workpiece *work);
exit_status apply_nanquantile(const step *s, workpiece *work);
exit_status apply_histogram(const step *s, workpiece *work);
