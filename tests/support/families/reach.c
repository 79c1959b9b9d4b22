#include "support/families/reach.h"

#include "families/copy/family.h"
#include "support/devices/variants.h"
#include "support/dice.h"
#include "support/harness.h"

#include <string.h>

enum { MOST_PROGRAMS = 64, MOST_STRATEGIES = 32, ELEMENT_WIDTHS = 5 };

static struct {
    signature id;
    device_traits traits;
    bool reached[MAX_KERNELS];
} programs[MOST_PROGRAMS];
static int program_count;

static const char *strategies[2][MOST_STRATEGIES];
static bool gatherings[GATHER_METHODS];

// NDCL_TEST_KERNELS=only-gpu leaves the CPU's kernels out.
static bool must_reach(kernel_shape shape)
{
    return runs_every_case() && (shape == SHAPE_GPU || is_tested(CPU_KERNELS, ON_CPU));
}

// The entry that holds the name, else the first free one.
static const char **find_strategy(kernel_shape shape, const char *name)
{
    const char **entry = strategies[shape];
    while (*entry && strcmp(*entry, name) != 0)
        entry++;
    assert_true(entry + 1 < strategies[shape] + MOST_STRATEGIES);
    return entry;
}

void note_plan(const launch_plan *plan, const device_traits *traits)
{
    if (plan->groups == 0) return;
    *find_strategy(traits->shape, plan->strategy) = plan->strategy;
    if (traits->shape == SHAPE_CPU && plan->program.family == &copy_family &&
        plan->kernel == COPY_STAGED)
        gatherings[PARAMETERS(staged_parameters, plan)->method] = true;

    int i = 0;
    while (i < program_count && (programs[i].traits.shape != traits->shape ||
                                 memcmp(&programs[i].id, &plan->program, sizeof(signature)) != 0))
        i++;
    assert_true(i < MOST_PROGRAMS);
    program_count += i == program_count;
    programs[i].id = plan->program;
    programs[i].traits = *traits;
    programs[i].reached[plan->kernel] = true;
}

void expect_every_kernel_reached(const program_family *family)
{
    if (!runs_every_case()) return;
    int narrow = 0, missed = 0;
    for (int i = 0; i < program_count; i++) {
        if (programs[i].id.family != family) continue;
        narrow += !programs[i].id.wide;

        const kernel_list list = list_kernels(programs[i].id, &programs[i].traits);
        for (int kernel = 0; kernel < MAX_KERNELS; kernel++) {
            if (!list.kernel[kernel].name || programs[i].reached[kernel]) continue;
            tell("\n%s of %s for a %s", list.kernel[kernel].name,
                 name_signature(programs[i].id).text,
                 programs[i].traits.shape == SHAPE_GPU ? "GPU" : "CPU");
            missed++;
        }
    }
    if (missed) fail_case("no case reached the kernels above");
    assert_int_equal(narrow, (must_reach(SHAPE_CPU) ? 2 : 1) * ELEMENT_WIDTHS);
}

void expect_strategy_reached(kernel_shape shape, const char *name)
{
    if (must_reach(shape) && !*find_strategy(shape, name))
        fail_case("no case reached the %s's strategy \"%s\"", shape == SHAPE_GPU ? "GPU" : "CPU",
                  name);
}

void expect_every_gathering_reached(void)
{
    if (!must_reach(SHAPE_CPU)) return;
    for (int method = 0; method < GATHER_METHODS; method++)
        if (!gatherings[method]) fail_case("no case reached the CPU's gathering %d", method);
}
