#include "families/reduce/operators.h"

#include "base/types.h"

static const operator_info operators[] = {
    [NDCL_SUM] = {"sum", "SUM", .result = GIVES_WIDENED},
    [NDCL_PROD] = {"prod", "PROD", .result = GIVES_WIDENED},
    [NDCL_MIN] = {"min", "MIN", GIVES_SAME, .needs_elements = true},
    [NDCL_MAX] = {"max", "MAX", GIVES_SAME, .needs_elements = true},
    [NDCL_ANY] = {"any", "ANY", .result = GIVES_BOOL},
    [NDCL_ALL] = {"all", "ALL", .result = GIVES_BOOL},
    [NDCL_COUNT_NONZERO] = {"count-nonzero", "COUNT_NONZERO", .result = GIVES_I64},
    [NDCL_MEAN] = {"mean", "MEAN", .result = GIVES_INEXACT},
    [NDCL_VAR] = {"var", "VAR", .result = GIVES_REAL},
    [NDCL_STD] = {"std", "VAR", .result = GIVES_REAL},
    [NDCL_NANSUM] = {"nansum", "NANSUM", GIVES_WIDENED, .without_nan = NDCL_SUM},
    [NDCL_NANMIN] = {"nanmin", "NANMIN", GIVES_SAME, NDCL_MIN, .needs_elements = true},
    [NDCL_NANMAX] = {"nanmax", "NANMAX", GIVES_SAME, NDCL_MAX, .needs_elements = true},
    [NDCL_NANMEAN] = {"nanmean", "NANMEAN", GIVES_INEXACT, .without_nan = NDCL_MEAN},
    [NDCL_ARGMIN] = {"argmin", "ARGMIN", GIVES_I64, .needs_elements = true, .needs_indices = true},
    [NDCL_ARGMAX] = {"argmax", "ARGMAX", GIVES_I64, .needs_elements = true, .needs_indices = true},
    [NDCL_NANVAR] = {"nanvar", "NANVAR", GIVES_REAL, .without_nan = NDCL_VAR},
    [NDCL_NANSTD] = {"nanstd", "NANVAR", GIVES_REAL, .without_nan = NDCL_VAR},
    [NDCL_NANARGMIN] = {"nanargmin", "NANARGMIN", GIVES_I64, NDCL_ARGMIN, .needs_elements = true,
                        .needs_indices = true},
    [NDCL_NANARGMAX] = {"nanargmax", "NANARGMAX", GIVES_I64, NDCL_ARGMAX, .needs_elements = true,
                        .needs_indices = true},
    [OPERATOR_FIND] = {"find", "FIND", GIVES_I64, .needs_indices = true},
    [OPERATOR_FIND_BY_ARRAY] = {"find-by-array", "FIND_BY_ARRAY", GIVES_I64, .needs_indices = true},
    [OPERATOR_DECLARED] = {"declared", "DECLARED", .result = GIVES_SAME},
    [OPERATOR_WEIGHTED_MEAN] = {"weighted-mean", "WEIGHTED_MEAN", .result = GIVES_INEXACT},
};

bool is_reduction(int reduction)
{
    return reduction >= FIRST_REDUCTION && reduction <= LAST_REDUCTION;
}

const operator_info *describe_reduction(int operation)
{
    return &operators[operation];
}

const char *ndcl_reduction_name(ndcl_reduction reduction)
{
    return is_reduction((int)reduction) ? operators[reduction].name : NULL;
}

int served_by(int operation, int input)
{
    if (operation == NDCL_STD) return NDCL_VAR;
    if (operation == NDCL_NANSTD) operation = NDCL_NANVAR;
    const int plain = operators[operation].without_nan;
    return plain && !is_inexact(input) ? plain : operation;
}

int result_type(int operation, int input)
{
    const bool is_unsigned = describe_type(input)->class == CLASS_UNSIGNED;
    switch (operators[operation].result) {
    case GIVES_WIDENED:
        if (is_inexact(input)) break;
        return is_unsigned ? NDCL_U64 : NDCL_I64;
    case GIVES_INEXACT:
        return is_inexact(input) ? input : NDCL_F64;
    case GIVES_REAL:
        return is_inexact(input) ? real_part_type(input) : NDCL_F64;
    case GIVES_BOOL:
        return NDCL_BOOL;
    case GIVES_I64:
        return NDCL_I64;
    case GIVES_SAME:
        break;
    }
    return input;
}

ndcl_type ndcl_reduction_type(ndcl_reduction reduction, ndcl_type source)
{
    if (!is_reduction((int)reduction) || !is_type((int)source)) return NDCL_NO_TYPE;
    return (ndcl_type)result_type((int)reduction, (int)source);
}

bool gives_values(int operation)
{
    return operators[operation].result != GIVES_BOOL && operators[operation].result != GIVES_I64;
}

int working_type(int operation, int input)
{
    if (is_inexact(input) || !gives_values(operation)) return computed_type(input);
    return result_type(operation, input);
}

bool accumulates_rounding(int operation, int input)
{
    if (operation == OPERATOR_DECLARED) return is_inexact(input);
    return gives_values(operation) && operators[operation].result != GIVES_SAME &&
           is_inexact(working_type(operation, input));
}

int state_bytes(int operation, int input)
{
    const int number = describe_type(working_type(operation, input))->width, index = 8;
    switch (served_by(operation, input)) {
    case NDCL_VAR:
    case NDCL_NANVAR:
        return number + 2 * describe_type(real_part_type(working_type(operation, input)))->width;
    case NDCL_NANMEAN:
    case OPERATOR_WEIGHTED_MEAN:
        return 2 * number;
    case NDCL_ARGMIN:
    case NDCL_ARGMAX:
    case NDCL_NANARGMIN:
    case NDCL_NANARGMAX:
        return 2 * (number > index ? number : index);
    default:
        return gives_values(operation) ? number : index;
    }
}
