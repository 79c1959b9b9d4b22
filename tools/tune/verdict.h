// Telling a change of speed from noise.
#pragma once

#include <stdbool.h>

enum { ROUNDS = 9 };

// Two contestants' times for one probe, taken in turns.
typedef struct {
    double holder_ms[ROUNDS], challenger_ms[ROUNDS];
} match;

// Whether the challenger is clearly faster on some probes, and loses next to nothing on any.
bool challenger_wins(const match *matches, int count);
