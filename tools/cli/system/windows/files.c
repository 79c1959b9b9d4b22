// The executable's manifest makes UTF-8 the code page, so the narrow functions take any path.
#include "cli/system/files.h"

#include "cli/system/windows/errors.h"

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static HANDLE open_to_examine(const char *path, DWORD access)
{
    HANDLE file = CreateFileA(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return succeeded(file != INVALID_HANDLE_VALUE) ? file : NULL;
}

int open_for_reading(const char *path)
{
    HANDLE file = open_to_examine(path, GENERIC_READ);
    return file ? _open_osfhandle((intptr_t)file, _O_RDONLY | _O_BINARY) : -1;
}

int64_t read_at(int descriptor, void *data, size_t bytes, int64_t position)
{
    enum { MOST_AT_ONCE = 1 << 30 };
    if (_lseeki64(descriptor, position, SEEK_SET) < 0) return -1;
    size_t done = 0;
    for (int count = 1; count && done < bytes; done += (size_t)count) {
        const size_t piece = bytes - done < MOST_AT_ONCE ? bytes - done : MOST_AT_ONCE;
        count = _read(descriptor, (char *)data + done, (unsigned)piece);
        if (count < 0) return -1;
    }
    return (int64_t)done;
}

// A file that is really mapped cannot be replaced.
void *map_file(int descriptor, size_t bytes)
{
    void *copy = calloc(bytes, 1);
    if (!copy || read_at(descriptor, copy, bytes, 0) >= 0) return copy;
    free(copy);
    return NULL;
}

void unmap_file(void *mapping, size_t bytes)
{
    (void)bytes;
    free(mapping);
}

void *allocate_large(size_t bytes)
{
    return malloc(bytes);
}

static bool complete_path(const char *name, char path[PATH_BYTES])
{
    const DWORD length = GetFullPathNameA(name, PATH_BYTES, path, NULL);
    if (length >= PATH_BYTES) errno = ENAMETOOLONG;
    return succeeded(length > 0) && length < PATH_BYTES;
}

bool resolve_path(const char *name, char path[PATH_BYTES])
{
    HANDLE file = open_to_examine(name, 0);
    if (!file) return false;
    char final[PATH_BYTES];
    const DWORD length = GetFinalPathNameByHandleA(file, final, sizeof final, 0);
    CloseHandle(file);
    // It begins with \\?\, and then has a drive or the word UNC.
    if (length < 6 || length >= sizeof final) return complete_path(name, path);
    const bool has_drive = final[5] == ':';
    snprintf(path, PATH_BYTES, has_drive ? "%s" : "\\%s", final + (has_drive ? 4 : 7));
    return true;
}

bool locate(const char *name, location *target)
{
    if (!resolve_path(name, target->path) && !complete_path(name, target->path)) return false;
    char parent[PATH_BYTES];
    memcpy(parent, target->path, sizeof parent);
    char *slash = strrchr(parent, '\\');
    if (slash) slash[1] = '\0';
    return resolve_path(parent, target->directory);
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    HANDLE file = open_to_examine(path, 0);
    const bool is_known =
        file && GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, facts);
    if (file) CloseHandle(file);
    return is_known;
}

bool is_one_file(const char *first, const char *second, bool as_directory)
{
    BY_HANDLE_FILE_INFORMATION a, b;
    return identify(first, &a) && identify(second, &b) &&
           (bool)(a.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == as_directory &&
           a.dwVolumeSerialNumber == b.dwVolumeSerialNumber &&
           a.nFileIndexHigh == b.nFileIndexHigh && a.nFileIndexLow == b.nFileIndexLow;
}

static void widen_last_name(const char *path, wchar_t name[PATH_BYTES])
{
    const char *slash = strrchr(path, '\\');
    if (!MultiByteToWideChar(CP_ACP, 0, slash ? slash : path, -1, name, PATH_BYTES)) *name = L'\0';
}

bool has_same_last_name(const char *first, const char *second)
{
    wchar_t a[PATH_BYTES], b[PATH_BYTES];
    widen_last_name(first, a);
    widen_last_name(second, b);
    return CompareStringOrdinal(a, -1, b, -1, TRUE) == CSTR_EQUAL;
}

bool is_name_taken(const char *path)
{
    return GetFileAttributesA(path) != INVALID_FILE_ATTRIBUTES;
}

bool make_unique_directory(char *pattern)
{
    enum { DIGITS = 6, MOST_TRIES = 1000 };
    char *end = pattern + strlen(pattern) - DIGITS;
    for (DWORD tries = 0; tries < MOST_TRIES; tries++) {
        snprintf(end, DIGITS + 1, "%06lx", (GetCurrentProcessId() * MOST_TRIES + tries) & 0xffffff);
        if (succeeded(CreateDirectoryA(pattern, NULL))) return true;
        if (errno != EEXIST) break;
    }
    return false;
}

bool make_scratch_directory(bool in_memory, char path[PATH_BYTES])
{
    (void)in_memory;
    char parent[MAX_PATH * 3] = "";
    GetTempPathA(sizeof parent, parent);
    snprintf(path, PATH_BYTES, "%sndcl-XXXXXX", parent);
    return make_unique_directory(path);
}

// NOLINTNEXTLINE(misc-no-recursion): the length of a path bounds it.
void remove_tree(const char *directory)
{
    char path[PATH_BYTES];
    WIN32_FIND_DATAA each;
    snprintf(path, sizeof path, "%s\\*", directory);
    HANDLE search = FindFirstFileA(path, &each);
    for (bool found = search != INVALID_HANDLE_VALUE; found; found = FindNextFileA(search, &each)) {
        if (!strcmp(each.cFileName, ".") || !strcmp(each.cFileName, "..")) continue;
        snprintf(path, sizeof path, "%s\\%s", directory, each.cFileName);
        // What a link leads to is not ours.
        if (!DeleteFileA(path) && !RemoveDirectoryA(path) &&
            !(each.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT))
            remove_tree(path);
    }
    FindClose(search);
    RemoveDirectoryA(directory);
}

static void (*cleaning)(void);

static BOOL WINAPI clean_and_pass_on(DWORD event)
{
    (void)event;
    cleaning();
    return FALSE;
}

void clean_up_on_interrupt(void (*clean)(void))
{
    cleaning = clean;
    SetConsoleCtrlHandler(clean_and_pass_on, TRUE);
}

// Without this, a crash could lose both the old file and the new.
static bool put_on_disk(const char *path)
{
    HANDLE file = open_to_examine(path, GENERIC_WRITE);
    const bool is_on_disk = file && succeeded(FlushFileBuffers(file));
    if (file) CloseHandle(file);
    return is_on_disk;
}

const char *put_in_place(const char *draft, const char *path, const char *backup)
{
    if (!is_name_taken(path)) return succeeded(MoveFileA(draft, path)) ? NULL : path;
    if (backup && is_name_taken(backup)) {
        errno = EEXIST;
        return backup;
    }
    if (!put_on_disk(draft)) return path;
    // Without a backup, a failure halfway would leave no old file.
    char aside[PATH_BYTES + sizeof ".old"];
    snprintf(aside, sizeof aside, "%s.old", draft);
    const char *old = backup ? backup : aside;
    const bool is_replaced =
        succeeded(ReplaceFileA(path, draft, old, REPLACEFILE_IGNORE_MERGE_ERRORS, NULL, NULL));
    if (!is_replaced && !is_name_taken(path)) MoveFileA(old, path);
    if (is_replaced && !backup) DeleteFileA(aside);
    return is_replaced ? NULL : path;
}

// A new file has its directory's permissions.
void share_new_files(void)
{
}

const char *why_unwritable(const char *directory, uint64_t least_room)
{
    char nearest[PATH_BYTES];
    if (!complete_path(directory, nearest)) return strerror(errno);
    for (char *slash; !is_name_taken(nearest) && (slash = strrchr(nearest, '\\'));)
        *slash = '\0';
    if (!is_one_file(nearest, nearest, true)) return strerror(ENOTDIR);
    HANDLE opened = open_to_examine(nearest, FILE_ADD_FILE);
    if (!opened) return strerror(errno);
    CloseHandle(opened);
    ULARGE_INTEGER room;
    const bool is_full =
        GetDiskFreeSpaceExA(nearest, &room, NULL, NULL) && room.QuadPart < least_room;
    return is_full ? strerror(ENOSPC) : NULL;
}

const char *how_to_protect(const char *directory)
{
    _Alignas(void *) BYTE descriptor[8192];
    BOOL is_present, is_default;
    ACL *list;
    if (!GetFileSecurityA(directory, DACL_SECURITY_INFORMATION, descriptor, sizeof descriptor,
                          &(DWORD){0}) ||
        !GetSecurityDescriptorDacl(descriptor, &is_present, &list, &is_default))
        return NULL;
    if (!is_present || !list) return "move it to a disk that has permissions";
    void *entry;
    for (DWORD i = 0; GetAce(list, i, &entry); i++) {
        ACCESS_ALLOWED_ACE *grant = entry;
        if (grant->Header.AceType == ACCESS_ALLOWED_ACE_TYPE &&
            !(grant->Header.AceFlags & INHERIT_ONLY_ACE) &&
            grant->Mask & (FILE_WRITE_DATA | GENERIC_WRITE | GENERIC_ALL) &&
            IsWellKnownSid(&grant->SidStart, WinWorldSid))
            return "remove Everyone from that directory's permissions";
    }
    return NULL;
}
