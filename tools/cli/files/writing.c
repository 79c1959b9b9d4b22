#include "cli/files/writing.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The draft has a private directory beside its target. There it is created like any new file,
// under the umask, yet nobody can open it early. Global, for the signal handler.
static char draft_directory[PATH_BYTES + sizeof "/.ndcl-XXXXXX"];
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

bool is_same_file(const char *first, const char *second)
{
    if (!access(first, F_OK)) return is_one_file(first, second, false);
    location a, b;
    return locate(first, &a) && locate(second, &b) && is_one_file(a.directory, b.directory, true) &&
           has_same_last_name(a.path, b.path);
}

exit_status name_backup(const char *name, const char *spared, char backup[PATH_BYTES])
{
    location target;
    if (!locate(name, &target)) return cannot_write(name);
    for (int number = 0;; number++) {
        if (snprintf(backup, PATH_BYTES, number ? "%s.orig.%d" : "%s.orig", target.path, number) >=
            PATH_BYTES)
            return FAIL(FAILED, "cannot keep the old %s: %s", name, strerror(ENAMETOOLONG));
        if (!is_name_taken(backup) && !(spared && is_same_file(backup, spared))) return SUCCEEDED;
    }
}

static void remove_draft(void)
{
    unlink(draft);
    rmdir(draft_directory);
}

exit_status write_atomically(const file_format *format, output out, const char *backup)
{
    location target;
    struct stat old;
    if (!locate(out.name, &target)) return cannot_write(out.name);
    if (!stat(target.path, &old) && !S_ISREG(old.st_mode))
        return FAIL(FAILED, "cannot write %s: it is not a regular file", out.name);

    clean_up_on_interrupt(remove_draft);
    snprintf(draft_directory, sizeof draft_directory, "%s/.ndcl-XXXXXX", target.directory);
    if (!make_unique_directory(draft_directory)) return cannot_write(out.name);
    snprintf(draft, sizeof draft, "%s/draft", draft_directory);

    out.path = draft;
    exit_status status = format->write(&out);
    const char *unwritten = status ? NULL : put_in_place(draft, target.path, backup);
    if (unwritten) status = cannot_write(unwritten == backup ? backup : out.name);
    remove_draft();
    return status;
}
