// Reporting strays, the indices that kernels find out of range, without making each call wait.
//
// A stream has one small buffer, its report, in which a kernel notes the first stray. A call that
// launches such a kernel marks the report as unread, and the stream's next wait or download then
// reads it. A stream that has had no such call since its last wait only tests that mark.
//
// To use it in a family:
//   1. Put an index_range from describe_range in the kernel's parameters, and "common/stray.h"
//      before the family's own parameters.h.
//   2. Pass the kernel the buffer from take_stray_report (call/call.h).
//   3. In the kernel, call report_stray (cl/common/stray.cl) in place of touching memory.
#pragma once

#include "cl/common/stray.h"
#include "runtime/memory/pool.h"

typedef struct {
    buffer report; // Outside the pool. Its memory is made on first use, under the context's lock.
    atomic_bool is_unread;
} stray_watch;

// For indices of that type along an axis of that length, given to the public `function`.
index_range describe_range(const char *function, int type, int axis, int64_t length);

ndcl_status open_stray_report(stray_watch *watch, device_context *context);
void close_stray_report(stray_watch *watch);

// Waits for the queue if the report is unread. If that holds a stray, empties it and fails.
ndcl_status read_stray_report(stray_watch *watch, const work_queue *queue);
