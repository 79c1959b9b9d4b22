// The parameters of the kernels that pad, keep triangles, turn images and repeat.
#ifndef NDCL_CL_ARRANGE_PARAMETERS_H
#define NDCL_CL_ARRANGE_PARAMETERS_H

#ifndef __OPENCL_C_VERSION__
#include "cl/common/parameters.h"
#endif

// Pads and triangles write the target row by row. The middle of a row is copied from a row of the
// source, and the columns on either side of that are its margins.
typedef struct {
    int64_t offset[2];
    int64_t step[2];
    int64_t length;
    divisor pieces; // Of a row. On a GPU they are aligned vectors,
    int64_t piece;  // and on a CPU they have this many elements.
    int64_t jobs;   // A job is one piece.
    int64_t share;  // CPU: jobs for each work-item.
    int32_t rank;   // Of the axes that count rows.
    int32_t streaming;
} row_grid;

// As ndcl_pad_mode.
enum { PAD_CONSTANT, PAD_EDGE, PAD_REFLECT, PAD_WRAP, PAD_SYMMETRIC };

typedef struct {
    divisor length; // In the target.
    int64_t stride[2];
    int64_t before;
    int64_t source_length;
} padded_axis;

// A row is one axis of pixels. A pixel is a short inner axis that is not padded, or one element.
typedef struct {
    row_grid rows;
    divisor channels;
    int64_t before;        // In pixels,
    int64_t source_length; // as is this.
    int64_t mode;
    uint64_t value[2];
    padded_axis axes[MAX_AXES - 1];
} pad_parameters;

// An element is kept if its height is not negative. Heights are offsets of a third column.
enum { HEIGHT = THIRD };

typedef struct {
    row_grid rows;
    int64_t first_height;
    int32_t slope; // Along a row: -1, 0 or 1.
    int32_t is_in_place;
    walk_axis axes[MAX_AXES - 1];
} triangle_parameters;

// An image's axes, in the order of an array's own memory.
enum { CHANNEL, ACROSS, DOWN, IMAGE_AXES };

// How an image is read: whether the target's ACROSS is the source's DOWN, and which of the source's
// axes run backwards.
enum { SWAPS_AXES = 1, REVERSES_ACROSS = 2, REVERSES_DOWN = 4, SYMMETRY_BITS = 3 };

// One axis of the target's images, cut into tiles. The last tile is moved back to end with it.
typedef struct {
    divisor tiles;
    int64_t stride[2]; // The source's is that of its own axis of this name.
    int64_t last_start[2];
    int32_t side[2];
} image_axis;

// GPU: how a group shares out the rows of the target's tile, or of the source's.
typedef struct {
    divisor packs; // In a row.
    int32_t rows_at_once;
    int32_t columns;        // The product of those two.
    int32_t rounds;         // Packs in each column,
    int32_t longer_columns; // and one more in those that start above this row.
} tile_side;

// A batch's axes have a stride in each array of choices too, in bytes.
enum { TURNS = SOURCE + 1, FLIPS, BATCH_COLUMNS };

typedef struct {
    divisor length;
    int64_t stride[BATCH_COLUMNS];
} batch_axis;

typedef struct {
    int64_t offset[BATCH_COLUMNS];
    image_axis image[IMAGE_AXES];
    int64_t jobs;          // A job is one tile.
    int32_t jobs_per_item; // CPU.
    int32_t rank;          // Of the batch.
    int32_t pitch;         // GPU: between the rows of a tile in local memory.
    int32_t turn_width;    // Zero if there are no turns,
    int32_t flip_width;    // or no flips.
    uint32_t symmetries;   // One for each of turns % 4 + 4 * flip, the first in the lowest bits.
    int64_t in_words;      // GPU: whether tiles' rows are made of aligned words.
    divisor channels;      // GPU: in a tile.
    tile_side tile[2];
    batch_axis axes[MAX_AXES - 2];
} orient_parameters;

typedef struct {
    int64_t count;  // Of places in the result.
    int64_t owners; // Elements of the source's axis.
    int64_t share;  // Places for each work-item.
} repeat_parameters;

#endif
