#include "families/copy/problem.h"

bool is_one_row(const copy_problem *problem)
{
    return problem->all.rank == 1;
}

bool transposes(const copy_problem *problem)
{
    return problem->order[SOURCE][0] != 0 && problem->all.axis[0].stride[SOURCE] != 0;
}

int64_t row_bytes(const copy_problem *problem)
{
    return problem->all.axis[0].length * problem->width[TARGET];
}

bool should_stream(const copy_problem *problem)
{
    return problem->all.count * problem->width[TARGET] > problem->traits->cache_bytes / 2;
}
