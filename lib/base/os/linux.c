#define _GNU_SOURCE // For fopencookie.
#include "base/os/posix.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/xattr.h>
#include <unistd.h>

const char os_opencl_library[] = "libOpenCL.so.1";
const char os_clblast_library[] = "libclblast.so.1";
const char os_cuda_library[] = "libcuda.so.1";
const char os_home_variable[] = "HOME";
const char os_driver_advice[] = "install your GPU's OpenCL driver, or PoCL to run on the CPU, and "
                                "check that /etc/OpenCL/vendors has its .icd file";
const bool os_has_huge_pages = true;

#ifdef __GLIBC__
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
extern void *__dso_handle;

static void (*exit_handler)(void);

static void run_exit_handler(void *unused)
{
    (void)unused;
    exit_handler();
}
#endif

// atexit alone comes too late for the static objects that a compiler creates after this call. A
// thread's own destructors run before all of those.
void os_before_exit(void (*handler)(void))
{
    atexit(handler);
#ifdef __GLIBC__
    if (syscall(SYS_gettid) != getpid()) return;
    exit_handler = handler;
    __cxa_thread_atexit_impl(run_exit_handler, NULL, &__dso_handle);
#endif
}

void advise_huge_pages(void *pages, size_t bytes)
{
    madvise(pages, bytes, MADV_HUGEPAGE);
}

static ssize_t append_text(void *cookie, const char *bytes, size_t count)
{
    blob *text = cookie;
    char *grown = realloc(text->data, text->size + count + 1);
    if (!grown) return 0;
    memcpy(grown + text->size, bytes, count);
    *text = (blob){grown, text->size + count};
    grown[text->size] = '\0';
    return (ssize_t)count;
}

// glibc's open_memstream drops what it has no memory for, and sets no error.
FILE *os_open_text(blob *text)
{
    *text = (blob){calloc(1, 1), 0};
    if (!text->data) return NULL;
    return fopencookie(text, "w", (cookie_io_functions_t){.write = append_text});
}

const char *const *os_environment(void)
{
    static const char *const cleared[] = {NULL};
    return environ ? (const char *const *)environ : cleared;
}

file_path os_user_caches(void)
{
    // The XDG specification has relative paths ignored.
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv(os_home_variable);
    if (caches && *caches == '/') return os_path("%s", caches);
    return home && *home ? os_path("%s/.cache", home) : (file_path){""};
}

struct timespec time_of_modification(const struct stat *status)
{
    return status->st_mtim;
}

int reserve_room(int file, int64_t bytes)
{
    return posix_fallocate(file, 0, bytes);
}

void copy_access_list(int file, const char *old_path)
{
    static const char access_list[] = "system.posix_acl_access";
    char entries[4096];
    const ssize_t size = getxattr(old_path, access_list, entries, sizeof entries);
    if (size > 0)
        fsetxattr(file, access_list, entries, (size_t)size, 0);
    else
        fremovexattr(file, access_list);
}
