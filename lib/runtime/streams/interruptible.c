// Waits that the caller can give up. OpenCL has none, so these poll an event.
#include "base/os.h"
#include "runtime/streams/event.h"

#include <math.h>

// A nap may overrun by far more than a short wait lasts, so the thread first only yields. Later
// naps grow with the time waited, and so add a bounded share to it. They are longer beside a CPU
// device, whose work each waking interrupts.
enum { RESTLESS_MS = 10, NAPS_PER_GPU_WAIT = 1024, NAPS_PER_CPU_WAIT = 64, TEST_EVERY_MS = 50 };

static ndcl_status poll_event(ndcl_event *event, ndcl_interrupt_test *is_interrupted, void *context)
{
    if (!is_interrupted) return FAIL(NDCL_ERROR_ARGUMENT, "is_interrupted is null");
    const double start = os_now_ms();
    for (double tested_at = 0;;) {
        // The test may destroy the event, so it is looked up each time.
        event_state *state;
        bool is_done;
        TRY(resolve_event("event", event, &state));
        TRY(query_event(state, &is_done));
        if (is_done) return NDCL_OK;

        const int naps = state->is_on_gpu ? NAPS_PER_GPU_WAIT : NAPS_PER_CPU_WAIT;
        const double waited = os_now_ms() - start;
        if (waited - tested_at >= TEST_EVERY_MS) {
            if (is_interrupted(context)) return NDCL_OK;
            tested_at = waited;
        }
        if (waited < RESTLESS_MS)
            os_yield();
        else
            os_sleep_ms(fmin(waited / naps, TEST_EVERY_MS));
    }
}

ndcl_status ndcl_wait_event_interruptibly(ndcl_event *event, ndcl_interrupt_test *is_interrupted,
                                          void *context)
{
    return blame(__func__, poll_event(event, is_interrupted, context));
}

ndcl_status ndcl_wait_interruptibly(ndcl_stream *stream, ndcl_interrupt_test *is_interrupted,
                                    void *context)
{
    stream_state *self;
    ndcl_event *end = NULL;
    ndcl_status status = resolve_stream(stream, &self, &(scope_state *){0});
    if (!status) status = record_event(self, &end, NULL);
    if (!status) status = poll_event(end, is_interrupted, context);
    ndcl_destroy_event(end);
    return conclude(stream, __func__, status);
}
