#include "view/promotion.h"

#include "base/functions.h"
#include "view/scalar.h"

// Promoting is not associative: u8 and i8 give i16, which f16 cannot hold, though it holds both.
// NumPy's answer comes of taking the inexact types first, and the weak ones last.
static int promote_all(int type, const ndcl_array *values, int count)
{
    for (int inexact = 1; inexact >= 0; inexact--) {
        for (int i = 0; i < count; i++) {
            const int next = values[i].type;
            if (next != type && is_inexact(next) == inexact && !is_weak(&values[i]))
                type = type == NDCL_BOOL ? next : promote_types(type, next);
        }
    }
    for (int i = 0; i < count; i++) {
        if (is_weak(&values[i])) type = common_scalar_type(&values[i], type);
    }
    return type;
}

int common_type(const ndcl_array *values, int count)
{
    return promote_all(NDCL_BOOL, values, count);
}

int choose_computing_type(int function, const ndcl_array *inputs)
{
    const int count = count_inputs(function);
    if (describe_function(function)->form == FORM_WHERE) return common_type(inputs + 1, count - 1);

    const int type = computing_type(function, common_type(inputs, count));
    // Two integers that must become floats are not promoted with each other first.
    if (type && count == 2 && describe_function(function)->classes == FLOATS &&
        !is_weak(&inputs[0]) && !is_weak(&inputs[1]))
        return promote_all(NDCL_F16, inputs, count);
    return type;
}

ndcl_type ndcl_function_type(ndcl_function function, int count, const ndcl_array *inputs)
{
    if (!inputs || count < 1 || count != ndcl_function_inputs(function)) return NDCL_NO_TYPE;
    for (int i = 0; i < count; i++) {
        if (!is_type(inputs[i].type) || inputs[i].kind == NDCL_KIND_ERROR) return NDCL_NO_TYPE;
    }
    const int type = choose_computing_type((int)function, inputs);
    return type ? (ndcl_type)function_result_type((int)function, type) : NDCL_NO_TYPE;
}
