#include "families/fused/chain.h"

#include "families/elementwise/functions.h"
#include "families/reduce/family.h"

#include <string.h>

int type_at(const signature *id, int n)
{
    if (id->kernel) return launched_type(*id, n);
    if (n > 0) return id->type;
    return is_reducing(id) ? result_type(id->operation, id->type) : id->target;
}

bool is_reducing(const signature *id)
{
    return id->kernel ? reduces(id->kernel) : id->family == &reduce_family;
}

bool only_moves(const signature *id)
{
    return id->family == &copy_family && id->width;
}

bool defines_names(const signature *id)
{
    if (!id->kernel || !id->kernel->listing) return false;
    return *id->kernel->texts.part[PART_PREAMBLE] || strchr(id->kernel->listing, '#');
}

bool may_repeat(const signature *id)
{
    const char *body = id->kernel->texts.part[PART_BODY];
    return !body || !strchr(body, '#');
}

int stored_twin(int type)
{
    return type == NDCL_BOOL || computed_type(type) != type ? serving_type(BY_WIDTH, type) : type;
}
