// Planning the launches that make marks, list them, and move the elements that have them.
#pragma once

#include "families/mask/family.h"
#include "program/launch.h"

// Two launches, either of which may have no groups.
typedef struct {
    launch_plan first, second;
} plan_pair;

// The buffers that the marks of so many elements need.
int64_t bytes_of_words(int64_t length);
int64_t bytes_of_starts(int64_t length);

// Marks each chunk, and then adds up their counts if there are several. The source is one run.
void plan_marks(plan_pair *plan, const ndcl_array *source, const device_traits *traits);

// `result` has a row for each mark of `source`, and a column for each of its axes.
void plan_list(launch_plan *plan, const ndcl_array *result, const ndcl_array *source,
               const device_traits *traits);

typedef struct {
    const ndcl_array *covered;
    const ndcl_array *packed; // A put's may be a scalar. A take's is a whole new array.
    int axis;                 // The first that the mask covers,
    int mask_rank;            // and how many.
    bool puts;
} move_request;

// On a GPU, the first launch takes the whole tiles of a run, and the second all else.
void plan_masked_move(plan_pair *plan, const move_request *request, const device_traits *traits);

// Whether the view's inner axis is not its last, so that a move would use a part of each sector.
bool move_would_transpose(const ndcl_array *view);
