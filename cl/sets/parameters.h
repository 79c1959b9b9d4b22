// What the planner tells the kernels of sets and searches.
#ifndef NDCL_CL_SETS_PARAMETERS_H
#define NDCL_CL_SETS_PARAMETERS_H

#ifndef __OPENCL_C_VERSION__
#include "cl/sort/order.h"
#endif

// Among sorted elements, a head is the first of those that are equal.
typedef struct {
    key_order order;
    int64_t count;  // Of the elements or heads that the launch visits.
    int64_t length; // Of the sorted elements.
    int64_t share;  // CPU: visits for each work-item.
    int32_t distinct_nans;
    int32_t long_origins; // Whether the indices that the elements came from have 64 bits.
    int32_t with_counts;
    int32_t with_firsts;
} unique_parameters;

// A tree holds a table's keys in nodes, each of which one access loads. Between and around the keys
// of a node lie its children. With nodes of two keys, the keys a to h make this tree:
//
//   level 0          [c f]
//   level 1    [a b] [d e] [g h]
//
// So the number of keys below a value on one level is the node to read on the next, and on the last
// level it is the answer. The levels lie one after the other, each filled up with the last key.
enum { NODE_KEYS = 4, CHILDREN = NODE_KEYS + 1, MAX_LEVELS = 14 };

typedef struct {
    key_order order;
    int64_t table_offset;
    int64_t table_stride;
    int64_t length;             // Of the table.
    int32_t levels;             // Zero if there is no tree.
    int32_t near_levels;        // GPU: how many of them a group keeps in local memory,
    int32_t near_nodes;         // and their nodes.
    int32_t nodes;              // Of all levels.
    uint32_t start[MAX_LEVELS]; // The first node of each level.
    int32_t right;              // Whether keys that equal a value count as below it.
    // For values and a table that differ in sign. A value whose top bit is set lies below the table
    // if this is -1, and above it if this is 1.
    int32_t beyond;
    int64_t share; // Values or keys for each work-item, or on a GPU values for each group.
    int64_t offset[2];
    walk all;
    walk_axis axes[MAX_AXES];
} search_parameters;

#endif
