// What the planners of indexing tell its kernels. It follows common/stray.h.
#ifndef NDCL_CL_INDEX_PARAMETERS_H
#define NDCL_CL_INDEX_PARAMETERS_H

#ifndef __OPENCL_C_VERSION__
#include "cl/common/parameters.h"
#include "cl/common/stray.h"
#endif

enum { INDEX_COLUMN = THIRD };

// What becomes of an index that is out of range. The first three are those of ndcl_index_mode.
enum { STRAYS_ARE_REPORTED, STRAYS_ARE_CLIPPED, STRAYS_ARE_WRAPPED, STRAYS_WERE_REPORTED };

// How to read an index, and to find its place along the axis.
typedef struct {
    index_range range;
    uint64_t sign_bit; // Zero for an unsigned type.
    int64_t lift;      // Is added to a negative index.
    int32_t width;
    int32_t strays;
} index_rule;

// A lookup visits each element of a result, and finds it in the source: at the walk's SOURCE
// offset, plus its index's place times `stride`. A take copies that element. The kernel that makes
// keys stores the sum itself.
typedef struct {
    int64_t offset[COLUMNS];
    int64_t stride;
    index_rule rule;
    walk all;

    int32_t key_width;
    int32_t adds_to_keys;  // That an earlier array of indices began.
    int32_t vetoes;        // A stray sets the veto. Otherwise its key has every bit set.
    int32_t streaming;     // CPU: whether stores should bypass the cache.
    int64_t share;         // CPU: steps of the walk for each work-item,
    int64_t run_length;    // and the elements that each step stands for,
    int64_t run_stride[2]; // with their strides.
    int64_t piece_length;  // Work-items share a long run in pieces.
    divisor pieces;

    walk_axis axes[MAX_AXES];
} lookup_parameters;

// The kernels of one scatter share a buffer of words, its ledger.
enum {
    LEDGER_SCALAR = 0, // The value to write, if that is a scalar.
    LEDGER_VETO = 4,   // Nonzero if an index was out of range, so that nothing may be written.
    LEDGER_CLAIMS = 8, // A put on a GPU: a table of the positions that win, each plus one.
};

typedef struct {
    uint32_t head[LEDGER_CLAIMS];
    int64_t first, end; // The words to write. Those past the head become zero.
} clear_parameters;

// A batch of positions and the table that they claim. Unless that is hashed, a key is its slot.
typedef struct {
    int64_t first, count;
    int64_t slots;
    int32_t key_width;
    int32_t hash_shift; // Zero if it is not hashed.
} claim_parameters;

// A scatter has a key for each position. It writes the slice of the source at that position to the
// slice of the target at `key * step`. A slice's axes are inner or outer, as their stride in the
// target is less than `step` or not.
typedef struct {
    int64_t offset[2];
    int64_t step;
    walk inner, positions, outer;
    claim_parameters keys;

    // The positions, or a put's slots on a GPU, are cut into chunks.
    int64_t chunk_length;
    divisor chunks;
    divisor inner_count;
    int64_t items;       // GPU: inner steps times chunks times outer steps.
    int64_t order_width; // GPU: of the sorted keys' positions, or zero if the source is sorted.

    int64_t owned_keys;    // CPU: each work-item writes a range of so many keys,
    int64_t owners;        // of which there are so many,
    int64_t share;         // at so many outer steps.
    int64_t partial_count; // CPU: if nonzero, each chunk has a target of its own, of this size.
    divisor period;        // CPU: if nonzero, a key is its position's remainder by this.

    walk_axis axes[MAX_AXES + 2];
} scatter_parameters;

#endif
