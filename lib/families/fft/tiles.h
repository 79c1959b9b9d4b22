// Which kernel takes lines of some length, how many of them fit its tile, and how a line that fits
// none is split.
#pragma once

#include "families/fft/family.h"

// For the kernels of the program that serves any length.
kernel_sizes size_general_fft(int type, int kernel, const device_traits *traits);

// Which ends of a sweep have their lines closer together than their points.
typedef enum { ALONG_BOTH, ACROSS_ONE, ACROSS_BOTH } crossing;

typedef struct {
    int kernel;
    int lines; // Zero if not even one fits.
    int ways;  // GPU: work-items that share a line.
    int pitch;
} fft_tile;

fft_tile choose_tile(int type, int64_t length, crossing across, const device_traits *traits);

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
