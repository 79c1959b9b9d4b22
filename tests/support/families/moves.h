// The loop of the property tests whose operations only move elements.
#pragma once

#include <ndcl.h>

// Runs this many seeded cases for each variant of the kernels. Each element width has an equal
// part of them, which its types take in turn.
void check_random_moves(int cases, void (*check)(ndcl_stream *stream, ndcl_type type));
