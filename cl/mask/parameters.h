// What the planner tells the kernels of masks.
//
// A mask is first turned into marks: a bit for each element, in row-major order. Each word of 32
// bits is stored with the number of marks before it in its chunk, and `starts` holds the number
// before each chunk. So any element's rank, the number of marks before it, takes two loads. The
// marks reach one place past the last element, and `starts` one past the last chunk.
#ifndef NDCL_CL_MASK_PARAMETERS_H
#define NDCL_CL_MASK_PARAMETERS_H

#ifndef __OPENCL_C_VERSION__
#include "cl/common/parameters.h"
#endif

enum { WORD_MARKS = 32, CHUNK_WORDS = 1024, CHUNK_MARKS = CHUNK_WORDS * WORD_MARKS };

typedef struct {
    int64_t offset;       // Of the first element. The others follow it without gaps.
    int64_t length;       // Elements,
    int64_t words;        // and the words
    int64_t chunks;       // and chunks of their marks.
    uint64_t significant; // An element is zero if it has none of these bits in any 8 bytes.
    int64_t share;        // CPU: chunks for each work-item.
} mark_parameters;

// The index along an axis of the element at row-major `place` is place / span % length.
typedef struct {
    divisor span;
    divisor length;
} listed_axis;

typedef struct {
    int64_t words;
    int64_t share;     // CPU: words for each work-item.
    int64_t step;      // In the result, from one marked element's indices to the next one's,
    int64_t axis_step; // and from one axis's index to the next.
    divisor team;      // GPU: work-items that share an element, each with an axis of its own.
    int64_t rank;
    listed_axis axes[MAX_AXES];
} list_parameters;

// A move is between the array that the mask covers, and a packed one. Where the first has the
// mask's axes, the second has one axis, along which an element lies at its rank.
enum { PACKED = TARGET, COVERED = SOURCE, MARK = THIRD };

typedef struct {
    int64_t offset[2];
    int64_t step;         // The packed array's stride along that axis.
    int32_t puts;         // Whether the covered array is the one that is written.
    int32_t is_scalar;    // Whether `repeated` stands in for the packed array.
    uint32_t repeated[4]; // A vector of equal elements.
    int64_t first;        // GPU: steps of the walk that another launch takes.
    int64_t share;        // CPU: steps for each work-item.
    walk_axis block;      // CPU: a short axis within each step, unless its length is zero.
    walk all;             // The covered array's axes. The first has a stride[MARK] of 0 or 1.
    walk_axis axes[MAX_AXES];
} move_parameters;

#endif
