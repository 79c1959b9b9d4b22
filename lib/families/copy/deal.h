// Dealing a copy's axes out between its two arrays, so that each gets a long run of its own.
#ifndef NDCL_COPY_DEAL_H
#define NDCL_COPY_DEAL_H

#include "families/copy/problem.h"

typedef struct {
    int count;
    int axis[MAX_AXES]; // In the order in which they were dealt,
    int side[MAX_AXES]; // and to TARGET or SOURCE.
    int64_t elements[2];
    int64_t run[2]; // Elements that each array got before the other took an axis that it wanted.
} axis_deal;

// Deals the axes from `first` on. Until both fill their tiles, each takes its innermost free one.
axis_deal deal_axes(const copy_problem *problem, int first);

#endif
