#include "call/namesakes.h"

#include "base/integers.h"
#include "base/status.h"

#include <ndcl_math.h>

typedef struct {
    int value;
    const char *name;
} constant;

#define NAMED(value)                                                                               \
    {                                                                                              \
        value, #value                                                                              \
    }

static const constant namesakes[][CONSTANT_KINDS] = {
    {NAMED(NDCL_ADD), NAMED(NDCL_SUM)},
    {NAMED(NDCL_MULTIPLY), NAMED(NDCL_PROD)},
    {NAMED(NDCL_MINIMUM), NAMED(NDCL_MIN)},
    {NAMED(NDCL_MAXIMUM), NAMED(NDCL_MAX)},
    {NAMED(NDCL_FMIN), NAMED(NDCL_NANMIN)},
    {NAMED(NDCL_FMAX), NAMED(NDCL_NANMAX)},
    {NAMED(NDCL_LOGICAL_OR), NAMED(NDCL_ANY)},
    {NAMED(NDCL_LOGICAL_AND), NAMED(NDCL_ALL)},
    {NAMED(NDCL_GREATER), [A_COMPARISON] = NAMED(NDCL_GT)},
    {NAMED(NDCL_GREATER_EQUAL), [A_COMPARISON] = NAMED(NDCL_GE)},
    {NAMED(NDCL_LESS), [A_COMPARISON] = NAMED(NDCL_LT)},
    {NAMED(NDCL_LESS_EQUAL), [A_COMPARISON] = NAMED(NDCL_LE)},
    {NAMED(NDCL_EQUAL), [A_COMPARISON] = NAMED(NDCL_EQ)},
    {NAMED(NDCL_NOT_EQUAL), [A_COMPARISON] = NAMED(NDCL_NE)},
};

static const char *const nouns[CONSTANT_KINDS] = {"function", "reduction", "comparison"};

// Reductions and comparisons have the same values, so there may be two guesses.
static bool add_guesses(constant_kind wanted, int value)
{
    bool found = false;
    for (int row = 0; row < COUNT_OF(namesakes); row++) {
        const constant *meant = &namesakes[row][wanted];
        for (int kind = 0; kind < CONSTANT_KINDS && meant->name; kind++) {
            const constant *given = &namesakes[row][kind];
            if (!given->name || given->value != value) continue;
            set_message("%s; for the %s %s, write %s", ndcl_last_error(), nouns[kind], given->name,
                        meant->name);
            found = true;
        }
    }
    return found;
}

void explain_constant(constant_kind wanted, int value)
{
    set_message("%s %d is not an ndcl_%s", nouns[wanted], value, nouns[wanted]);
    if (add_guesses(wanted, value)) return;
    if (ndcl_function_name((ndcl_function)value))
        set_message("%s; %s is a function, which ndcl_apply takes", ndcl_last_error(),
                    ndcl_function_name((ndcl_function)value));
    if (ndcl_reduction_name((ndcl_reduction)value))
        set_message("%s; %s is a reduction, which ndcl_reduce takes", ndcl_last_error(),
                    ndcl_reduction_name((ndcl_reduction)value));
}
