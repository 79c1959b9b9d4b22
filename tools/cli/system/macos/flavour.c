#include "cli/system/posix/flavour.h"

#include "cli/system/process.h"

#include <crt_externs.h>

const char *find_memory_directory(void)
{
    return NULL;
}

void prefer_huge_pages(void *data, size_t bytes)
{
    (void)data, (void)bytes;
}

char **list_environment(void)
{
    return *_NSGetEnviron();
}
