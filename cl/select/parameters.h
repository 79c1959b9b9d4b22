// What the planner of a selection tells its kernels, and what they keep between launches.
#ifndef NDCL_CL_SELECT_PARAMETERS_H
#define NDCL_CL_SELECT_PARAMETERS_H

#include "cl/common/parameters.h"
#include "cl/sort/order.h"

enum {
    SEGMENT_BITS = 5,
    SEGMENT = 1 << SEGMENT_BITS, // Neighbours in a line, which have one bit each in a mask.
    HELD_LANES = 16,             // The lines that a CPU searches at once.
    DIGIT_BITS = 11,
    BINS = 1 << DIGIT_BITS,
    MAX_QUANTILES = 12, // In one launch.
};

// The first five are those of ndcl_quantile_method.
enum { BY_LINEAR, BY_LOWER, BY_HIGHER, BY_MIDPOINT, BY_NEAREST, BY_MEDIAN };

// How far the search for the key of one rank has come. The key is among the `count` candidates from
// `low` to `low + span`.
typedef struct {
    uint64_t low, span;
    int64_t count;
    int64_t rank;  // Among the candidates.
    uint64_t next; // The least key past the candidates of the last pass, if there is one.
    int64_t valid; // How many elements take part in the ranking. The first pass counts them.
    int32_t passes;
    int32_t is_done;
} search;

// How near a pass's keys came to the two ends of its candidates from within, and to the upper end
// from above.
enum { FROM_LOW, FROM_HIGH, PAST_HIGH, MARGINS };

typedef struct {
    search state;
    uint32_t counts[BINS];
    uint32_t carries[BINS]; // The high halves.
} line_record;

typedef struct {
    uint64_t margin[MARGINS];
    int64_t kept;          // The candidates that it has set aside, or -1.
    int64_t better, equal; // Its keys below the key that was found, and equal to it.
} chunk_record;

typedef struct {
    int32_t method;
    int32_t skips_nan;
    int32_t count;
    int32_t digits; // The precision in which a position is computed.
    int64_t result_width;
    uint64_t q[MAX_QUANTILES]; // The bits of doubles.
} quantile_goal;

// TARGET holds values or quantiles, and THIRD holds indices.
typedef struct {
    int64_t offset[COLUMNS];
    int64_t step[COLUMNS]; // Between a line's elements, and between its results.
    int64_t length;
    walk lines;
    key_order order;

    int64_t jobs;
    int64_t share;        // CPU: the jobs of each work-item.
    divisor parts;        // A line's jobs. For held lines, the faster of the next two.
    int32_t team;         // The work-items that hold a line,
    int32_t teams;        // and the lines that a group holds.
    int32_t is_across;    // Whether neighbouring work-items hold different lines.
    int32_t is_preparing; // For a kernel that is also launched to prepare its work.
    int64_t chunk_length;
    int64_t room; // For the candidates of a chunk.

    int64_t k;
    int32_t has_values, has_indices;
    int64_t block_bits; // Each entry of a table of picks stands for 2^block_bits elements.
    quantile_goal goal;
    walk_axis axes[MAX_AXES];
} select_parameters;

#endif
