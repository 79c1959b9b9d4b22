#include "support/concurrency.h"

#include "base/os.h"
#include "device/discovery.h"
#include "support/harness.h"

void need_concurrency(void)
{
    physical_device device;
    expect_ok(choose_device(os_variable("NDCL_DEVICE"), &device));
    if (device.quirks->knows_no_threads) skip();
}

pthread_t start_thread(void *(*run)(void *), void *argument)
{
    need_concurrency();
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, run, argument), 0);
    return thread;
}
