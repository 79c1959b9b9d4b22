#include "cli/system/process.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

const char home_variable[] = "HOME";

double now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

int count_processors(void)
{
    return (int)sysconf(_SC_NPROCESSORS_ONLN);
}

void describe_system(char *text, size_t capacity)
{
    struct utsname system = {0};
    uname(&system);
    snprintf(text, capacity, "%s %s, %s", system.sysname, system.release, system.machine);
}

void prepare_terminal(void)
{
}

bool is_error_stream_a_terminal(void)
{
    return isatty(STDERR_FILENO);
}

void set_variable(const char *name, const char *value)
{
    setenv(name, value, true);
}

void find_pocl_cache(char path[PATH_BYTES])
{
    const char *caches = getenv("XDG_CACHE_HOME"), *home = getenv(home_variable);
    if (caches && *caches)
        snprintf(path, PATH_BYTES, "%s/pocl/kcache", caches);
    else if (home && *home)
        snprintf(path, PATH_BYTES, "%s/.cache/pocl/kcache", home);
    else
        snprintf(path, PATH_BYTES, "/tmp/pocl/kcache");
}

void *load_function(const char *library, const char *name, const char **reason)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    void *function = handle ? dlsym(handle, name) : NULL;
    *reason = function ? NULL : dlerror();
    return function;
}
