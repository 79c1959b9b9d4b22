#include "device/fork.h"

#include "base/os.h"
#include "base/status.h"

// Written only while the child has one thread.
static bool forked;

static void note_fork(void)
{
    forked = true;
}

static void start_watching(void)
{
    os_after_fork(note_fork);
}

void watch_for_fork(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_watching);
}

bool is_forked(void)
{
    return forked;
}

ndcl_status check_not_forked(void)
{
    if (!forked) return NDCL_OK;
    return FAIL(NDCL_ERROR_NO_DEVICE,
                "this process was forked from one that had started OpenCL, whose drivers do not "
                "survive that; fork before listing or opening devices, or exec in the child");
}
