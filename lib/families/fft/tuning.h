// The sizes of a Fourier transform that can be tuned.
#pragma once

#include "program/tuning.h"

enum {
    FFT_POWER_GROUP, // Of the kernel for powers of two that fit its tile.
    FFT_MIXED_GROUP,
    FFT_MIXED_DEPTH,
    FFT_TILE_KIB, // CPU.
    FFT_BUNDLES,  // CPU: of lines that adjoin, which a job takes together.
};

extern const family_tuning fft_tuning;
