// Planning a map: the order in which its operands are visited, and which of them move in vectors.
#pragma once

#include "declared/parsing/definition.h"
#include "families/map/family.h"
#include "program/launch.h"

// A mapped parameter, broadcast to the map's shape. A scalar has no strides.
typedef struct {
    int64_t offset;
    int64_t strides[NDCL_MAX_RANK];
} map_operand;

typedef struct {
    signature program;
    ndcl_shape shape;
    map_operand operands[MAX_PARAMETERS];
    uint32_t unread; // A bit for each output whose memory no input covers.
    int64_t reach;   // The most that whole axes add to an offset.
} map_request;

typedef struct {
    launch_plan launch;
    int64_t offset[MAX_PARAMETERS]; // Where the launch starts in each mapped parameter.
    int64_t portions;
    int leader;             // The parameter whose memory is visited in order.
    uint32_t better_copied; // Inputs that it would pay to lay out as the leader is, first.
} map_plan;

// Many operands leave room for few axes. A map with more, even after merging, is launched in
// portions, one for each place along the shortest. The first portion is 0.
void plan_map(map_plan *plan, const map_request *request, int64_t portion,
              const device_traits *traits);
