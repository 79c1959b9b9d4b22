#include "families/reduce/problem.h"

#include "base/integers.h"

enum {
    // A total takes at most this many rounds in a row, which bounds the rounding error of a sum.
    MAX_ROUNDS = 64,
    // With fewer rounds than this, setting up a chunk shows in the time.
    MIN_ROUNDS = 4,
};

void set_split(launch_plan *plan, work_split split)
{
    plan->strategy = split.name;
    plan->kernel = split.kernel;
    PARAMETERS(reduce_parameters, plan)->kept_ways = make_divisor(split.kept);
    PARAMETERS(reduce_parameters, plan)->reduced_ways = make_divisor(split.reduced);
}

static int64_t most_rounds(const reduce_problem *problem, int64_t round)
{
    const signature id = problem->program;
    if (sums_in_ints(id)) return (INT32_MAX >> 8 * problem->width) / round;
    return accumulates_rounding(id.operation, id.type) ? MAX_ROUNDS : INT64_MAX / 2;
}

void cut_chunks(reduce_parameters *p, const reduce_problem *problem, int64_t round, int64_t wanted)
{
    const int64_t rounds = larger(divide_up(p->reduced.count, round), 1);
    const int64_t least = larger(divide_up(rounds, most_rounds(problem, round)), 1);
    const int64_t chunks = larger(smaller(wanted, rounds / MIN_ROUNDS), least);
    const int64_t chunk_rounds = divide_up(rounds, chunks);
    p->chunk_length = chunk_rounds * round;
    p->chunks = make_divisor(divide_up(rounds, chunk_rounds));
}
