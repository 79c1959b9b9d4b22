#include "faults/sweep.h"

#include "base/os.h"
#include "base/status.h"
#include "faults/injector.h"
#include "faults/ledger.h"

#include <string.h>

static const fault_kind kinds[] = {
    {CL_OUT_OF_HOST_MEMORY, false}, // The library tries again after this one.
    {CL_INVALID_OPERATION, false},
    {CL_OUT_OF_RESOURCES, true},
};

static bool was_met; // The run's fault has struck, and the call that it struck has returned.
static int refusals;

bool must_repeat(ndcl_status status, const char *call)
{
    const bool meets_fault = !was_met && struck_function();
    if (meets_fault) {
        disarm_fault();
        was_met = true;
        tell(": %s in %s", struck_function(), call);
    }
    if (!status) return false;
    if (!meets_fault) fail_case("%s failed for no reason: %s", call, ndcl_last_error());
    if (!strstr(ndcl_last_error(), "out of host memory") && !strstr(ndcl_last_error(), "cannot "))
        fail_case("the message gives no cause: %s", ndcl_last_error());
    set_message("stale");
    refusals++;
    return true;
}

// A driver's callback may release the last one a little later.
static void expect_references(int expected)
{
    for (int ms = 0; count_references() > expected; ms++) {
        if (ms == 10000) fail_case("%d OpenCL objects leaked", count_references() - expected);
        os_sleep_ms(1);
    }
    if (count_stray_releases()) fail_case("an OpenCL object was released more than it was held");
}

void sweep(void (*scenario)(void))
{
    was_met = true;
    scenario(); // What it loads stays loaded.
    const int references = count_references();
    int runs = refusals = 0;
    for (int kind = 0; kind < LENGTH_OF(kinds); kind++) {
        for (int spared = 0; spared == 0 || struck_function(); spared++, runs++) {
            clear_story();
            tell("fault %d after %d requests", kind, spared);
            was_met = false;
            arm_fault(spared, kinds[kind]);
            scenario();
            disarm_fault();
            expect_references(references);
        }
    }
    print_message("%d runs, of which %d saw an error\n", runs, refusals);
    assert_true(refusals > 0);
}
