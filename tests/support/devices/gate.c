#include "support/devices/gate.h"

#include "base/os.h"
#include "support/concurrency.h"
#include "support/devices/inside.h"
#include "support/harness.h"

cl_event hold_up(ndcl_stream *stream)
{
    need_concurrency();
    cl_event gate = clCreateUserEvent(stream_behind(stream)->device->context.id, NULL);
    assert_non_null(gate);
    assert_int_equal(clEnqueueBarrierWithWaitList(stream_behind(stream)->queue.id, 1, &gate, NULL),
                     CL_SUCCESS);
    return gate;
}

void let_go(cl_event gate)
{
    clSetUserEventStatus(gate, CL_COMPLETE);
    clReleaseEvent(gate);
}

static void *sleep_and_let_go(void *gate)
{
    os_sleep_ms(100);
    let_go(gate);
    return NULL;
}

pthread_t let_go_later(cl_event gate)
{
    return start_thread(sleep_and_let_go, gate);
}
