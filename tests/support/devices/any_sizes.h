// A seeded choice among the candidates of every tunable size.
#pragma once

#include "program/tuning.h"

enum { SIZES_TEXT = 1 << 14 };

// It has dice of its own, and leaves those of the case in hand alone.
void draw_tuned_sizes(device_traits traits, uint64_t seed, tuned_sizes *sizes);

// The same for the device that the options open, as text for their `sizes`.
void draw_sizes(ndcl_open_options options, uint64_t seed, char text[SIZES_TEXT]);
