// What the planner of a scan tells its kernels.
#ifndef NDCL_CL_SCAN_PARAMETERS_H
#define NDCL_CL_SCAN_PARAMETERS_H

#include "cl/common/parameters.h"

// The sides of a scan's tile, from the innermost in memory. Its lines run ALONG.
enum { INNER, ALONG, OUTER, SIDES };

// A CPU takes a step along this many neighbouring lines at once, and scans fewer one by one.
enum { MIN_LINES_ACROSS = 8 };

// Lines that are cut into chunks take two passes, with the chunks' totals between them.
enum { WHOLE_LINES, TO_TOTALS, FROM_TOTALS };

typedef struct {
    int64_t length;
    int64_t stride[COLUMNS];
    divisor tile;
    int64_t piece_length; // What a job covers: one tile, or ALONG, a chunk of them.
    divisor pieces;
} scan_side;

typedef struct {
    int64_t offset[2];
    scan_side side[SIDES];
    walk rest;
    int64_t jobs;
    int64_t tile_lines;
    int32_t pass;
    int32_t exclusive;

    int32_t per_round;       // GPU: the elements of a tile that the work-items move at once,
    int32_t layers;          // how far along the outer side they scan at once,
    int64_t round_stride[2]; // the distance in memory from round to round,
    divisor segments;        // and how a tile's line is shared among them.
    int32_t segment_length;

    int32_t streaming; // CPU: whether stores should bypass the cache,
    int64_t share;     // the jobs of each work-item,
    int64_t period;    // the tiles, a power of two, after which carries are settled,
    int64_t channels;  // and the length of a contiguous tile's innermost side, if that is short.
    walk_axis axes[MAX_AXES - 1];
} scan_parameters;

#endif
