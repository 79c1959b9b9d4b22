#define _GNU_SOURCE // For ST_NOEXEC and environ.
#include "cli/system/posix/flavour.h"

#include "cli/system/process.h"

#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

// PoCL runs code from its cache, which a container's /dev/shm may forbid.
const char *find_memory_directory(void)
{
    struct statvfs memory;
    return statvfs("/dev/shm", &memory) || memory.f_flag & (ST_NOEXEC | ST_RDONLY) ? NULL
                                                                                   : "/dev/shm";
}

void prefer_huge_pages(void *data, size_t bytes)
{
    madvise(data, bytes, MADV_HUGEPAGE);
}

char **list_environment(void)
{
    return environ;
}
