#include "support/devices/inside.h"

#include "support/harness.h"

device_state *device_behind(const ndcl_device *device)
{
    device_state *state;
    expect_ok(resolve_device(device, &state));
    return state;
}

stream_state *stream_behind(const ndcl_stream *stream)
{
    stream_state *state;
    expect_ok(resolve_stream(stream, &state, &(scope_state *){0}));
    return state;
}

ndcl_device *device_of(const ndcl_stream *stream)
{
    return stream_behind(stream)->device->handle;
}

device_traits *traits_behind(const ndcl_stream *stream)
{
    return &stream_behind(stream)->device->physical.traits;
}
