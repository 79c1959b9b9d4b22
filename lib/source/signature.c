#include "source/signature.h"

#include "base/operators.h"
#include "base/types.h"

#include <stdio.h>

signature_name name_signature(signature id)
{
    signature_name name = {""};
    const char *type = ndcl_type_name((ndcl_type)id.type);
    const char *suffix = id.wide ? ".wide" : "";
    switch ((program_family)id.family) {
    case FAMILY_COPY:
        snprintf(name.text, sizeof name.text, "copy.w%d%s", id.width, suffix);
        break;
    case FAMILY_CAST:
        snprintf(name.text, sizeof name.text, "cast.%s.%s%s", type,
                 ndcl_type_name((ndcl_type)id.target), suffix);
        break;
    case FAMILY_REVERSE:
        snprintf(name.text, sizeof name.text, "reverse.w%d%s", id.width, suffix);
        break;
    case FAMILY_TURN:
        snprintf(name.text, sizeof name.text, "turn.w%d%s", id.width, suffix);
        break;
    case FAMILY_REDUCE:
        snprintf(name.text, sizeof name.text, "reduce.%s.%s%s",
                 describe_reduction(id.operation)->name, type, suffix);
        break;
    case FAMILY_SCAN:
        snprintf(name.text, sizeof name.text, "scan.%s.%s%s",
                 describe_reduction(id.operation)->name, type, suffix);
        break;
    }
    return name;
}

signature copy_signature(int from, int to)
{
    if (cast_is_move(from, to))
        return (signature){.family = FAMILY_COPY, .width = (uint8_t)describe_type(from)->width};
    return (signature){.family = FAMILY_CAST, .type = (uint8_t)from, .target = (uint8_t)to};
}

signature reverse_signature(int type)
{
    return (signature){.family = FAMILY_REVERSE, .width = (uint8_t)describe_type(type)->width};
}

signature turn_signature(int type)
{
    return (signature){.family = FAMILY_TURN, .width = (uint8_t)describe_type(type)->width};
}

signature reduce_signature(int operation, int type)
{
    return (signature){.family = FAMILY_REDUCE,
                       .operation = (uint8_t)served_by(operation, type),
                       .type = (uint8_t)type};
}

signature scan_signature(ndcl_reduction reduction, int type)
{
    return (signature){
        .family = FAMILY_SCAN, .operation = (uint8_t)reduction, .type = (uint8_t)type};
}

int input_width(signature id)
{
    return id.width ? id.width : describe_type(id.type)->width;
}
