#include "base/os/posix.h"

#include <crt_externs.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/acl.h>

const char os_opencl_library[] = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
const char os_clblast_library[] = "libclblast.1.dylib";
const char os_cuda_library[] = "libcuda.dylib";
const char os_home_variable[] = "HOME";
const char os_driver_advice[] = "this macOS has no OpenCL of its own";
const bool os_has_huge_pages = false;

void os_before_exit(void (*handler)(void))
{
    atexit(handler);
}

void advise_huge_pages(void *pages, size_t bytes)
{
    (void)pages, (void)bytes;
}

FILE *os_open_text(blob *text)
{
    *text = (blob){0};
    return open_memstream((char **)&text->data, &text->size);
}

// A library cannot link to `environ` here.
const char *const *os_environment(void)
{
    static const char *const cleared[] = {NULL};
    return *_NSGetEnviron() ? (const char *const *)*_NSGetEnviron() : cleared;
}

file_path os_user_caches(void)
{
    const char *home = getenv(os_home_variable);
    return home && *home ? os_path("%s/Library/Caches", home) : (file_path){""};
}

struct timespec time_of_modification(const struct stat *status)
{
    return status->st_mtimespec;
}

int reserve_room(int file, int64_t bytes)
{
    fstore_t room = {.fst_flags = F_ALLOCATEALL, .fst_posmode = F_PEOFPOSMODE, .fst_length = bytes};
    return fcntl(file, F_PREALLOCATE, &room) < 0 ? errno : 0;
}

void copy_access_list(int file, const char *old_path)
{
    acl_t entries = acl_get_file(old_path, ACL_TYPE_EXTENDED);
    if (!entries) entries = acl_init(0);
    if (!entries) return;
    acl_set_fd(file, entries);
    acl_free(entries);
}
