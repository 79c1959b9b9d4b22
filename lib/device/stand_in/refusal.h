// OpenCL functions that only refuse, for the slots of a dispatch table that nothing else fills.
#pragma once

#include <CL/cl_icd.h>

// A loader may know of later functions than our headers do.
enum { DISPATCH_SLOTS = 256 };

typedef void (*dispatch_slot)(void);

typedef union {
    cl_icd_dispatch named;
    dispatch_slot slots[DISPATCH_SLOTS];
} dispatch_table;

// Each null slot gets a function that calls `notify`, creates nothing, and reports
// CL_INVALID_OPERATION. All tables share the latest `notify`.
void refuse_the_rest(dispatch_table *table, void (*notify)(void));
