// The sizes of a reduction that can be tuned.
#pragma once

#include "program/tuning.h"

enum {
    REDUCE_GROUP,
    REDUCE_ROW_ITEMS,    // Work-items that take a row together, where a wave should.
    REDUCE_ROW_DEPTH,    // Vectors that a work-item has in flight along a row,
    REDUCE_COLUMN_DEPTH, // and down columns.
    REDUCE_UNIT_GROUPS,  // That each compute unit gets, if there are few outputs.
    REDUCE_LANE_KIB,     // CPU: the totals of all lanes.
    REDUCE_ROW_LANES,    // CPU: lanes along a reduced axis.
};

extern const family_tuning reduce_tuning;
