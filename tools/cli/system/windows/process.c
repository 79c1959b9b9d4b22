#include "cli/system/process.h"

#include "cli/system/windows/errors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char home_variable[] = "LOCALAPPDATA";

// MinGW's start-up code would otherwise take the star of `map=x*x` for a pattern of file names.
int _dowildcard = 0;

double now_ms(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart * 1e3;
}

int count_processors(void)
{
    return (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

void describe_system(char *text, size_t capacity)
{
    OSVERSIONINFOA version = {.dwOSVersionInfoSize = sizeof version};
    GetVersionExA(&version);
    const char *processor = getenv("PROCESSOR_ARCHITECTURE");
    snprintf(text, capacity, "Windows %lu.%lu.%lu, %s", version.dwMajorVersion,
             version.dwMinorVersion, version.dwBuildNumber, processor ? processor : "");
}

static UINT earlier_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(earlier_code_page);
}

void prepare_terminal(void)
{
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page && SetConsoleOutputCP(CP_UTF8)) atexit(restore_code_page);
}

bool is_error_stream_a_terminal(void)
{
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void set_variable(const char *name, const char *value)
{
    _putenv_s(name, value);
}

char **list_environment(void)
{
    return _environ;
}

void find_pocl_cache(char path[PATH_BYTES])
{
    const char *caches = getenv(home_variable);
    if (!caches) caches = getenv("TEMP");
    snprintf(path, PATH_BYTES, "%s/pocl", caches ? caches : ".");
}

static const char *explain_failure(const char *library)
{
    static char explanation[PATH_BYTES];
    char words[256] = "";
    FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, GetLastError(),
                   0, words, sizeof words, NULL);
    snprintf(explanation, sizeof explanation, "%s, or a library that it needs: %.*s", library,
             (int)strcspn(words, ".\r\n"), words);
    return explanation;
}

void *load_function(const char *library, const char *name, const char **reason)
{
    // A driver's own libraries lie beside it.
    const DWORD flags = strchr(library, '\\') ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
    HMODULE module = LoadLibraryExA(library, NULL, flags);
    FARPROC function = module ? GetProcAddress(module, name) : NULL;
    *reason = function ? NULL : explain_failure(library);
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}
