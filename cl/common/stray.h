// A stray is an index that a kernel finds out of range. lib/runtime/streams/strays.h explains how
// the caller comes to hear of it.
#ifndef NDCL_CL_COMMON_STRAY_H
#define NDCL_CL_COMMON_STRAY_H

#ifndef __OPENCL_C_VERSION__
#include <stdint.h>
#endif

// What is wrong: the index is out of range, or the edge of a histogram that it names is out of
// order.
enum { STRAY_INDEX, STRAY_DISORDER };

// What a kernel checks indices against, and all else that a message says of them.
typedef struct {
    uint64_t function[4]; // The public function's name, as text.
    int64_t length;
    int32_t axis;
    int32_t is_signed;
    int64_t complaint;
} index_range;

typedef struct {
    int64_t index;
    index_range range;
    uint32_t is_taken;
    uint32_t padding;
} stray_report;

#endif
