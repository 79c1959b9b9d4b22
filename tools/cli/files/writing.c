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

exit_status write_atomically(const file_format *format, output out)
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
    if (!status && ((replaces && !prepare_to_replace(&old)) || rename(draft, target.path)))
        status = cannot_write(out.name);
    remove_draft();
    return status;
}
