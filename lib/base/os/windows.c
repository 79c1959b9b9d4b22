#include "base/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <locale.h>
#include <malloc.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

const char os_opencl_library[] = "OpenCL.dll";
const char os_clblast_library[] = "clblast.dll";
const char os_cuda_library[] = "nvcuda.dll";
const char os_home_variable[] = "LOCALAPPDATA";
const char os_driver_advice[] = "install the driver from your GPU's maker, which has OpenCL in it";
const char os_path_separator[] = ";";
const bool os_has_huge_pages = false;

static int last_error(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_DELETE_PENDING:
        return ENOENT;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        return EBUSY;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        return ENOMEM;
    case ERROR_FILENAME_EXCED_RANGE:
        return ENAMETOOLONG;
    default:
        return EIO;
    }
}

static int outcome(BOOL succeeded)
{
    return succeeded ? 0 : last_error();
}

// Windows counts tenths of microseconds from 1601.
static double seconds_of(FILETIME time)
{
    const int64_t ticks = (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
    return (double)(ticks - INT64_C(116444736000000000)) / 1e7;
}

static int64_t count_ticks(void)
{
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    return ticks.QuadPart;
}

double os_now_ms(void)
{
    LARGE_INTEGER per_second;
    QueryPerformanceFrequency(&per_second);
    return (double)count_ticks() / (double)per_second.QuadPart * 1e3;
}

double os_date(void)
{
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    return seconds_of(now);
}

void os_sleep_ms(double ms)
{
    Sleep((DWORD)ceil(ms));
}

void os_yield(void)
{
    SwitchToThread();
}

void os_wait_ms(pthread_cond_t *condition, pthread_mutex_t *mutex, double ms)
{
    const double end = os_date() + ms / 1e3;
    const struct timespec deadline = {(time_t)end, (long)((end - floor(end)) * 1e9)};
    pthread_cond_timedwait(condition, mutex, &deadline);
}

// The DLL or the program that holds this code. It then stays loaded, as our threads need it to.
static HMODULE pin_this_module(void)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const void *)os_path_separator, &module);
    return module;
}

int os_start_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    enum { STACK_BYTES = 8 << 20 }; // A driver's compiler may run on it. The default is 1 MiB.
    pin_this_module();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const int error = pthread_create(thread, &attributes, run, argument);
    pthread_attr_destroy(&attributes);
    return error;
}

void os_join_thread(pthread_t thread)
{
    pthread_join(thread, NULL);
}

void os_after_fork(void (*handler)(void))
{
    (void)handler;
}

int os_processor_count(void)
{
    static atomic_int count;
    if (!count) {
        const int active = (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
        atomic_compare_exchange_strong(&count, &(int){0}, active > 1 ? active : 1);
    }
    return count;
}

// A DLL's handlers run after the other threads have been ended, whatever locks they held.
void os_before_exit(void (*handler)(void))
{
    if (pin_this_module() == GetModuleHandleW(NULL)) atexit(handler);
}

void *os_allocate_aligned(size_t alignment, size_t bytes)
{
    return _aligned_malloc(bytes, alignment);
}

void os_free_aligned(void *data)
{
    _aligned_free(data);
}

void *os_allocate_huge_pages(size_t bytes)
{
    enum { PAGE_BYTES = 4096 };
    return os_allocate_aligned(PAGE_BYTES, bytes);
}

enum { WIDE_CAPACITY = sizeof(file_path) };

typedef struct {
    wchar_t text[WIDE_CAPACITY];
} wide_text;

// Text that is too long, or is not UTF-8, comes out empty.
static wide_text widen(const char *text)
{
    wide_text wide;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide.text, WIDE_CAPACITY))
        wide.text[0] = L'\0';
    return wide;
}

static file_path narrow(const wchar_t *text)
{
    file_path path;
    if (!WideCharToMultiByte(CP_UTF8, 0, text, -1, path.text, sizeof path.text, NULL, NULL))
        path.text[0] = '\0';
    return path;
}

void *os_find_function(const char *library, const char *name)
{
    HMODULE module = library ? LoadLibraryW(widen(library).text) : NULL;
    FARPROC function = module ? GetProcAddress(module, name) : NULL;
    void *address;
    memcpy(&address, &function, sizeof address);
    return address;
}

typedef struct {
    int mode;
    char name[256];
} earlier_locale;

void *os_enter_c_locale(void)
{
    earlier_locale *earlier = calloc(1, sizeof *earlier);
    if (!earlier || *localeconv()->decimal_point == '.') return earlier;
    earlier->mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    snprintf(earlier->name, sizeof earlier->name, "%s", setlocale(LC_NUMERIC, NULL));
    setlocale(LC_NUMERIC, "C");
    return earlier;
}

void os_leave_c_locale(void *earlier)
{
    const earlier_locale *kept = earlier;
    if (*kept->name) setlocale(LC_NUMERIC, kept->name);
    if (kept->mode > 0) _configthreadlocale(kept->mode);
    free(earlier);
}

typedef struct environment {
    struct environment *older;
    size_t size;
    char *text; // Each "NAME=value" with its zero, and then another zero.
    const char *variables[];
} environment;

static environment *convert_environment(const wchar_t *block)
{
    size_t count = 0;
    const wchar_t *end = block;
    for (; *end; end += wcslen(end) + 1)
        count++;
    const int length = (int)(end - block + 1);
    const int size = WideCharToMultiByte(CP_UTF8, 0, block, length, NULL, 0, NULL, NULL);
    environment *made = calloc(1, sizeof *made + (count + 1) * sizeof(char *) + (size_t)size);
    if (!made) return NULL;
    made->size = (size_t)size;
    made->text = (char *)(made->variables + count + 1);
    WideCharToMultiByte(CP_UTF8, 0, block, length, made->text, size, NULL, NULL);
    const char **variable = made->variables;
    for (const char *text = made->text; *text; text += strlen(text) + 1)
        *variable++ = text;
    return made;
}

// Callers keep pointers into these copies, so each different one stays for good.
const char *const *os_environment(void)
{
    static const char *const cleared[] = {NULL};
    static SRWLOCK lock = SRWLOCK_INIT;
    static environment *newest;
    wchar_t *block = GetEnvironmentStringsW();
    environment *made = block ? convert_environment(block) : NULL;
    if (block) FreeEnvironmentStringsW(block);
    if (!made) return cleared;

    AcquireSRWLockExclusive(&lock);
    environment *kept = newest;
    while (kept && (kept->size != made->size || memcmp(kept->text, made->text, made->size) != 0))
        kept = kept->older;
    if (kept) {
        free(made);
    } else {
        made->older = newest;
        kept = newest = made;
    }
    ReleaseSRWLockExclusive(&lock);
    return kept->variables;
}

const char *os_variable(const char *name)
{
    const size_t length = strlen(name);
    for (const char *const *each = os_environment(); *each; each++) {
        if (_strnicmp(*each, name, length) == 0 && (*each)[length] == '=')
            return (*each)[length + 1] ? *each + length + 1 : NULL;
    }
    return NULL;
}

file_path os_user_caches(void)
{
    const char *caches = os_variable(os_home_variable);
    return os_path("%s", caches ? caches : "");
}

file_path os_pocl_cache(void)
{
    const char *caches = os_variable(os_home_variable), *temporary = os_variable("TEMP");
    return os_path("%s/pocl", caches ? caches : temporary ? temporary : ".");
}

static bool is_slash(char character)
{
    return character == '/' || character == '\\';
}

bool os_is_absolute(const char *path)
{
    return is_slash(path[0]) || (path[0] && path[1] == ':');
}

static wide_text full_path(const char *path)
{
    wide_text full;
    const DWORD length = GetFullPathNameW(widen(path).text, WIDE_CAPACITY, full.text, NULL);
    if (length == 0 || length >= WIDE_CAPACITY) full.text[0] = L'\0';
    return full;
}

// The prefix lifts the limit of 260 characters, and takes only a full path with backslashes.
static wide_text system_path(const char *path)
{
    const file_path full = narrow(full_path(path).text);
    const bool is_remote = strncmp(full.text, "\\\\", 2) == 0;
    if (!*full.text || (is_remote && strchr("?.", full.text[2]))) return widen(full.text);
    return widen(os_path(is_remote ? "\\\\?\\UNC%s" : "\\\\?\\%s", full.text + is_remote).text);
}

// Others may still read, write, replace and remove the file, as on POSIX.
static HANDLE open_file(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    return CreateFileW(system_path(path).text, access,
                       FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, creation,
                       flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

// A name is out of reach while a scanner of viruses holds its file, and after a removal until the
// last reader has gone. That looks like a lack of permission, but passes.
static bool is_worth_retrying(int error, int *tries)
{
    enum { MOST_TRIES = 8 };
    if ((error != EACCES && error != EBUSY) || *tries == MOST_TRIES) return false;
    Sleep(1U << (*tries)++);
    return true;
}

static int open_patiently(const char *path, DWORD access, DWORD creation, HANDLE *file)
{
    int error, tries = 0;
    do {
        *file = open_file(path, access, creation, 0);
        error = outcome(*file != INVALID_HANDLE_VALUE);
    } while (is_worth_retrying(error, &tries));
    return error;
}

file_path os_absolute_path(const char *path)
{
    wide_text real = full_path(path), final;
    HANDLE file = open_file(path, 0, OPEN_EXISTING, 0);
    if (file != INVALID_HANDLE_VALUE) {
        const DWORD length = GetFinalPathNameByHandleW(file, final.text, WIDE_CAPACITY, 0);
        if (length > 0 && length < WIDE_CAPACITY) real = final;
        CloseHandle(file);
    }
    file_path found = narrow(real.text);
    for (char *slash = found.text; (slash = strchr(slash, '\\'));)
        *slash = '/';
    if (strncmp(found.text, "//?/UNC/", 8) == 0) return os_path("//%s", found.text + 8);
    return strncmp(found.text, "//?/", 4) == 0 ? os_path("%s", found.text + 4) : found;
}

file_path os_parent_of(const char *path)
{
    const int drive = path[0] && path[1] == ':' ? 2 : 0, root = drive + is_slash(path[drive]);
    int end = (int)strlen(path);
    while (end > root && is_slash(path[end - 1]))
        end--;
    while (end > root && !is_slash(path[end - 1]))
        end--;
    while (end > root && is_slash(path[end - 1]))
        end--;
    return end ? os_path("%.*s", end, path) : os_path(".");
}

// Returns the rest of the pattern if its first element matches, or else null.
static const char *match_character(char character, const char *pattern)
{
    if (*pattern != '[') return *pattern == '?' || *pattern == character ? pattern + 1 : NULL;
    bool is_listed = false;
    for (pattern++; *pattern != ']'; pattern++) {
        const char first = *pattern;
        if (pattern[1] == '-') pattern += 2;
        is_listed |= first <= character && character <= *pattern;
    }
    return is_listed ? pattern + 1 : NULL;
}

// Windows' own patterns have no brackets, and ignore case.
bool os_name_matches(const char *name, const char *pattern)
{
    const char *after_star = NULL, *starred = NULL;
    while (*name || *pattern) {
        const char *rest = *name && *pattern ? match_character(*name, pattern) : NULL;
        if (*pattern == '*') {
            after_star = ++pattern;
            starred = name;
        } else if (rest) {
            pattern = rest;
            name++;
        } else if (starred && *starred) {
            pattern = after_star;
            name = ++starred;
        } else {
            return false;
        }
    }
    return true;
}

// A file system without access control lists, such as FAT, lets anyone write.
static bool may_anyone_write(HANDLE file)
{
    _Alignas(void *) BYTE descriptor[8192];
    BOOL is_present, is_default;
    ACL *list;
    if (!GetKernelObjectSecurity(file, DACL_SECURITY_INFORMATION, descriptor, sizeof descriptor,
                                 &(DWORD){0}) ||
        !GetSecurityDescriptorDacl(descriptor, &is_present, &list, &is_default))
        return false;
    if (!is_present || !list) return true;
    void *entry;
    for (DWORD i = 0; GetAce(list, i, &entry); i++) {
        ACCESS_ALLOWED_ACE *grant = entry;
        if (grant->Header.AceType == ACCESS_ALLOWED_ACE_TYPE &&
            !(grant->Header.AceFlags & INHERIT_ONLY_ACE) &&
            grant->Mask & (FILE_WRITE_DATA | GENERIC_WRITE | GENERIC_ALL) &&
            IsWellKnownSid(&grant->SidStart, WinWorldSid))
            return true;
    }
    return false;
}

static int examine_open(HANDLE file, file_facts *facts)
{
    BY_HANDLE_FILE_INFORMATION status;
    *facts = (file_facts){.owner_may_read = true};
    if (GetFileType(file) != FILE_TYPE_DISK) return 0;
    if (!GetFileInformationByHandle(file, &status)) return last_error();
    facts->size = (int64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
    facts->modified = seconds_of(status.ftLastWriteTime);
    facts->is_regular = !(status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY);
    return 0;
}

int os_examine(const char *path, file_facts *facts)
{
    *facts = (file_facts){0};
    HANDLE file = open_file(path, FILE_READ_ATTRIBUTES | READ_CONTROL, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) return last_error();
    const int error = examine_open(file, facts);
    facts->anyone_may_write = may_anyone_write(file);
    CloseHandle(file);
    return error;
}

// For a directory, this is the right to add a file.
bool os_may_write(const char *path)
{
    HANDLE file = open_file(path, FILE_WRITE_DATA, OPEN_EXISTING, 0);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

// Process ids alone repeat between the hosts that share a directory.
static file_path name_draft(const char *path)
{
    static atomic_uint drafts;
    const uint64_t ours = (uint64_t)GetCurrentProcessId() << 44 ^ (uint64_t)drafts++ << 32;
    return os_path("%s.%016" PRIx64 ".tmp", path, ours ^ (uint64_t)count_ticks());
}

static HANDLE open_temporary(const char *directory)
{
    return open_file(name_draft(os_path("%s/ndcl", directory).text).text,
                     GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                     FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
}

int os_try_room(const char *directory, int64_t bytes)
{
    HANDLE file = open_temporary(directory);
    if (file == INVALID_HANDLE_VALUE) return last_error();
    const LARGE_INTEGER end = {.QuadPart = bytes};
    const int error = outcome(SetFilePointerEx(file, end, NULL, FILE_BEGIN) && SetEndOfFile(file));
    CloseHandle(file);
    return error == ENOSPC ? error : 0;
}

enum { MOST_BYTES_AT_ONCE = 1 << 30 };

static DWORD next_piece(size_t rest)
{
    return rest < MOST_BYTES_AT_ONCE ? (DWORD)rest : MOST_BYTES_AT_ONCE;
}

static int read_whole(HANDLE file, blob *contents)
{
    file_facts facts;
    const int error = examine_open(file, &facts);
    if (error) return error;
    if (!facts.is_regular) return GetFileType(file) == FILE_TYPE_DISK ? EISDIR : EINVAL;

    const size_t size = (size_t)facts.size;
    char *data = malloc(size + 1);
    if (!data) return ENOMEM;
    *contents = (blob){data, 0};
    for (DWORD count = 1; count && contents->size < size; contents->size += count) {
        if (!ReadFile(file, data + contents->size, next_piece(size - contents->size), &count, NULL))
            return last_error();
    }
    data[contents->size] = '\0';
    return 0;
}

int os_read_file(const char *path, blob *contents)
{
    *contents = (blob){0};
    HANDLE file;
    int error = open_patiently(path, GENERIC_READ, OPEN_EXISTING, &file);
    if (error) return error;
    error = read_whole(file, contents);
    CloseHandle(file);
    if (error) {
        free(contents->data);
        *contents = (blob){0};
    }
    return error;
}

// No C library here has streams in memory. Windows keeps such a file in its cache.
FILE *os_open_text(blob *text)
{
    *text = (blob){0};
    wide_text directory;
    if (!GetTempPathW(WIDE_CAPACITY, directory.text)) return NULL;
    HANDLE file = open_temporary(narrow(directory.text).text);
    if (file == INVALID_HANDLE_VALUE) return NULL;
    const int descriptor = _open_osfhandle((intptr_t)file, _O_RDWR | _O_BINARY);
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, "w+b");
    if (descriptor < 0) CloseHandle(file);
    if (descriptor >= 0 && !stream) _close(descriptor);
    return stream;
}

bool os_close_text(FILE *stream, blob *text)
{
    HANDLE file = (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
    const bool is_read = !ferror(stream) && !fseek(stream, 0, SEEK_SET) && !read_whole(file, text);
    return fclose(stream) == 0 && is_read;
}

static int write_file(const char *path, DWORD access, DWORD creation, blob contents)
{
    HANDLE file;
    int error = open_patiently(path, access, creation, &file);
    if (error) return error;
    DWORD count = 0;
    for (size_t done = 0; done < contents.size && !error; done += count)
        error = outcome(WriteFile(file, (const char *)contents.data + done,
                                  next_piece(contents.size - done), &count, NULL));
    const int late_error = outcome(CloseHandle(file));
    return error ? error : late_error;
}

static int move(const char *from, const char *to)
{
    return outcome(
        MoveFileExW(system_path(from).text, system_path(to).text, MOVEFILE_REPLACE_EXISTING));
}

// A file that is open cannot be replaced, but its readers are brief. If they never pause, it is
// moved aside first, and for that moment there is none.
static int move_over(const char *from, const char *to)
{
    int error, tries = 0;
    do {
        error = move(from, to);
    } while (is_worth_retrying(error, &tries));

    file_facts old;
    const file_path aside = name_draft(to);
    if (error != EACCES || os_examine(to, &old) || !old.is_regular || !os_may_write(to) ||
        move(to, aside.text))
        return error;
    error = move(from, to);
    if (error)
        move(aside.text, to);
    else
        os_remove(aside.text);
    return error;
}

int os_replace_file(const char *path, blob contents)
{
    const file_path draft = name_draft(path);
    int error = write_file(draft.text, GENERIC_WRITE, CREATE_NEW, contents);
    if (error == EEXIST) return error;
    if (!error) error = move_over(draft.text, path);
    if (error) os_remove(draft.text);
    return error;
}

// Whatever is under %LOCALAPPDATA% is private by inheritance.
int os_make_directory(const char *path, bool is_private)
{
    (void)is_private;
    file_path parent = os_path("%s", path);
    for (char *slash = parent.text; *slash && (slash = strpbrk(slash + 1, "/\\"));) {
        *slash = '\0';
        CreateDirectoryW(system_path(parent.text).text, NULL);
        *slash = '/';
    }
    const int error = outcome(CreateDirectoryW(system_path(path).text, NULL));
    return error == EEXIST ? 0 : error;
}

int os_create_file(const char *path)
{
    return write_file(path, GENERIC_WRITE, CREATE_NEW, (blob){0});
}

int os_append_to_file(const char *path, blob contents)
{
    return write_file(path, FILE_APPEND_DATA, OPEN_EXISTING, contents);
}

int os_touch(const char *path)
{
    HANDLE file = open_file(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE) return last_error();
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    const int error = outcome(SetFileTime(file, NULL, NULL, &now));
    CloseHandle(file);
    return error;
}

int os_remove(const char *path)
{
    return outcome(DeleteFileW(system_path(path).text));
}

static int compare_names(const void *a, const void *b)
{
    return wcscmp(((const WIN32_FIND_DATAW *)a)->cFileName,
                  ((const WIN32_FIND_DATAW *)b)->cFileName);
}

int os_list_directory(const char *path, void (*visit)(const char *name, void *context),
                      void *context)
{
    if (!*path) return ENOENT;
    WIN32_FIND_DATAW next, *all = NULL;
    HANDLE search = FindFirstFileW(system_path(os_path("%s/*", path).text).text, &next);
    if (search == INVALID_HANDLE_VALUE) return last_error();
    size_t count = 0;
    int error = 0;
    while (!error) {
        // The room doubles whenever the count reaches a power of two.
        WIN32_FIND_DATAW *grown =
            count & (count - 1) ? all : realloc(all, (2 * count + 1) * sizeof next);
        if (!grown) {
            error = ENOMEM;
            break;
        }
        all = grown;
        all[count++] = next;
        if (FindNextFileW(search, &next)) continue;
        if (GetLastError() != ERROR_NO_MORE_FILES) error = last_error();
        break;
    }
    FindClose(search);
    if (!error) qsort(all, count, sizeof next, compare_names);
    for (size_t i = 0; i < count && !error; i++)
        visit(narrow(all[i].cFileName).text, context);
    free(all);
    return error;
}
