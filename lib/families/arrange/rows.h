// Planning pads and triangles, which write rows that have margins. The target and the source have
// one type, and do not overlap unless a triangle is kept in place.
#pragma once

#include "families/arrange/family.h"
#include "program/launch.h"

typedef struct {
    int64_t before[NDCL_MAX_RANK]; // Each axis's other margin follows from the shapes.
    ndcl_pad_mode mode;
    uint64_t value[2]; // The bits of a constant.
} pad_request;

void plan_pad(launch_plan *plan, const pad_request *request, const ndcl_array *target,
              const ndcl_array *source, const device_traits *traits);

typedef struct {
    bool is_upper;
    int64_t offset; // Of the last diagonal that is kept.
    bool is_in_place;
} triangle_request;

void plan_triangle(launch_plan *plan, triangle_request request, const ndcl_array *target,
                   const ndcl_array *source, const device_traits *traits);
