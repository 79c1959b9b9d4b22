// Splitting a line into the factors that its sweeps take.
#pragma once

#include "families/fft/tiles.h"

// The smallest GPU's tiles need this many for a line of 2^40 points.
enum { MOST_SWEEPS = 16 };

typedef struct {
    int count;
    int length[MOST_SWEEPS];
} sweep_list;

// `length` is smooth, and there are `lines` of them.
sweep_list split_line(int type, int64_t length, int64_t lines, crossing across,
                      const device_traits *traits);

// A kernel of a program for one length. Those are made for many contiguous lines.
typedef struct {
    int length; // Zero if the program lacks this kernel.
    fft_tile tile;
} fixed_sweep;

fixed_sweep describe_fixed_sweep(signature id, int kernel, const device_traits *traits);
