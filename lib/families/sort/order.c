#include "families/sort/order.h"

#include "base/types.h"

key_order describe_order(int type, sort_direction direction)
{
    const type_info *part = describe_type(real_part_type(type));
    const uint64_t sign = UINT64_C(1) << (8 * part->width - 1);
    const uint64_t fraction_end = is_inexact(type) ? UINT64_C(1) << (part->digits - 1) : sign;
    return (key_order){
        .flip =
            (part->class == CLASS_SIGNED ? sign : 0) ^ (direction == ASCENDING ? 0 : UINT64_MAX),
        .infinity = sign - fraction_end,
        .is_complex = is_among(type, COMPLEXES),
        .nan_first = direction == DESCENDING_FROM_NAN,
    };
}
