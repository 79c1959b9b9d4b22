#define _XOPEN_SOURCE 700 // For nftw.
#include "cli/system/files.h"

#include "cli/system/posix/flavour.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MAX_LINKS = 40, HUGE_PAGE = 2 << 20 };

int open_for_reading(const char *path)
{
    return open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

int64_t read_at(int descriptor, void *data, size_t bytes, int64_t position)
{
    return pread(descriptor, data, bytes, position);
}

void *map_file(int descriptor, size_t bytes)
{
    void *mapping = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, descriptor, 0);
    return mapping == MAP_FAILED ? NULL : mapping;
}

void unmap_file(void *mapping, size_t bytes)
{
    munmap(mapping, bytes);
}

// Faulting in small pages takes longer than reading a file into them.
void *allocate_large(size_t bytes)
{
    void *data;
    if (posix_memalign(&data, HUGE_PAGE, bytes)) return NULL;
    prefer_huge_pages(data, bytes);
    return data;
}

bool resolve_path(const char *name, char path[PATH_BYTES])
{
    return realpath(name, path);
}

bool locate(const char *name, location *target)
{
    int length = snprintf(target->path, PATH_BYTES, "%s", name);
    for (int links = 0; length < PATH_BYTES && links < MAX_LINKS; links++) {
        char copy[PATH_BYTES], link[PATH_BYTES] = "";
        if (!realpath(dirname(memcpy(copy, target->path, PATH_BYTES)), target->directory))
            return false;
        if (readlink(target->path, link, sizeof link - 1) < 0)
            return errno == EINVAL || errno == ENOENT;
        length = *link == '/'
                     ? snprintf(target->path, PATH_BYTES, "%s", link)
                     : snprintf(target->path, PATH_BYTES, "%s/%s", target->directory, link);
    }
    errno = length < PATH_BYTES ? ELOOP : ENAMETOOLONG;
    return false;
}

bool is_one_file(const char *first, const char *second, bool as_directory)
{
    struct stat a, b;
    return !stat(first, &a) && !stat(second, &b) &&
           (a.st_mode & S_IFMT) == (as_directory ? S_IFDIR : S_IFREG) && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool has_same_last_name(const char *first, const char *second)
{
    return !strcmp(last_name(first), last_name(second));
}

bool is_name_taken(const char *path)
{
    struct stat taken;
    return !lstat(path, &taken);
}

bool make_unique_directory(char *pattern)
{
    return mkdtemp(pattern);
}

bool make_scratch_directory(bool in_memory, char path[PATH_BYTES])
{
    const char *parent = in_memory ? find_memory_directory() : NULL;
    if (!parent) parent = getenv("TMPDIR");
    snprintf(path, PATH_BYTES, "%s/ndcl-XXXXXX", parent ? parent : "/var/tmp");
    return make_unique_directory(path);
}

static int remove_visited(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

void remove_tree(const char *directory)
{
    nftw(directory, remove_visited, 16, FTW_DEPTH | FTW_PHYS);
}

static void (*cleaning)(void);

static void clean_and_die(int number)
{
    cleaning();
    signal(number, SIG_DFL);
    raise(number);
}

void clean_up_on_interrupt(void (*clean)(void))
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM};
    cleaning = clean;
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        if (signal(fatal[i], clean_and_die) == SIG_IGN) signal(fatal[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // The write then fails, and is reported.
}

// Gives the draft the owner and mode of `old`, and puts it on disk, or a crash could lose both.
static bool prepare_to_replace(const char *draft, const struct stat *old)
{
    const int descriptor = open(draft, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return false;
    // Only root may give a file away, and only a member may give it to a group. What the old
    // group was allowed does not pass to another.
    const bool has_group = !fchown(descriptor, old->st_uid, old->st_gid) ||
                           !fchown(descriptor, (uid_t)-1, old->st_gid);
    // This may fail, since not every file system has modes.
    fchmod(descriptor, old->st_mode & (has_group ? 0777 : 0707));
    const bool is_on_disk = !fsync(descriptor);
    close(descriptor);
    return is_on_disk;
}

const char *put_in_place(const char *draft, const char *path, const char *backup)
{
    struct stat old;
    if (!stat(path, &old) && !prepare_to_replace(draft, &old)) return path;
    // With a link the name is never without a file, but not every file system has links.
    const bool is_linked = backup && !link(path, backup);
    if (backup && !is_linked && (errno == EEXIST || rename(path, backup))) return backup;
    if (!rename(draft, path)) return NULL;
    const int error = errno;
    if (is_linked) unlink(backup);
    if (backup && !is_linked) rename(backup, path);
    errno = error;
    return path;
}

void share_new_files(void)
{
    umask((umask(0) & S_IWGRP) | S_IWOTH);
}

const char *why_unwritable(const char *directory, uint64_t least_room)
{
    char copy[PATH_BYTES];
    snprintf(copy, sizeof copy, "%s", directory);
    char *nearest = copy;
    struct stat facts;
    while (stat(nearest, &facts)) {
        if (errno != ENOENT || strcmp(nearest, ".") == 0) return strerror(errno);
        nearest = dirname(nearest);
    }
    if (!S_ISDIR(facts.st_mode)) return strerror(ENOTDIR);
    if (faccessat(AT_FDCWD, nearest, W_OK | X_OK, AT_EACCESS)) return strerror(errno);

    struct statvfs disk;
    const bool is_full = !statvfs(nearest, &disk) && disk.f_blocks &&
                         (uint64_t)disk.f_bavail * disk.f_frsize < least_room;
    return is_full ? strerror(ENOSPC) : NULL;
}

const char *how_to_protect(const char *directory)
{
    struct stat facts;
    return !stat(directory, &facts) && facts.st_mode & S_IWOTH ? "chmod o-w that directory" : NULL;
}
