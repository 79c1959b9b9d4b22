// What the planner of a map tells its kernels.
#ifndef NDCL_CL_MAP_PARAMETERS_H
#define NDCL_CL_MAP_PARAMETERS_H

#include "cl/common/parameters.h"

// A job is a rectangle of elements. Each of its two sides lies along one of the map's axes.
enum { ACROSS, DOWN, MAP_SIDES };

typedef struct {
    int64_t length;
    int64_t element_step; // GPU: between the elements of one work-item,
    int32_t item_step;    // and between neighbouring work-items of a tile.
    int32_t job_step;
    int32_t axis;
    uint32_t in_packs; // GPU: a bit for each parameter that moves in vectors along this side.
} map_side;

// The axes follow, each a divisor and then a stride for each mapped parameter. The divisor of a
// side's axis counts jobs.
typedef struct {
    int64_t jobs;
    int32_t rank;
    uint32_t streamed; // CPU: a bit for each output whose stores should bypass the cache,
    int64_t share;     // and the jobs of each work-item.
    map_side side[MAP_SIDES];
} map_header;

// A stride for each mapped parameter follows, from row to row of a patch, and then the axes, in the
// form that map/flat_gpu.cl describes. A band is the patches whose rows alternate.
typedef struct {
    int64_t count;
    int64_t whole_bands;
    divisor row_jobs; // The patches of a band.
    int64_t rank;
    // A bit for each parameter whose packs are aligned vectors, or are one element repeated.
    uint32_t in_packs, repeats;
} flat_header;

// For two axes. A stride for each mapped parameter follows, across and then down.
typedef struct {
    int64_t jobs, rows;
    divisor columns;
} stack_header;

#endif
