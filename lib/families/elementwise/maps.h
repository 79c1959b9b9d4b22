// The built-in maps.
#pragma once

#include "declared/parsing/definition.h"
#include "families/elementwise/functions.h"
#include "families/table.h"

// A function that has a body is a built-in map of its own number. These are the others.
enum {
    MAP_COMPARE = LAST_FUNCTION + 1,
    MAP_COMPARE_SIGNS, // Of i64 with u64, which no type holds both of.
    MAP_FILL,
    MAP_RAMP,
    MAP_UNIFORM,
    MAP_NORMAL,
    MAP_INTEGERS,
    MAP_WEIGHTED_SUM,
    MAP_STACKED_SUM,
    MAP_FREQUENCY,
    MAP_COUNT
};

// The terms that MAP_WEIGHTED_SUM adds to a sum so far. With their weights, no more fit.
enum { BATCH_TERMS = 7 };

// The files of cl/ that come before a function's body.
#define FUNCTION_FILES                                                                             \
    "elementwise/number.cl common/arithmetic.cl elementwise/complex.cl "                           \
    "elementwise/vectorised.cl elementwise/functions.cl"

// The map that serves the function in that type. MAP_FILL copies its input, array or scalar.
int map_of_function(int function, int computing);

// The program in which the map computes in that type. It may take the bits for another type's.
signature builtin_signature(int map, int computing);

// The type in which ranges and random values are computed for a destination of that type.
int generated_type(int type);

// The same for random integers.
int drawn_integer_type(int type);
