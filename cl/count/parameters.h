// The parameters of the kernels that count. It follows common/parameters.h and common/stray.h.
#ifndef NDCL_CL_COUNT_PARAMETERS_H
#define NDCL_CL_COUNT_PARAMETERS_H

#ifndef __OPENCL_C_VERSION__
#include "cl/common/parameters.h"
#include "cl/common/stray.h"
#endif

enum { WEIGHT = THIRD };

// How a value's bin is found: it is the value itself, a guess is right unless it is close to an
// edge, or the edges around the guess are searched.
enum { BIN_BY_VALUE, BIN_BY_GUESS, BIN_BY_SEARCH };

// A value's guess is (value - origin) * scale + bias, which is near k at edge k.
typedef struct {
    int64_t method;
    int64_t bins;
    int64_t first_edge; // The offset of the bins + 1 edges, which have the source's type.
    uint64_t origin;    // The bits of a value_t,
    uint64_t scale;     // and of a real_t.
    float bias;
    float doubt;   // A guess that is further than this from k is on the right side of edge k.
    int64_t reach; // A search covers this many bins on each side of the guess.
} bin_finder;

// A real type. The kernels read weights and write results with integer arithmetic alone.
typedef struct {
    int32_t width;
    int32_t digits; // The precision of a float, and 0 for other types.
    int32_t is_signed;
    int32_t is_bool;
} number_format;

// The scratch buffer, in 32-bit words. It starts with planes that each hold a total for every bin.
// A total is an integer of `words` words, the lowest first.
typedef struct {
    int64_t words;
    int64_t planes;
    int64_t plane_bins; // From one plane to the next.
    int64_t first_peak; // Of as many planes of one word a bin, for float weights.
} totals_layout;

// Of a sum of weights, and of one group's part of it.
enum { SUM_WORDS = 4, LOCAL_SUM_WORDS = 3 };

// Of a slot in local memory, one for each bank; and for one work-item of a CPU.
enum { MAX_COPIES = 32, MAX_PLANES = 4 };

typedef struct {
    int64_t share; // CPU: jobs for each work-item.
    int64_t words;
    int64_t first_edge;
    int64_t unchecked_edges;
    index_range disorder;
} clear_parameters;

// A piece of a short table of edges. To upload it, the call would have to wait for its stream.
typedef struct {
    int64_t first_word;
    int64_t count;
    uint32_t words[224];
} edge_parameters;

// What a CPU's tally does. Float weights need all three, from the last to the first.
enum { ADDS_UP, JOINS_PEAKS, RAISES_PEAKS };

typedef struct {
    int64_t offset[COLUMNS];
    walk all;                  // On a GPU, its first axis counts packs,
    int64_t row_length;        // which cover this many elements,
    int64_t row_step[COLUMNS]; // this far apart.
    int64_t skew_mask;         // A row's first pack starts at its offset less these bits.
    int64_t whole_packs; // In one aligned run, the packs before the ragged end. Otherwise zero.
    int64_t share;       // Of the walk, for each work-group.
    // GPU: local memory has `slots` totals, each in 2^copy_bits copies. They stand for one of
    // several windows of bins, or else for the bins that claim them first.
    int32_t slots;
    int32_t copy_bits; // CPU: each work-item has 2^copy_bits planes.
    int32_t windows;
    int32_t is_claimed;
    int64_t pass; // CPU.
    bin_finder finder;
    number_format weight;
    totals_layout totals;
    index_range range;
    walk_axis axes[MAX_AXES];
} tally_parameters;

typedef struct {
    int64_t count; // Of the result.
    int64_t bins;  // That have a total. No value of the type falls in the others.
    int64_t share; // CPU: jobs for each work-item.
    int64_t offset;
    int64_t step;
    number_format weight;
    number_format result;
    totals_layout totals;
} finish_parameters;

#endif
