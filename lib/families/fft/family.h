// Fourier transforms. A program serves one precision, in both directions, for real and complex
// data.
#pragma once

#include "base/types.h"
#include "cl/fft/parameters.h"
#include "families/table.h"

// A CPU has only the first two. A program for one length has only kernels from FFT_FIXED on, one
// for each of its sweeps.
enum { FFT_CHIRP, FFT_MIXED, FFT_POWER, FFT_LONG_POWER, FFT_FIXED };
enum { MOST_FIXED_SWEEPS = 4 };

// `type` is f32 or f64, or its complex type. It is named as fft.f32 is, or with a `length` that is
// not zero, as fft.f32.n1000.
static inline signature fft_signature(int type, uint32_t length)
{
    return (signature){&fft_family, .type = (uint8_t)real_part_type(type), .length = length};
}

// The real type in which elements of `type` are transformed.
static inline int fft_precision(int type)
{
    return is_inexact(type) ? computed_type(real_part_type(type)) : NDCL_F64;
}

static inline int complex_type(int real)
{
    return promote_types(real, LEAST_COMPLEX);
}
