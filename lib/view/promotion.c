#include "view/promotion.h"

#include "base/types.h"
#include "view/scalar.h"

// Promoting is not associative: u8 and i8 give i16, which f16 cannot hold, though it holds both.
// NumPy's answer comes of taking the inexact types first, and the weak ones last.
int promote_all(int type, const ndcl_array *values, int count)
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
