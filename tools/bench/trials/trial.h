// One measurement of an algorithm: its arrays, and what its check needs to read them.
#pragma once

#include "cli/command.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_ARRAYS = 4, MOST_TEMPORARIES = 16, SAMPLES = 16 };

// How an input's elements are arranged. These are bits, so that a table can list several.
typedef enum {
    RANDOM = 0,
    ALL_EQUAL = 1,
    ALREADY_SORTED = 2, // In row-major order, and so along every axis.
    FEW_VALUES = 4,     // Sixteen.
    ALL_COLLIDE = 8,    // Integers are equal. Reals differ, but by less than 0.0001.
} pattern;

// How an input was drawn, so that another library can be given its like.
typedef struct {
    pattern pattern;
    int64_t below;  // Of integers.
    double density; // Of a mask.
} recipe;

typedef struct host_block host_block;
typedef struct typed_work typed_work;

typedef struct {
    char name[64];
    ndcl_stream *stream;
    ndcl_shape shape; // The algorithm's, shrunk to suit the device.
    int axis;
    const typed_work *typed;
    pattern pattern;

    int inputs;
    ndcl_array input[MOST_ARRAYS];
    const void *host[MOST_ARRAYS]; // The elements of each input, in row-major order.
    recipe recipe[MOST_ARRAYS];

    // Both are released before each call. Only results count among the bytes moved.
    ndcl_array result[MOST_ARRAYS], temporary[MOST_TEMPORARIES];
    host_block *blocks;
} trial;

void release_results(trial *t);
void end_trial(trial *t);

// The bytes of the inputs and the results.
int64_t bytes_moved(const trial *t);

// Both give memory that lasts as long as the trial, or print an error and give null.
void *host_memory(trial *t, int64_t count, size_t width);
void *fetch(trial *t, ndcl_array view); // In row-major order.

exit_status expect_result(const trial *t, int which, ndcl_type type, ndcl_shape shape);

// The first place, the last, and then seeded ones.
int64_t sample_below(int number, int64_t bound);

// The same for any order of the same elements, which are at most 8 bytes wide.
uint64_t fingerprint(const void *elements, int64_t count, size_t width);

// The tolerance is relative above 1, and absolute below. A NaN is near nothing.
static inline bool is_near(double found, double expected, double tolerance)
{
    return fabs(found - expected) <= tolerance * fmax(1, fabs(expected));
}

#define WRONG(t, part, index)                                                                      \
    FAIL(FAILED, "%s: %s %" PRId64 " of the result is wrong", (t)->name, part, (int64_t)(index))
