#include "base/operators.h"

#include "base/types.h"

static const operator_info operators[] = {
    [NDCL_SUM] = {"sum", "SUM", GIVES_WIDENED, false},
    [NDCL_PROD] = {"prod", "PROD", GIVES_WIDENED, false},
    [NDCL_MIN] = {"min", "MIN", GIVES_SAME, true},
    [NDCL_MAX] = {"max", "MAX", GIVES_SAME, true},
};

bool is_reduction(int reduction)
{
    return reduction >= FIRST_REDUCTION && reduction <= LAST_REDUCTION;
}

const operator_info *describe_reduction(int reduction)
{
    return &operators[reduction];
}

const char *ndcl_reduction_name(ndcl_reduction reduction)
{
    return is_reduction((int)reduction) ? operators[reduction].name : NULL;
}

ndcl_type result_type(int reduction, int input)
{
    const type_class class = describe_type(input)->class;
    if (operators[reduction].result == GIVES_SAME || class >= CLASS_FLOAT) return (ndcl_type)input;
    return class == CLASS_UNSIGNED ? NDCL_U64 : NDCL_I64;
}

ndcl_type working_type(int reduction, int input)
{
    return input == NDCL_F16 ? NDCL_F32 : result_type(reduction, input);
}

int state_bytes(int reduction, int input)
{
    return describe_type(working_type(reduction, input))->width;
}
