// What planners tell kernels, as far as several families share it. Each family's own is in its
// parameters.h. These files are compiled as C and as OpenCL C, so each struct has only 8-byte
// fields and pairs of 4-byte ones, which both lay out alike. Embedding a file turns its includes
// into comments.
//
// Takes from C:
//   MORE_COLUMNS  columns of strides beyond the usual three, if there are any
#ifndef NDCL_CL_COMMON_PARAMETERS_H
#define NDCL_CL_COMMON_PARAMETERS_H

#include <stdint.h>

#ifdef __OPENCL_C_VERSION__
#define int32_t int
#define uint32_t uint
#define int64_t long
#define uint64_t ulong
#endif

#ifndef MORE_COLUMNS
#define MORE_COLUMNS 0
#endif

// An axis has one stride for each of these columns. What THIRD stands for depends on the kernel.
enum { TARGET, SOURCE, THIRD, COLUMNS = THIRD + 1 + MORE_COLUMNS };

enum {
    MAX_AXES = 16,
    VECTOR_BYTES = 16, // The widest access of a GPU.
    SECTOR_BYTES = 32, // To write less than this, a GPU must first read it from memory.
    LINE_BYTES = 64,   // A CPU's cache line.
};

// Below 2^31, n / value is n * multiplier >> shift (Granlund and Montgomery).
typedef struct {
    int64_t value;
    uint32_t multiplier;
    uint32_t shift;
} divisor;

typedef struct {
    divisor length;
    int64_t stride[COLUMNS];
} walk_axis;

// Some axes counted through as one flat index, the first fastest. They are a range of the `axes`
// of the struct that holds the walk.
typedef struct {
    int32_t first;
    int32_t rank;
    int64_t count;
} walk;

// An axis cut into equal pieces. The last piece is moved back to end with the axis: a few elements
// are then copied twice, but none needs a bounds test.
typedef struct {
    divisor pieces;
    int64_t size;
    int64_t last_start;
    int64_t stride[COLUMNS];
} cut_axis;

enum { MAX_CHANNELS = 4 };

// The places that a box of this volume takes in local memory, with its padding.
#define BOX_ROOM(volume) ((volume) + (volume) / 4)

// For kernels that visit all elements in one order.
typedef struct {
    int64_t offset[2];
    walk all;
    int64_t row_length; // Where the first axis counts vectors: the elements that they cover,
    int64_t row_step;   // and the source's stride between those.
    int64_t row_grain;  // A row's vectors start at a multiple of this many elements.
    int64_t share;      // CPU: elements for each work-item.
    int64_t streaming;  // CPU: whether stores should bypass the cache.
    walk_axis axes[MAX_AXES];
} flat_parameters;

// How an element can compare with a threshold.
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

enum { GRID_AXES = 3 };

#endif
