// A histogram's edges, worked out on the host. They are turned into elements of the source's type
// that part its values in the same way, so that kernels compare like with like.
#pragma once

#include "families/count/family.h"

// A host array of one axis, or else even bins.
typedef struct {
    const ndcl_array *listed;
    int64_t bins;
    double low, high;
} edge_list;

// Checks even bins as far as is quick, and widens a range of one value as NumPy does.
ndcl_status make_even_edges(edge_list *edges, int64_t bins, double low, double high);

// Makes a table of the edges as elements of `type`, which the caller frees even after a failure.
// The finder leaves out any last bins that no value of the type can reach. Fails if the edges are
// out of order.
ndcl_status tabulate_edges(const edge_list *edges, int type, char **table, bin_finder *finder);

// For edges that the host cannot see.
bin_finder search_all_edges(int64_t bins);
