#include <ndcl.h>

const char *ndcl_version(void)
{
    return NDCL_VERSION;
}
