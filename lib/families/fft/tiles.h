// Which kernel takes lines of some length, and how many of them fit its tile.
#pragma once

#include "families/fft/family.h"

// A GPU moves runs of these many bytes at close to full speed.
enum { RUN_BYTES = 64 };

static inline int pair_bytes(int type)
{
    return 2 * describe_type(type)->width;
}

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
