// What the scenarios of a sweep have in common.
#pragma once

#include "faults/sweep.h"
#include "runtime/streams/stream.h"
#include "support/arrays/literals.h"
#include "support/devices/opening.h"

extern ndcl_device *device;
extern ndcl_stream *stream;

// Opens the default device, and takes its default stream.
void open_scene(void);

extern const float counting[6]; // From 1.
#define MATRIX ndcl_host(counting, NDCL_F32, NDCL_SHAPE(2, 3))

// Releases the array too.
void expect_floats(ndcl_array *array, value_list values);

// Empties the pool too, so that the next run asks the driver for its buffers again.
void expect_no_array_left(void);
