// What the library keeps behind a live handle.
#pragma once

#include "runtime/streams/stream.h"

device_state *device_behind(const ndcl_device *device);
stream_state *stream_behind(const ndcl_stream *stream);

ndcl_device *device_of(const ndcl_stream *stream);
device_traits *traits_behind(const ndcl_stream *stream);
