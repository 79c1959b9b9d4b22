// Convolutions and correlations. Its own programs sum directly; long filters go through transforms.
#pragma once

#include "base/types.h"
#include "cl/convolve/parameters.h"
#include "families/table.h"

enum { CONVOLVE_DIRECTLY };

// `type` is what the operands are computed as.
static inline signature convolve_signature(int type)
{
    return (signature){&convolve_family, .type = (uint8_t)type};
}

// The program that multiplies the spectra of that type.
signature spectral_product(int type);
