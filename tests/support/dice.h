// Seeded chance for the property tests.
#pragma once

#include <ndcl.h>

// Starts a case and its story. NDCL_TEST_SEED is added to each seed, to try other cases.
void begin_case(int seed);

// How many of a property test's cases to run: all, unless NDCL_TEST_PERCENT asks for fewer.
int case_count(int all);
bool runs_every_case(void);

uint64_t roll_bits(void);
int64_t roll(int64_t least, int64_t most);
bool one_in(int64_t chances);
int roll_axis(int64_t rank);

// Every axis once, in any order.
ndcl_axes roll_order(int64_t rank);

// Any set of axes, in any order and spelling.
ndcl_axes roll_axes(int64_t rank);

// A shape of up to a few hundred thousand elements, from families that between them suit every
// kind of kernel: empty, tiny, rank 16, ragged, round, and long beside short.
ndcl_shape roll_shape(void);
