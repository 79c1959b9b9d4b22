#include "cli/files/writing.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

// The draft has a private directory beside its target. There it is created like any new file,
// under the umask, yet nobody can open it early. Global, for the signal handler.
static char draft_directory[PATH_MAX + sizeof "/.ndcl-XXXXXX"];
static char draft[sizeof draft_directory + sizeof "/draft"];

exit_status cannot_write(const char *name)
{
    return FAIL(FAILED, "cannot write %s: %s", name, strerror(errno));
}

exit_status close_written(FILE *file, const char *name)
{
    const bool has_failed = ferror(file);
    return fclose(file) || has_failed ? cannot_write(name) : SUCCEEDED;
}

typedef struct {
    char path[PATH_MAX];
    char directory[PATH_MAX]; // Absolute, so that netCDF-C cannot take it for a URL.
} location;

// Follows symbolic links to their end, which need not exist yet.
static bool locate(const char *name, location *target)
{
    int length = snprintf(target->path, PATH_MAX, "%s", name);
    for (int links = 0; length < PATH_MAX && links < MAX_LINKS; links++) {
        char copy[PATH_MAX], link[PATH_MAX] = "";
        if (!realpath(dirname(memcpy(copy, target->path, PATH_MAX)), target->directory))
            return false;
        if (readlink(target->path, link, sizeof link - 1) < 0)
            return errno == EINVAL || errno == ENOENT;
        length = *link == '/' ? snprintf(target->path, PATH_MAX, "%s", link)
                              : snprintf(target->path, PATH_MAX, "%s/%s", target->directory, link);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

exit_status check_writable(const char *name)
{
    struct stat file;
    if (!stat(name, &file)) {
        if (S_ISDIR(file.st_mode)) return FAIL(FAILED, "cannot write %s: it is a directory", name);
        return access(name, W_OK) ? cannot_write(name) : SUCCEEDED;
    }
    location target;
    if (!locate(name, &target) || access(target.directory, W_OK)) return cannot_write(name);
    return SUCCEEDED;
}

static bool is_same_inode(const char *first, const char *second, mode_t kind)
{
    struct stat a, b;
    return !stat(first, &a) && !stat(second, &b) && (a.st_mode & S_IFMT) == kind &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

bool is_same_file(const char *first, const char *second)
{
    if (!access(first, F_OK)) return is_same_inode(first, second, S_IFREG);
    location a, b;
    return locate(first, &a) && locate(second, &b) &&
           is_same_inode(a.directory, b.directory, S_IFDIR) &&
           !strcmp(basename(a.path), basename(b.path));
}

exit_status name_backup(const char *name, const char *spared, char backup[PATH_MAX])
{
    location target;
    if (!locate(name, &target)) return cannot_write(name);
    for (int number = 0;; number++) {
        struct stat taken;
        if (snprintf(backup, PATH_MAX, number ? "%s.orig.%d" : "%s.orig", target.path, number) >=
            PATH_MAX)
            return FAIL(FAILED, "cannot keep the old %s: %s", name, strerror(ENAMETOOLONG));
        if (lstat(backup, &taken) && !(spared && is_same_file(backup, spared))) return SUCCEEDED;
    }
}

static void remove_draft(void)
{
    unlink(draft);
    rmdir(draft_directory);
}

static void remove_draft_and_die(int number)
{
    remove_draft();
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_draft_on_signals(void)
{
    static const int fatal[] = {SIGHUP, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        if (signal(fatal[i], remove_draft_and_die) == SIG_IGN) signal(fatal[i], SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); // The write then fails, and is reported.
}

// Gives the draft the owner and mode of `old`, and puts it on disk, or a crash could lose both.
static bool prepare_to_replace(const struct stat *old)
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

static exit_status put_draft_in_place(const char *name, const char *path, const char *backup)
{
    // With a link the name is never without a file, but not every file system has links.
    const bool is_linked = backup && !link(path, backup);
    if (backup && !is_linked && (errno == EEXIST || rename(path, backup)))
        return cannot_write(backup);
    if (!rename(draft, path)) return SUCCEEDED;
    const exit_status status = cannot_write(name);
    if (is_linked) unlink(backup);
    if (backup && !is_linked) rename(backup, path);
    return status;
}

exit_status write_atomically(const file_format *format, output out, const char *backup)
{
    location target;
    struct stat old;
    if (!locate(out.name, &target)) return cannot_write(out.name);
    const bool replaces = !stat(target.path, &old);
    if (replaces && !S_ISREG(old.st_mode))
        return FAIL(FAILED, "cannot write %s: it is not a regular file", out.name);

    remove_draft_on_signals();
    snprintf(draft_directory, sizeof draft_directory, "%s/.ndcl-XXXXXX", target.directory);
    if (!mkdtemp(draft_directory)) return cannot_write(out.name);
    snprintf(draft, sizeof draft, "%s/draft", draft_directory);

    out.path = draft;
    exit_status status = format->write(&out);
    if (!status && replaces && !prepare_to_replace(&old)) status = cannot_write(out.name);
    if (!status) status = put_draft_in_place(out.name, target.path, backup);
    remove_draft();
    return status;
}
