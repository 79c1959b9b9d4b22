#include "support/gate.h"

#include "runtime/stream.h"
#include "support/harness.h"

cl_event hold_up(ndcl_stream *stream)
{
    cl_event gate = clCreateUserEvent(stream->device->context, NULL);
    assert_non_null(gate);
    assert_int_equal(clEnqueueBarrierWithWaitList(stream->queue, 1, &gate, NULL), CL_SUCCESS);
    return gate;
}

void let_go(cl_event gate)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
}
