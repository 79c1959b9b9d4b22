// The steps that are Fourier transforms.
#pragma once

#include "cli/run/step.h"

exit_status apply_fft(const step *s, workpiece *work);
exit_status apply_ifft(const step *s, workpiece *work);
exit_status apply_rfft(const step *s, workpiece *work);
exit_status apply_irfft(const step *s, workpiece *work);
