// Reading the device's clock at a point in a stream.
//
// OpenCL stamps only the commands of a profiling queue, where every launch pays for it, and drivers
// give markers false stamps. So a real command runs on a second queue, while the stream waits.
#pragma once

#include "runtime/context.h"

// Made at its stream's first timed event, under the context's lock.
typedef struct {
    cl_command_queue queue; // The stream's own, if the application made that a profiling queue.
    cl_mem word;            // For the command to fill.
} stopwatch;

// The command ends after the stream's earlier work, and before its later work begins.
cl_int stamp_queue(stopwatch *clock, const work_queue *timed, cl_event *stamp);

void close_stopwatch(stopwatch *clock);
