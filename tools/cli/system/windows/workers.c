#include "cli/system/workers.h"

#include "cli/system/files.h"
#include "cli/system/windows/errors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// It marks a worker, and holds the two handles that it inherits.
#define WORKER_VARIABLE "NDCL_WORKER_HANDLES"

static HANDLE to_parent;

static HANDLE start_this_command_again(void)
{
    wchar_t program[PATH_BYTES], *line = _wcsdup(GetCommandLineW());
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                          .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION made = {0};
    if (line && GetModuleFileNameW(NULL, program, PATH_BYTES) &&
        CreateProcessW(program, line, NULL, NULL, TRUE, 0, NULL, NULL, &start, &made))
        CloseHandle(made.hThread);
    free(line);
    return made.hProcess;
}

static bool read_report(HANDLE from_workers, char *report, DWORD bytes)
{
    for (DWORD done = 0, count; done < bytes; done += count)
        if (!ReadFile(from_workers, report + done, bytes - done, &count, NULL)) return false;
    return true;
}

bool run_workers(const crew *workers)
{
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, .bInheritHandle = TRUE};
    HANDLE memory = CreateFileMappingW(INVALID_HANDLE_VALUE, &inherited, PAGE_READWRITE, 0,
                                       (DWORD)workers->shared_bytes, NULL);
    void *shared = memory ? MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    HANDLE from_workers;
    if (!succeeded(shared && CreatePipe(&from_workers, &to_parent, &inherited, 0))) return false;
    SetHandleInformation(from_workers, HANDLE_FLAG_INHERIT, 0);
    memcpy(shared, workers->shared, workers->shared_bytes);
    HANDLE *started = calloc((size_t)workers->count, sizeof *started);
    if (!started) return false;

    char handles[64];
    snprintf(handles, sizeof handles, "%ld %ld", HandleToLong(memory), HandleToLong(to_parent));
    SetEnvironmentVariableA(WORKER_VARIABLE, handles);
    fflush(stdout);
    for (int i = 0; i < workers->count; i++)
        started[i] = start_this_command_again();
    SetEnvironmentVariableA(WORKER_VARIABLE, NULL);
    CloseHandle(to_parent);

    while (read_report(from_workers, workers->report, (DWORD)workers->report_bytes))
        workers->receive(workers->report, workers->receiver);
    for (int i = 0; i < workers->count; i++) {
        if (!started[i]) continue;
        WaitForSingleObject(started[i], INFINITE);
        CloseHandle(started[i]);
    }
    free(started);
    CloseHandle(from_workers);
    UnmapViewOfFile(shared);
    CloseHandle(memory);
    return true;
}

void join_workers(worker_body *work, const void *context)
{
    char *handles = getenv(WORKER_VARIABLE);
    if (!handles) return;
    HANDLE memory = LongToHandle(strtol(handles, &handles, 10));
    to_parent = LongToHandle(strtol(handles, NULL, 10));
    void *shared = MapViewOfFile(memory, FILE_MAP_WRITE, 0, 0, 0);
    if (shared) work(shared, context);
    exit(!shared);
}

bool send_report(const void *report, size_t bytes)
{
    return WriteFile(to_parent, report, (DWORD)bytes, &(DWORD){0}, NULL);
}
